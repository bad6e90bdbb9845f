package ground

import (
	"slices"

	"github.com/loas/loas/internal/grow"
)

// output gathers the rules of one grounding.
type output struct {
	rules            []Rule
	firstAtom        Atom    // the first that this grounding numbered
	names            []value // of the atoms from firstAtom on; undefined for auxiliary ones
	inconsistent     bool
	needsSimplifying bool // an atom in some rule has since become a fact
	nonMonotone      []nonMonotoneAtom
	implications     []nonMonotoneAtom

	// A dry run finds which atoms are possible, and emits nothing.
	dry bool

	lits      arena[Lit]
	heads     arena[Atom]
	weights   arena[int64]
	disjuncts []disjunct
}

// undetermined stands for every auxiliary literal of a dry run.
const undetermined = always - 1

// arena cuts many small slices from few allocations.
type arena[T any] struct {
	free []T
	size int
}

func (c *arena[T]) take(n int) []T {
	if n > len(c.free) {
		c.size = min(2*c.size+32, 4096)
		c.free = make([]T, max(n, c.size))
	}
	s := c.free[:n:n]
	c.free = c.free[n:]
	return s
}

func (c *arena[T]) clone(s []T) []T {
	if len(s) == 0 {
		return nil
	}
	return append(c.take(len(s))[:0], s...)
}

func (o *output) reset(p *Program) {
	o.rules = o.rules[:0]
	o.names = o.names[:0]
	o.firstAtom = Atom(p.Atoms + 1)
	o.inconsistent = p.contradiction()
}

func (p *Program) contradiction() bool {
	return len(p.Rules) == 1 && len(p.Rules[0].Head)+len(p.Rules[0].Body) == 0
}

// program returns base with the gathered rules added.
func (o *output) program(base *Program) Program {
	p := Program{Atoms: base.Atoms + len(o.names), Rules: slices.Clip(base.Rules), Levels: base.Levels}
	const manyRules = 4096
	switch {
	case o.inconsistent:
		p.Rules = []Rule{{}}
	case len(base.Rules) == 0 && len(o.rules) > manyRules:
		// A copy would double the memory of a large program.
		p.Rules = slices.Clip(o.rules)
		o.rules = nil
	case len(o.rules) > 0:
		p.Rules = slices.Concat(base.Rules, o.rules)
	}
	return p
}

// emit adds a copy of r.
func (w *worker) emit(r Rule) {
	switch {
	case w.dry:
	case len(r.Head)+len(r.Body) == 0:
		w.inconsistent = true
	default:
		w.tick(len(r.Body))
		w.charge(ruleBytes + wordBytes*(len(r.Head)+len(r.Body)+len(r.Weights)))
		w.rules = append(grow.Doubling(w.rules, 1), Rule{
			Head:    w.heads.clone(r.Head),
			Choice:  r.Choice,
			Body:    w.lits.clone(r.Body),
			Weights: w.weights.clone(r.Weights),
			Bound:   r.Bound,
		})
	}
}

func (w *worker) define(head Lit, body ...Lit) { w.emit(Rule{Head: []Atom{head.Atom()}, Body: body}) }

func (o *output) newAtom(name value) Lit {
	o.names = append(o.names, name)
	return o.firstAtom.Pos() + Lit(len(o.names)-1)
}

func (o *output) auxiliary() Lit {
	if o.dry {
		return undetermined
	}
	return o.newAtom(undefined)
}

func (w *worker) deriveFact(atom value) {
	switch stateOf(w.state, atom) {
	case always:
	case 0:
		w.charge(atomBytes)
		w.add(atom, always)
	default:
		w.state[atom/2] = always
		w.needsSimplifying = true
	}
}

// derive makes an atom possible, and returns its literal.
func (w *worker) derive(atom value) Lit {
	state := stateOf(w.state, atom)
	if state == 0 {
		w.charge(atomBytes)
		state = w.newAtom(atom)
		w.add(atom, state)
	}
	return state
}

// conclude emits "atom :- body" or "{atom} :- body" for the match in hand.
func (w *worker) conclude(atom value, choice bool) {
	switch {
	case atom == undefined:
	case len(w.body) == 0 && !choice:
		w.deriveFact(atom)
	default:
		if head := w.derive(atom); head != always {
			w.emit(Rule{Head: []Atom{head.Atom()}, Choice: choice, Body: w.body})
		}
	}
}

// undecided drops the true literals of a conjunction, in place. It reports
// false if one is false or is an atom that was never derived.
func undecided(lits []Lit) ([]Lit, bool) {
	kept := lits[:0]
	for _, l := range lits {
		if l == never || l == 0 {
			return nil, false
		}
		if l != always {
			kept = append(kept, l)
		}
	}
	return kept, true
}

// all returns a literal for the conjunction of lits, which it may overwrite.
func (w *worker) all(lits ...Lit) Lit {
	lits, ok := undecided(lits)
	switch {
	case !ok:
		return never
	case len(lits) == 0:
		return always
	case len(lits) == 1:
		return lits[0]
	}
	result := w.auxiliary()
	w.define(result, lits...)
	return result
}

// some returns a literal for the disjunction of lits, which it may overwrite.
func (w *worker) some(lits ...Lit) Lit {
	if slices.Contains(lits, always) {
		return always
	}
	lits = slices.DeleteFunc(lits, func(l Lit) bool { return l == never })
	switch len(lits) {
	case 0:
		return never
	case 1:
		return lits[0]
	}
	result := w.auxiliary()
	for _, l := range lits {
		w.define(result, l)
	}
	return result
}

// negate returns "not l". Only on a loop does "not not a" differ from a: it
// must give no support there.
func (w *worker) negate(l Lit) Lit {
	if l > 0 || l == never || !w.recursive {
		return -l
	}
	inner := w.auxiliary()
	w.define(inner, l)
	return -inner
}
