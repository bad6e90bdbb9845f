package ground

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/graph"
)

// nonMonotoneAtom stands for a formula which is not monotone: the rising
// literals help it hold, and the falling ones hinder it. If a positive loop
// through it avoids either kind, the splitting theorem fixes that kind, and the
// rules that were emitted are exact. Otherwise they could be wrong, so we refuse.
type nonMonotoneAtom struct {
	what            string
	pos             *syntax.Pos
	result          Lit
	rising, falling []Lit
}

func (w *worker) addNonMonotone(what string, result Lit, rising, falling []Lit) {
	if w.recursive && !w.dry {
		w.charge(ruleBytes + wordBytes*(len(rising)+len(falling)))
		w.nonMonotone = append(w.nonMonotone, nonMonotoneAtom{
			what: what, pos: w.at, result: result, rising: slices.Clone(rising), falling: slices.Clone(falling),
		})
	}
}

// refuseNonMonotoneLoops examines a component: its rules, and its atoms from first on.
func (w *worker) refuseNonMonotoneLoops(rules []Rule, first Lit, atoms int) {
	if len(w.nonMonotone) == 0 {
		return
	}
	needs := make(graph.Graph, atoms+len(rules))
	link := func(from int, lits []Lit) {
		for _, l := range lits {
			if first <= l && l < firstGuard {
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
	for _, h := range w.nonMonotone {
		link(int(h.result-first), h.rising)
		link(int(h.result-first), h.falling)
	}
	part, _ := needs.Components()
	for _, h := range w.nonMonotone {
		onLoop := func(l Lit) bool { return l >= first && part[l-first] == part[h.result-first] }
		if slices.ContainsFunc(h.rising, onLoop) && slices.ContainsFunc(h.falling, onLoop) {
			w.at = h.pos
			refuse("positive recursion through %s is not supported, because it is not monotone", h.what)
		}
	}
	w.nonMonotone = w.nonMonotone[:0]
}
