package ground

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// nested is an aggregate or a conditional literal: joins within a join.
type nested struct {
	id        value
	pos       *syntax.Pos
	function  syntax.AggregateFunc
	relations []syntax.Relation // of the guards
	globals   []expr            // the outer variables that the elements read
	elements  []*node
	reads     []functor
}

// aggregates is a worker's memory for them, kept for one component.
type aggregates struct {
	memo    tupleMap // id and globals, to a set or to a conditional literal's result
	bounds  tupleMap // set and bound, to its literal
	tuples  tupleMap // of the set being gathered, to their members
	sets    []set
	members []member

	parts      []Lit   // a stack of operands
	candidates []value // a stack of values for assignments
	scaled     []int64
}

// set is the tuples of an aggregate under one binding of its globals.
type set struct {
	id       value
	function syntax.AggregateFunc
	from, to int // its undecided members

	fixed     int64 // the sum of the decided members
	low, high int64 // the sums of the undecided negative and positive weights
	extreme   value // for #min and #max, over the decided members
}

type member struct {
	weight value
	holds  Lit
	merged bool // holds is an auxiliary atom of its own, and can take more rules
}

func (a *aggregates) reset() {
	a.memo.reset()
	a.bounds.reset()
	a.sets = a.sets[:0]
	a.members = a.members[:0]
	a.parts = a.parts[:0]
	a.candidates = a.candidates[:0]
}

// memoKey returns what identifies x under the match in hand, until the next push.
func (w *worker) memoKey(x *nested) []value {
	from := len(w.stack)
	w.stack = append(w.stack, x.id)
	w.push(x.globals)
	return w.pop(from)
}

// tentative weakens a result that was reached before all its atoms were derived.
// More atoms can make a false one true, and the next round will see that, unless
// the literal is negated: then they may depend on this very rule.
func (w *worker) tentative(n *node, result Lit) Lit {
	if !w.dry || result == never && n.sign == syntax.Positive {
		return result
	}
	for _, predicate := range n.nested.reads {
		if w.relation(predicate).growing {
			return undetermined
		}
	}
	return result
}

// forAll returns a literal for a conditional literal. Each match of a condition
// leaves its implication on w.parts.
func (w *worker) forAll(x *nested) Lit {
	if result, ok := w.memo.get(w.memoKey(x)); ok {
		return Lit(result)
	}
	result := w.all(w.collect(x.elements)...)
	w.memo.add(w.memoKey(x), int(result))
	return result
}

// collect runs joins that push onto w.parts, and pops what they pushed.
func (w *worker) collect(joins []*node) []Lit {
	from := len(w.parts)
	for _, join := range joins {
		w.visitInner(join)
	}
	parts := w.parts[from:]
	w.parts = w.parts[:from]
	return parts
}

func (w *worker) pushPart(l Lit) {
	if len(w.parts) > maxTupleWords {
		refuseSize()
	}
	w.parts = append(w.parts, l)
}

// imply pushes "the condition in hand implies a match of one of the heads".
func (w *worker) imply(heads []*node) {
	head := w.some(w.collect(heads)...)
	if head == always {
		return
	}
	condition := w.condition()
	result := w.some(w.negate(condition), head)
	if condition != always && head != never {
		w.addImplication(result, w.body[w.inner:], head)
	}
	w.pushPart(result)
}

// gather returns the set of an aggregate under the match in hand.
func (w *worker) gather(x *nested) set {
	id, added := w.memo.add(w.memoKey(x), len(w.sets))
	if !added {
		return w.sets[id]
	}
	s := set{id: value(id), function: x.function, from: len(w.members), to: len(w.members)}
	w.tuples.reset()
	for _, element := range x.elements {
		w.visitInner(element)
	}
	for _, m := range w.members[s.from:] {
		weight, _ := w.integer(m.weight)
		switch {
		case m.holds != always:
			s.low += min(weight, 0)
			s.high += max(weight, 0)
			w.members[s.to] = m
			s.to++
		case !s.extremal():
			s.fixed += weight
		case s.extreme == undefined || w.beyond(&s, m.weight, s.extreme) > 0:
			s.extreme = m.weight
		}
	}
	if s.function == syntax.Min && s.extreme == undefined {
		s.extreme = w.constant(&syntax.Term{Kind: syntax.Supremum})
	} else if s.function == syntax.Max && s.extreme == undefined {
		s.extreme = w.constant(&syntax.Term{Kind: syntax.Infimum})
	}
	w.charge(atomBytes + (s.to-s.from)*2*wordBytes)
	w.members = w.members[:s.to]
	w.sets = append(w.sets, s)
	return s
}

