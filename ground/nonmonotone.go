package ground

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/graph"
)

// nonMonotoneAtom stands for a formula which is not monotone: the rising
// literals help it hold, and the falling ones hinder it. If a positive loop
// through it avoids either kind, the splitting theorem fixes that kind, and the
// rules that were emitted are exact.
type nonMonotoneAtom struct {
	what            string
	pos             *syntax.Pos
	result          Lit
	rising, falling []Lit
}

// addNonMonotone notes an aggregate.
func (w *worker) addNonMonotone(what string, result Lit, rising, falling []Lit) {
	w.nonMonotone = w.appendNonMonotone(w.nonMonotone, nonMonotoneAtom{what, w.at, result, rising, falling})
}

// addImplication notes that result stands for "the conditions imply head".
func (w *worker) addImplication(result Lit, conditions []Lit, head Lit) {
	added := nonMonotoneAtom{result: result, rising: []Lit{head}, falling: conditions}
	w.implications = w.appendNonMonotone(w.implications, added)
}

func (w *worker) appendNonMonotone(list []nonMonotoneAtom, added nonMonotoneAtom) []nonMonotoneAtom {
	if !w.recursive || w.dry {
		return list
	}
	w.charge(ruleBytes + wordBytes*(len(added.rising)+len(added.falling)))
	added.rising = slices.Clone(added.rising)
	added.falling = slices.Clone(added.falling)
	return append(list, added)
}

// positiveLoops examines a component: its rules, and its atoms from first on. It
// returns a test of whether a literal lies on a positive loop with a formula.
func (w *worker) positiveLoops(firstRule int, first Lit) func(formula *nonMonotoneAtom, l Lit) bool {
	rules := w.rules[firstRule:]
	atoms := int(w.firstAtom.Pos()-first) + len(w.names)
	needs := make(graph.Graph, atoms+len(rules))
	isOwn := func(l Lit) bool { return first <= l && int(l-first) < atoms }
	link := func(from int, lits []Lit) {
		for _, l := range lits {
			if isOwn(l) {
				needs.Link(from, int(l-first))
			}
		}
	}
	for i, r := range rules {
		link(atoms+i, r.Body)
		for _, a := range r.Head {
			needs.Link(int(a.Pos()-first), atoms+i)
		}
	}
	for _, h := range slices.Concat(w.nonMonotone, w.implications) {
		link(int(h.result-first), h.rising)
		link(int(h.result-first), h.falling)
	}
	part, _ := needs.Components()
	return func(formula *nonMonotoneAtom, l Lit) bool {
		return isOwn(l) && part[l-first] == part[formula.result-first]
	}
}

// completeImplications makes those on a loop exact. An implication whose head holds
// also holds in a smaller model that lacks a condition, which takes a disjunction to
// say: "condition or result if not not head".
func (w *worker) completeImplications(firstRule int, first Lit) {
	if len(w.implications) == 0 {
		return
	}
	onLoop := w.positiveLoops(firstRule, first)
	for i := range w.implications {
		h := &w.implications[i]
		head := h.rising[0]
		if !onLoop(h, head) {
			continue
		}
		for _, condition := range h.falling {
			if onLoop(h, condition) {
				w.emit(Rule{Head: []Atom{condition.Atom(), h.result.Atom()}, Body: []Lit{w.negate(-head)}})
			}
		}
	}
}

// refuseNonMonotoneLoops refuses the aggregates whose rules could be wrong.
func (w *worker) refuseNonMonotoneLoops(firstRule int, first Lit) {
	if len(w.nonMonotone) > 0 {
		onLoop := w.positiveLoops(firstRule, first)
		for i := range w.nonMonotone {
			h := &w.nonMonotone[i]
			loops := func(l Lit) bool { return onLoop(h, l) }
			if slices.ContainsFunc(h.rising, loops) && slices.ContainsFunc(h.falling, loops) {
				w.at = h.pos
				refuse("positive recursion through %s is not supported, because it is not monotone", h.what)
			}
		}
	}
	w.nonMonotone = w.nonMonotone[:0]
	w.implications = w.implications[:0]
}
