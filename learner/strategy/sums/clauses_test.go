package sums

import (
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategytest"
)

func TestClausesAgainstExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, Clauses{}, strategytest.Config{Seed: 1})
}

// Two variables of one direction on a level have no single leading sign.
func TestClausesLeaveASplitDirectionAlone(t *testing.T) {
	result, err := learner.Solve(t.Context(), powersOfTwo(), learner.Options{Strategy: Clauses{}})
	if err != nil {
		t.Fatal(err)
	}
	if result.LowerBound != 0 {
		t.Errorf("the bound is %d, want none", result.LowerBound)
	}
}

func TestClausesSuitFewDirectionsHoweverManyTheirWeights(t *testing.T) {
	for columns, want := range map[int]bool{6: true, 60: false} {
		p := shape{levels: 2, columns: columns, candidates: 120, examples: 20, orderings: 30}.problem(1)
		if got := (Clauses{}).Suits(p); got != want {
			t.Errorf("with %d columns, Suits is %t", columns, got)
		}
	}
}
