package sat

import "github.com/loas/loas/solver/internal/cdcl"

// limitedSum is a normalized sum, with a literal for each bound that keeps the sum within it.
type limitedSum struct {
	Sum
	bounds []int64
	within []Lit
}

// Limits returns, for each of some distinct bounds, a literal that implies sum <= bound, and
// that may hold whenever that does. Use them in clauses, and never negated.
//
// A Sliced Solver propagates the sum itself. That is several times quicker than the
// clauses of Thresholds where the weights are many, and is not among the Clauses.
func (s *Solver) Limits(sum Sum, bounds ...int64) []Lit {
	if s.Sliced {
		within := s.NewLits(len(bounds))
		s.metered.pending = append(s.metered.pending, limitedSum{sum.Normalized(), bounds, within})
		return within
	}
	atMost := s.Thresholds(sum)
	var within []Lit
	for _, bound := range bounds {
		within = append(within, atMost(bound))
	}
	return within
}

// loadSums gives the search the sums that it lacks. It must have their variables.
func (e *meteredEngine) loadSums() {
	var terms []cdcl.Term
	for _, sum := range e.pending {
		terms = terms[:0]
		for _, t := range sum.Terms {
			terms = append(terms, cdcl.Term{Weight: t.Weight, Lit: e.toCDCL(t.Lit)})
		}
		id := e.search.NewSum(terms)
		for i, bound := range sum.bounds {
			e.search.AddThreshold(id, bound-sum.Constant+1, e.toCDCL(sum.within[i].Not()))
		}
	}
	e.pending = nil
}
