package sums

import (
	"context"
	"slices"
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

// oneWideRow has a direction for each option, with so many rules of each sign. Its first ordering
// needs a rule, and every direction touches it.
func oneWideRow(options, copies int, cost int64) *learner.Problem {
	p := &learner.Problem{Examples: options + 2, MultiWC: true, Levels: []learner.Level{{Priority: 2}, {Priority: 1}}}
	p.Orderings = []learner.Ordering{{First: 0, Second: 1, Accept: learner.Less}}
	for option := range options {
		for _, cost := range []int64{cost, -cost} {
			c := learner.Candidate{Length: 1, Costs: make([]int64, p.Examples)}
			c.Costs[0], c.Costs[1], c.Costs[option+2] = -cost, cost, -cost
			p.Candidates = append(p.Candidates, slices.Repeat([]learner.Candidate{c}, copies)...)
		}
		o := learner.Ordering{First: option + 2, Second: (option+1)%options + 2, Accept: learner.Equal, Penalty: 1}
		p.Orderings = append(p.Orderings, o)
	}
	return p
}

// inspector looks at the model in place of a search.
type inspector struct {
	Strategy
	look func(*shared)
}

func (i inspector) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	s, err := newShared(ctx, p, run)
	if err == nil {
		i.look(s)
	}
	return err
}

func inspect(t *testing.T, p *learner.Problem, look func(*shared)) {
	t.Helper()
	if _, err := learner.Solve(t.Context(), p, learner.Options{Strategy: inspector{look: look}}); err != nil {
		t.Fatal(err)
	}
}

// Suits goes by the average ordering, so one may be touched by every direction.
func TestAWideRowTakesClausesInProportion(t *testing.T) {
	size := func(options int) (literals int) {
		inspect(t, oneWideRow(options, 1, 1), func(s *shared) { literals = newEncoding(s).solver.Size() })
		return literals
	}
	if narrow, wide := size(100), size(200); 2*wide > 5*narrow {
		t.Errorf("twice the directions take %d literals in place of %d", wide, narrow)
	}
	if got := optimum(t, oneWideRow(100, 1, 1), learner.Options{Strategy: Clauses{}}); got != 3 {
		t.Errorf("the optimum is %d, want 3", got)
	}
}

func TestSumsThatCouldOverflowAreNotEncoded(t *testing.T) {
	for cost, want := range map[int64]bool{learner.MaxCost: false, learner.MaxCost / 2: true} {
		p := oneWideRow(3, 700, cost)
		p.Levels[0].Background = []int64{1, 0, 0, 0, 0} // so that the gaps of the row have no common factor
		inspect(t, p, func(s *shared) {
			if got := s.encodable(); got != want {
				t.Errorf("with costs of %d, encodable is %t", cost, got)
			}
		})
	}
}
