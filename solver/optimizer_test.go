package solver

import (
	"math"
	"testing"
)

// optimize runs an Optimizer to its end. Each model first meets lazy, which may
// add a clause against it.
func optimize(t *testing.T, o *Optimizer, objective Sum, least int64, lazy func() bool) {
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
		case event == Optimum && o.s.Eval(objective) != o.Lower():
			t.Fatalf("an optimum costs %d, at bound %d", o.s.Eval(objective), o.Lower())
		case event != Searching && !lazy():
			best = min(best, o.s.Eval(objective))
		}
	}
}

func TestOptimizerMatchesExhaustiveSearch(t *testing.T) {
	for seed := range 3000 {
		rng := seeded(seed)
		s, vars, models := randomFormula(seed)
		objective := randomSum(rng, vars, 3*len(vars), []int64{1, 4, 100, 1 << 40}[rng.IntN(4)])
		var withheld [][]Lit
		for range rng.IntN(2 * len(vars)) {
			withheld = append(withheld, randomLits(rng, vars, 3))
		}
		least := int64(math.MaxInt64)
		for _, m := range models {
			if dpll(withheld, m...) {
				least = min(least, valueUnder(objective, m))
			}
		}
		o := s.NewOptimizer(objective)
		optimize(t, o, objective, least, func() bool {
			for _, clause := range withheld {
				if !dpll([][]Lit{clause}, s.asTheyHold(vars)...) {
					s.Add(clause...)
					return true
				}
			}
			if o.target < math.MaxInt64 {
				o.turn = effort(seed % 3 * seed % 7) // small formulas would never reach the model-improving search
			}
			return false
		})
	}
}
