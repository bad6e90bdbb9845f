package ground

import (
	"context"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// worker is the working memory of one goroutine. It is reused from one context
// to the next, so that grounding allocates little beyond its result.
type worker struct {
	machine
	database
	output
	aggregates
	costs
	walk
	instances
	progress
	watches
	packing

	facts map[*syntax.Term]value // interned before
	bytes int                    // charged to this grounding

	body  []Lit // the undecided literals of the match in hand
	inner int   // where those of the innermost condition start

	recursive bool        // the component in hand depends on itself
	delta     int         // the body literal that takes the last round's atoms, or -1
	grown     []*relation // in this round

	totals []int64 // of an Evaluator, or the constants of Queries.Ground
}

// maxCachedFacts bounds worker.facts when callers share no pointers.
const maxCachedFacts = 1 << 18

func (g *Grounder) newMachine() machine { return machine{symbols: g.symbols, consts: g.consts} }

func (g *Grounder) newWorker() *worker {
	return &worker{machine: g.newMachine(), facts: map[*syntax.Term]value{}, delta: -1}
}

// borrow returns a worker that holds the background's atoms.
func (g *Grounder) borrow() *worker {
	g.mu.Lock()
	if n := len(g.idle) - 1; n >= 0 {
		defer g.mu.Unlock()
		w := g.idle[n]
		g.idle = g.idle[:n]
		return w
	}
	g.mu.Unlock()
	w := g.newWorker()
	w.load(&g.base)
	w.keep()
	return w
}

// release takes back a worker that finished. One that failed is dropped.
func (g *Grounder) release(w *worker) {
	w.undo()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.idle = append(g.idle, w)
}

// start prepares to add to a program.
func (w *worker) start(ctx context.Context, steps int64, p *Program) {
	w.begin(ctx, steps)
	w.bytes = 0
	w.body = w.body[:0]
	w.inner = 0
	w.output.reset(p)
	w.aggregates.reset()
	w.costs.reset()
	w.yields = w.yields[:0]
	w.emitted = 0
	w.firstYield = 0
}

func (w *worker) charge(bytes int) {
	w.bytes += bytes
	if w.bytes > MaxGroundBytes {
		refuseSize()
	}
}

func refuseSize() {
	refuse("the ground program outgrows the limit of %d MB here: does a rule derive atoms without end?",
		MaxGroundBytes>>20)
}

func (w *worker) load(in *Instance) {
	for i, atom := range in.atoms {
		w.add(atom, in.state(i))
	}
}

// addFacts derives the facts that are values, and returns any others as rules.
func (w *worker) addFacts(facts []*syntax.Term) (rules []syntax.Rule) {
	w.at = nil
	for _, fact := range facts {
		w.tick(1)
		atom, ok := w.facts[fact]
		if !ok {
			if !fact.IsAtom() || !fact.IsValue() {
				rules = append(rules, syntax.NewRule(*fact))
				continue
			}
			if len(w.facts) == maxCachedFacts {
				clear(w.facts)
			}
			w.fact = fact
			atom = w.constantAtom(fact)
			w.facts[fact] = atom
			w.fact = nil
		}
		if atom != undefined {
			w.deriveFact(atom)
		}
	}
	return rules
}

// excludeComplements forbids each atom on top to hold with its classical negation.
func (w *worker) excludeComplements() {
	if !w.classical {
		return
	}
	for _, atom := range w.trail {
		w.tick(1)
		f, args := w.split(atom)
		other, _ := w.store.Load().probe(w.opposite(f), args)
		if both, ok := undecided([]Lit{w.state[atom/2], stateOf(w.state, other)}); ok {
			w.emit(Rule{Body: both})
		}
	}
}

// instance packs the atoms on top, and the rules added to those of base.
func (w *worker) instance(g *Grounder, base *Program) *Instance {
	in := &Instance{g: g, atoms: make([]value, 0, len(w.trail)), Program: w.program(base)}
	for _, atom := range w.trail {
		state := w.state[atom/2]
		if state == never {
			continue
		}
		if state != always && in.states == nil {
			in.states = slices.Repeat([]Lit{always}, len(w.trail))
		}
		if in.states != nil {
			in.states[len(in.atoms)] = state
		}
		in.atoms = append(in.atoms, atom)
	}
	return in
}
