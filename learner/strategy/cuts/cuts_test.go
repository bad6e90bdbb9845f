package cuts

import (
	"math/rand/v2"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/bnb"
	"github.com/loas/loas/learner/strategytest"
)

func TestMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, Strategy{}, strategytest.Config{Tasks: 1500})
}

// noisyList is too large for exhaustive search, but large cutoff to branch on.
func noisyList(seed uint64) *learner.Problem {
	rng := rand.New(rand.NewPCG(seed, 0))
	p := &learner.Problem{Examples: 30}
	for priority := 2 + rng.IntN(6); priority > 0; priority-- {
		p.Levels = append(p.Levels, learner.Level{Priority: priority})
	}
	for range 25 {
		c := learner.Candidate{Length: rng.Int64N(4), Costs: make([]int64, p.Examples)}
		for range 2 + rng.IntN(10) {
			c.Costs[rng.IntN(p.Examples)] = rng.Int64N(5) - 2
		}
		p.Candidates = append(p.Candidates, c)
	}
	scale := []int64{1, 3, 1000, learner.MaxPenalty / 5}[rng.IntN(4)]
	for range 70 {
		o := learner.Ordering{First: rng.IntN(p.Examples), Second: rng.IntN(p.Examples), Accept: learner.Less}
		if rng.IntN(4) == 0 {
			o.Accept = learner.Relation(1 + rng.IntN(6))
		}
		if rng.IntN(30) > 0 {
			o.Penalty = 1 + rng.Int64N(4*scale)
		}
		p.Orderings = append(p.Orderings, o)
	}
	return p
}

func TestAgreesWithBranchAndBound(t *testing.T) {
	for seed := range uint64(50) {
		p := noisyList(seed)
		want, err := learner.Solve(t.Context(), p, learner.Options{Strategy: bnb.Strategy{}})
		if err != nil {
			t.Fatal(err)
		}
		got, err := learner.Solve(t.Context(), p, learner.Options{Strategy: Strategy{}})
		if err != nil || got.Status != want.Status || got.Score != want.Score {
			t.Fatalf("seed %d: got %+v, %v; want %+v", seed, got, err, want)
		}
	}
}

func TestProvesTenNoisyLevels(t *testing.T) {
	const hiddenTheoryScore = 106
	task, err := learner.ReadFiles(t.Context(), "../../testdata/relational/agent_300.las")
	if err != nil {
		t.Fatal(err)
	}
	result, err := learner.Learn(t.Context(), task, learner.Options{Strategy: Strategy{}, Work: 1e10})
	if err != nil || result.Status != learner.Optimal || result.Score > hiddenTheoryScore {
		t.Errorf("got %+v, %v", result, err)
	}
}
