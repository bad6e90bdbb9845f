package sat

import (
	"math"
	"testing"

	"github.com/loas/loas/solver/internal/programtest"
)

// optimize runs an Optimizer to its end. Each model first meets lazy, which may
// add a clause against it.
func optimize(t *testing.T, o *Optimizer, modelCost func() int64, least int64, lazy func() bool) {
	t.Helper()
	best := int64(math.MaxInt64)
	for {
		event, err := o.Step(t.Context(), best)
		switch {
		case err != nil || o.Lower() > least:
			t.Fatalf("bound %d is above the optimum %d, %v", o.Lower(), least, err)
		case event == Exhausted:
			if best != least || o.Lower() != least {
				t.Fatalf("ended with cost %d and bound %d, want %d", best, o.Lower(), least)
			}
			return
		case event == Optimum && modelCost() >= best:
			t.Fatalf("an optimum costs %d, with target %d", modelCost(), best)
		case event != Searching && !lazy():
			best = min(best, modelCost())
		}
	}
}

func TestOptimizerMatchesExhaustiveSearch(t *testing.T) {
	eachEngine(t, func(t *testing.T, newSolver func() *Solver) {
		for seed := range 2000 {
			optimizeRandomFormula(t, newSolver(), seed)
		}
	})
}

func optimizeRandomFormula(t *testing.T, s *Solver, seed int) {
	rng := programtest.Seeded(seed)
	vars, models := addRandomClauses(s, seed)
	objective := randomSum(rng, vars, 3*len(vars), []int64{1, 4, 100, 1 << 40}[rng.IntN(4)])
	count := Count{Weight: 1 + rng.Int64N(5), Lits: vars[:rng.IntN(len(vars))], Free: rng.IntN(3)}
	o := s.NewOptimizer(objective, count)
	var holding Sum
	for _, l := range count.Lits {
		holding.Terms = append(holding.Terms, Term{1, l})
	}
	cost := func(eval func(Sum) int64) int64 {
		return eval(objective) + count.Weight*max(0, eval(holding)-int64(count.Free))
	}
	var withheld [][]Lit
	for range rng.IntN(2 * len(vars)) {
		withheld = append(withheld, randomLits(rng, vars, 3))
	}
	least := int64(math.MaxInt64)
	for _, m := range models {
		if dpll(withheld, m...) {
			least = min(least, cost(func(sum Sum) int64 { return valueUnder(sum, m) }))
		}
	}
	optimize(t, o, func() int64 { return cost(s.Eval) }, least, func() bool {
		for _, clause := range withheld {
			if !dpll([][]Lit{clause}, s.assignment(vars)...) {
				s.Add(clause...)
				return true
			}
		}
		return false
	})
}
