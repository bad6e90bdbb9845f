package check

import (
	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner/internal/costmodel"
)

// truth is a value of three-valued logic, in which "not" is the negative,
// "and" the minimum and "or" the maximum.
type truth int8

const (
	isFalse truth = iota - 1
	unknown
	isTrue
)

// costRanges bounds costs by what an example's assumed literals decide.
type costRanges struct {
	solvers *Solvers
	atoms   []truth
	memo    []costmodel.Range // by candidate, then by level
}

func newCostRanges(solvers *Solvers, sets *costmodel.AnswerSets) costRanges {
	r := costRanges{
		solvers: solvers,
		atoms:   make([]truth, sets.Program.Atoms+1),
		memo:    make([]costmodel.Range, len(sets.Candidates)+len(sets.Background)),
	}
	for _, l := range sets.Assumed {
		r.atoms[l.Atom()] = isTrue
		if l < 0 {
			r.atoms[l.Atom()] = isFalse
		}
	}
	for i := range r.memo {
		r.memo[i].Low = notEvaluated
	}
	return r
}

func (r *costRanges) of(slot int, cost *ground.Cost) costmodel.Range {
	if r.memo[slot].Low != notEvaluated {
		return r.memo[slot]
	}
	total := costmodel.Range{Low: cost.Constant, High: cost.Constant}
	for _, tuple := range cost.Tuples {
		switch r.holds(tuple) {
		case isTrue:
			total.Low += tuple.Weight
			total.High += tuple.Weight
		case unknown:
			total.Low += min(tuple.Weight, 0)
			total.High += max(tuple.Weight, 0)
		}
	}
	r.memo[slot] = total
	r.solvers.countEvaluation(cost)
	return total
}

func (r *costRanges) holds(tuple ground.Tuple) truth {
	some := isFalse
	for _, body := range tuple.Bodies {
		all := isTrue
		for _, l := range body {
			value := r.atoms[l.Atom()]
			if l < 0 {
				value = -value
			}
			all = min(all, value)
		}
		some = max(some, all)
	}
	return some
}
