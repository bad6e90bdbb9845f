package ground

import (
	"math/bits"
	"slices"

	"github.com/loas/loas/internal/graph"
	"github.com/loas/loas/internal/grow"
)

// packing is a worker's memory for making a Guarded.
type packing struct {
	observed  []value
	relevance relevance
	all       []Rule // of the base and the grounding
	numbers   []Atom // the new one of each atom

	merged     tupleMap // a rule without its guard, to its place among the guarded rules
	guarded    []int32  // the place of each of those among all rules
	placeOf    []int32  // by instance: its place among the guarded rules, from 1
	exotic     []yield  // with places for instances
	groupsOf   graph.Adjacency
	guardSets  tupleMap // the candidates of a guard, to its place
	membership []uint64 // a bit for each candidate; all zero between uses
}

// pack gives result the relevant rules of base and of the grounding, with their
// atoms numbered afresh and their guards merged. It has its costs already.
func (w *worker) pack(result *Guarded, base *Program, groups *groups) {
	rules := w.rules
	if w.inconsistent {
		rules = []Rule{{}}
	} else if len(base.Rules) > 0 {
		w.packing.all = append(append(w.packing.all[:0], base.Rules...), rules...)
		rules = w.packing.all
	}
	w.at = nil
	v := &w.relevance
	v.reset(base.Atoms+len(w.names), rules)
	for _, atom := range w.observed {
		v.need(stateOf(w.state, atom))
	}
	result.eachCostBody(func(body []Lit) { v.need(body...) })
	v.complete(&w.machine)

	program := &result.Program
	w.numbers = grow.Zeroed(w.numbers, len(v.relevant))
	for a, relevant := range v.relevant {
		if relevant {
			program.Atoms++
			w.numbers[a] = Atom(program.Atoms)
		}
	}
	result.eachCostBody(func(body []Lit) { w.appendRenumbered(body[:0], body) })
	w.packObserved(result)
	w.packRules(program, rules)
	w.packGuards(result, groups)
}

func (g *Guarded) eachCostBody(visit func([]Lit)) {
	each := func(c *Cost) {
		for _, t := range c.Tuples {
			for _, body := range t.Bodies {
				visit(body)
			}
		}
	}
	for i := range g.Program.Levels {
		each(&g.Program.Levels[i].Cost)
	}
	for i := range g.Costs {
		each(&g.Costs[i])
	}
}

func (p *packing) appendRenumbered(to, lits []Lit) []Lit {
	for _, l := range lits {
		if l > 0 {
			to = append(to, p.numbers[l].Pos())
		} else {
			to = append(to, p.numbers[-l].Neg())
		}
	}
	return to
}

func (w *worker) packObserved(result *Guarded) {
	result.Observed = make([]Lit, len(w.observed))
	underived := Atom(result.Program.Atoms + 1)
	for i, atom := range w.observed {
		switch state := stateOf(w.state, atom); state {
		case 0, never:
			result.Observed[i] = underived.Pos()
		case always:
			result.Observed[i] = underived.Neg()
		default:
			result.Observed[i] = w.numbers[state].Pos()
		}
		result.Program.Atoms = max(result.Program.Atoms, int(result.Observed[i].Atom()))
	}
}

// packRules copies the relevant rules. Equal guarded ones become one, whose body ends in room for a guard.
func (w *worker) packRules(program *Program, rules []Rule) {
	var kept, headSize, bodySize int
	for i := range rules {
		if r := &rules[i]; w.relevance.keeps(r) {
			kept++
			headSize += len(r.Head)
			bodySize += len(r.Body)
		}
	}
	program.Rules = make([]Rule, 0, kept)
	heads := arena[Atom]{free: make([]Atom, headSize)}
	bodies := arena[Lit]{free: make([]Lit, bodySize)}
	w.merged.reset()
	w.guarded = w.guarded[:0]
	w.exotic = w.exotic[:0]
	w.placeOf = grow.Zeroed(w.placeOf, w.emitted)
	for _, r := range rules {
		w.tick(1)
		if !w.relevance.keeps(&r) {
			continue
		}
		body := r.Body
		if len(body) > 0 && body[0] >= firstGuard {
			if !w.mergeGuarded(&r) {
				continue
			}
			w.guarded = append(w.guarded, int32(len(program.Rules)))
			body = body[1:]
		}
		r.Head = heads.clone(r.Head)
		for i, a := range r.Head {
			r.Head[i] = w.numbers[a]
		}
		r.Body = bodies.clone(r.Body)
		w.appendRenumbered(r.Body[:0], body)
		program.Rules = append(program.Rules, r)
	}
}

