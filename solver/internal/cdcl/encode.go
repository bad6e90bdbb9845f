package cdcl

import (
	"slices"

	"github.com/loas/loas/solver/internal/totalizer"
)

// A native sum explains itself by which of its terms are true, so what is learned
// from it covers few of the subsets that break its bound. A counter in clauses has
// variables for how many are true, and a clause over those covers many subsets at
// once. Counters are large, so a sum starts out native, and becomes one only when
// conflicts keep running through it (Abío and Stuckey, 2012).

const (
	maxCounterSize = 50_000

	// reviewEvery is how many explanations pass between looks at whether a sum should become a counter.
	reviewEvery = 1000
)

// counterSize estimates the clauses of a counter for a sum, or returns 0 if it should stay native.
func (st *sumStore) counterSize(sum *sum) int64 {
	terms := st.terms[sum.from:sum.to]
	if len(terms) == 0 || terms[0].weight != terms[len(terms)-1].weight {
		return 0
	}
	n := int64(len(terms))
	lowest := st.thresholds[sum.ladder[0]].bound / terms[0].weight
	highest := st.thresholds[sum.ladder[len(sum.ladder)-1]].bound / terms[0].weight
	width := min(highest, n-lowest+1)
	// "At most one" has reasons of one literal already.
	if highest <= 2 || width <= 1 || n*width > maxCounterSize {
		return 0
	}
	return n * width
}

// noteExplanation counts a use of a sum in a conflict.
func (st *sumStore) noteExplanation(id Sum) {
	sum := &st.sums[id]
	sum.explanations++
	if sum.explanations%reviewEvery != 0 {
		return
	}
	if size := st.counterSize(sum); size > 0 && sum.explanations >= size/4 && !slices.Contains(st.busy, id) {
		st.busy = append(st.busy, id)
	}
}

// encodeBusySums turns sums into counters. The search must be at the root.
func (s *Solver) encodeBusySums() {
	st := &s.sums
	for _, id := range st.busy {
		sum := &st.sums[id]
		var inputs []Lit
		for i := sum.from; i < sum.to; i++ {
			inputs = append(inputs, st.terms[i].lit)
			s.unwatch(st.terms[i].lit.Not(), makeReason(onTerm, int(i)))
		}
		for _, i := range sum.ladder {
			s.unwatch(st.thresholds[i].lit, makeReason(onThreshold, int(i)))
		}
		sum.counter = totalizer.New(counterFormula{s}, inputs)
		for _, i := range sum.ladder {
			s.linkThreshold(st.thresholds[i])
		}
	}
	st.busy = st.busy[:0]
	st.encoded = true
}

func (s *Solver) unwatch(l Lit, target reason) {
	s.watches[l] = slices.DeleteFunc(s.watches[l], func(w watch) bool { return w.target == target })
}

// linkThreshold makes a threshold follow from the counter of its sum.
func (s *Solver) linkThreshold(t threshold) {
	sum := &s.sums.sums[t.sum]
	weight := s.sums.terms[sum.from].weight
	switch count := (t.bound + weight - 1) / weight; {
	case t.bound <= 0:
		s.Add(t.lit)
	case count <= int64(sum.counter.Inputs()):
		s.Add(sum.counter.AtLeast(int(count)).Not(), t.lit)
	}
}

// counterFormula gives counters variables that are auxiliary, and yet worth branching on.
type counterFormula struct{ *Solver }

func (f counterFormula) NewLit() Lit {
	l := f.newAuxiliary()
	f.order.enlist(l.Var())
	return l
}