func (s *set) extremal() bool { return s.function == syntax.Min || s.function == syntax.Max }

// beyond compares a with b in the direction that a #max or #min seeks.
func (w *worker) beyond(s *set, a, b value) int {
	if s.function == syntax.Min {
		return w.compareCounted(b, a)
	}
	return w.compareCounted(a, b)
}

// addMember puts the tuple of the element in hand into the set being gathered.
func (w *worker) addMember(function syntax.AggregateFunc, terms []expr) {
	w.tick(2)
	from := len(w.stack)
	defined := w.push(terms)
	tuple := w.pop(from)
	weight := w.number(1)
	if !defined || function != syntax.Count && len(tuple) == 0 {
		return
	}
	if function != syntax.Count {
		weight = tuple[0]
	}
	if n, _ := w.integer(weight); function == syntax.Sum && n == 0 || function == syntax.SumPlus && n <= 0 {
		return
	}
	i, added := w.tuples.add(tuple, len(w.members))
	if added {
		w.members = append(w.members, member{weight: weight, holds: w.condition()})
		return
	}
	m := &w.members[i]
	body := w.body[w.inner:]
	switch {
	case m.holds == always || len(body) == 0:
		m.holds = always
	case m.merged:
		w.define(m.holds, body...)
	default:
		m.holds = w.some(m.holds, w.condition())
		m.merged = true
	}
}

func (w *worker) tryAggregate(n *node) {
	w.at = n.nested.pos
	s := w.gather(n.nested)
	if n.from == n.to {
		w.tryGuards(n, &s)
		return
	}
	from := len(w.candidates)
	w.pushCandidates(&s)
	for i, end := from, len(w.candidates); i < end; i++ {
		if w.bind(n, w.candidates[i]) {
			w.tryGuards(n, &s)
		}
	}
	w.candidates = w.candidates[:from]
}

func (w *worker) tryGuards(n *node, s *set) {
	result := always
	for i, relation := range n.nested.relations {
		bound := w.eval(&n.args[i])
		if bound == undefined {
			return
		}
		result = w.all(result, w.guard(s, relation, bound))
	}
	for range n.sign {
		result = w.negate(result)
	}
	w.visitIf(w.tentative(n, result), n)
}

// pushCandidates pushes each value that an aggregate could take.
func (w *worker) pushCandidates(s *set) {
	members := w.members[s.from:s.to]
	if s.extremal() {
		from := len(w.candidates)
		w.candidates = append(w.candidates, s.extreme)
		for _, m := range members {
			if w.beyond(s, m.weight, s.extreme) > 0 {
				w.candidates = append(w.candidates, m.weight)
			}
		}
		slices.SortFunc(w.candidates[from:], w.compareCounted)
		w.candidates = w.candidates[:from+len(slices.Compact(w.candidates[from:]))]
		return
	}
	sums := append(w.scaled[:0], s.fixed)
	w.tuples.reset()
	for _, m := range members {
		weight, _ := w.integer(m.weight)
		for _, sum := range sums {
			w.tick(4)
			if _, added := w.tuples.add(wideTuple(sum+weight), 0); added && sum+weight != s.fixed {
				sums = append(sums, sum+weight)
			}
		}
	}
	for _, sum := range sums {
		w.candidates = append(w.candidates, w.number(sum))
	}
	w.scaled = sums
}

// wideTuple holds the low and the high half of n.
func wideTuple(n int64) []value { return []value{value(n), value(n >> 32)} }
