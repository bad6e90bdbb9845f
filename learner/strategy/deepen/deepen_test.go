package deepen_test

import (
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/deepen"
	"github.com/loas/loas/learner/strategytest"
)

func TestMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, deepen.Strategy{}, strategytest.Config{Tasks: 4000})
}

// An empty list of levels allows none, and nil allows all.
func TestACandidateWithNoLevelHidesNoOther(t *testing.T) {
	p := &learner.Problem{
		Examples: 2,
		MultiWC:  true,
		Levels:   []learner.Level{{Priority: 1}},
		Candidates: []learner.Candidate{
			{Length: 1, Costs: []int64{0, 1}, Levels: []int{}},
			{Length: 2, Costs: []int64{0, 1}},
		},
		Orderings: []learner.Ordering{{First: 0, Second: 1, Accept: learner.Less}},
	}
	result, err := learner.Solve(t.Context(), p, learner.Options{Strategy: deepen.Strategy{}})
	if err != nil {
		t.Fatal(err)
	}
	if result.Score != 2 {
		t.Errorf("%s with score %d, want 2", result.Status, result.Score)
	}
}
