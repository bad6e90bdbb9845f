package learner

import (
	"math/bits"
	"slices"

	"github.com/loas/loas/learner/bitset"
)

// listScorer scores the hypotheses of a decision-list problem, 64 orderings at a time.
type listScorer struct {
	problem  *Problem
	tieFails bitset.Set
	empty    []Outcome   // by level
	outcomes [][]Outcome // by level and candidate, fetched on first use
	chosen   []Outcome
}

func newListScorer(p *Problem) *listScorer {
	s := &listScorer{problem: p, tieFails: p.TieFails(), outcomes: make([][]Outcome, len(p.Levels))}
	for level := range p.Levels {
		s.empty = append(s.empty, p.EmptyOutcome(level))
	}
	s.chosen = slices.Clone(s.empty)
	return s
}

func (s *listScorer) gradeUpTo(h Hypothesis, failedHard int) Grade {
	copy(s.chosen, s.empty)
	for _, r := range h {
		if s.outcomes[r.Level] == nil {
			s.outcomes[r.Level] = s.problem.Outcomes(r.Level)
		}
		s.chosen[r.Level] = s.outcomes[r.Level][r.Candidate]
	}
	grade := Grade{Soft: s.problem.Length(h)}
	for w, failed := range s.tieFails {
		for _, level := range slices.Backward(s.chosen) {
			failed = failed&^level.Decided[w] | level.Wrong[w]
		}
		for ; failed != 0; failed &= failed - 1 { // clears the lowest bit
			grade.fail(&s.problem.Orderings[w*64+bits.TrailingZeros64(failed)])
			if grade.FailedHard == failedHard {
				return grade
			}
		}
	}
	return grade
}