// mergeGuarded notes which rule a guard belongs to, and reports whether that rule is new.
func (w *worker) mergeGuarded(r *Rule) bool {
	from := len(w.stack)
	for _, l := range r.Body[1:] {
		w.stack = append(w.stack, value(l))
	}
	slices.Sort(w.stack[from:])
	w.stack = append(w.stack[:from+len(slices.Compact(w.stack[from:]))], 0)
	for _, a := range r.Head {
		w.stack = append(w.stack, value(a))
	}
	if r.Choice {
		w.stack = append(w.stack, 0)
	}
	place, added := w.merged.add(w.pop(from), len(w.guarded))
	if guard := r.Body[0]; guard >= firstInstanceGuard {
		w.placeOf[guard-firstInstanceGuard] = int32(place) + 1
	} else {
		w.exotic = append(w.exotic, yield{int32(place), int32(guard - firstGuard)})
	}
	return added
}

// packGuards gives each guarded rule the guard for all the candidates that yield it.
func (w *worker) packGuards(result *Guarded, groups *groups) {
	w.groupsOf.Build(len(w.guarded), func(add func(from, to int32)) {
		for _, y := range w.yields {
			w.tick(1)
			if place := w.placeOf[y.instance]; place != 0 {
				add(place-1, y.group)
			}
		}
		for _, y := range w.exotic {
			add(y.instance, y.group)
		}
	})
	w.guardSets.reset()
	first := Atom(result.Program.Atoms + 1)
	for place, i := range w.guarded {
		guard, _ := w.guardSets.add(w.candidatesOf(w.groupsOf.Of(int32(place)), groups), w.guardSets.count)
		body := result.Program.Rules[i].Body
		body[len(body)-1] = (first + Atom(guard)).Pos()
	}
	result.Program.Atoms += w.guardSets.count
	result.Guards = make([]Guard, w.guardSets.count)
	room := arena[int32]{free: make([]int32, len(w.guardSets.words)-2*w.guardSets.count)}
	for set, place := range w.guardSets.all {
		rules := room.take(len(set))
		for i, rule := range set {
			rules[i] = int32(rule)
		}
		result.Guards[place] = Guard{first + Atom(place), rules}
	}
}

// candidatesOf returns the members of some groups, ascending and each once, until the next push.
func (w *worker) candidatesOf(numbers []int32, groups *groups) []value {
	from := len(w.stack)
	for _, n := range numbers {
		if n < groups.singles {
			w.stack = append(w.stack, value(n))
			continue
		}
		for _, member := range groups.larger[n-groups.singles] {
			w.stack = append(w.stack, value(member))
		}
	}
	set := w.pop(from)
	w.tick(len(set))
	words := int(groups.singles)/64 + 1
	const wordsPerComparisonSort = 16 // scanning this many costs what sorting does for each member
	if words > wordsPerComparisonSort*len(set) {
		slices.Sort(set)
		return slices.Compact(set)
	}
	w.membership = grow.ToLength(w.membership, words)
	for _, member := range set {
		w.membership[member/64] |= 1 << (member % 64)
	}
	set = set[:0]
	for i, word := range w.membership[:words] {
		for ; word != 0; word &= word - 1 {
			set = append(set, value(64*i+bits.TrailingZeros64(word)))
		}
		w.membership[i] = 0
	}
	return set
}
