package auto

import (
	"math/rand/v2"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/sums"
)

// rareOptions has examples with one or two of many options, and orderings that follow a sum of them.
func rareOptions(options, orderings int) *learner.Problem {
	rng := rand.New(rand.NewPCG(1, 1))
	p := &learner.Problem{Examples: 2 * orderings, MultiWC: true}
	p.Levels = []learner.Level{{Priority: 3}, {Priority: 2}, {Priority: 1}}
	for range 2 * options {
		p.Candidates = append(p.Candidates, learner.Candidate{Length: 1, Costs: make([]int64, p.Examples)})
	}
	hidden := make([]int64, p.Examples)
	for e := range hidden {
		for _, option := range rng.Perm(options)[:1+rng.IntN(2)] {
			p.Candidates[2*option].Costs[e] = 1
			p.Candidates[2*option+1].Costs[e] = -1
			hidden[e] += int64(option%2*2 - 1)
		}
	}
	for e := 0; e < p.Examples; e += 2 {
		accept := learner.Relate(hidden[e], hidden[e+1])
		if accept != learner.Equal {
			p.Orderings = append(p.Orderings, learner.Ordering{First: e, Second: e + 1, Accept: accept, Penalty: 5})
		}
	}
	return p
}

func TestProvesSparseSumsOnSeveralLevels(t *testing.T) {
	p := rareOptions(40, 30)
	solve := func(s learner.Strategy, work int64) *learner.Result {
		result, err := learner.Solve(t.Context(), p, learner.Options{Strategy: s, Work: work})
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	result := solve(Strategy{}, 40_000_000)
	if result.Status != learner.Optimal {
		t.Fatalf("score %d and bound %d", result.Score, result.LowerBound)
	}
	alone := solve(sums.Strategy{}, 20_000_000)
	if result.Score < alone.LowerBound || result.Score > alone.Score {
		t.Errorf("the optimum is %d, but sums has it between %d and %d", result.Score, alone.LowerBound, alone.Score)
	}
}
