package simplex

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// A point that satisfies the rows and costs no more than the bound is optimal,
// provided that the bound is one: that is checked against all 0-1 points.
func TestBoundsAreValidAndTight(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 0))
		costs := make([]float64, 2+rng.IntN(7))
		for v := range costs {
			costs[v] = float64(rng.IntN(6))
		}
		lp := New(costs)
		var rows []*Row
		for range 20 {
			row := &Row{Sign: 1, Bound: 1}
			for _, v := range rng.Perm(len(costs))[:2+rng.IntN(len(costs)-1)] {
				row.Vars = append(row.Vars, int32(v))
			}
			if rng.IntN(5) == 0 {
				row.Sign, row.Bound = -1, -float64(len(row.Vars)/2)
			}
			rows = append(rows, row)
			lp.Add(row)
			if v := rng.IntN(len(costs)); rng.IntN(3) == 0 {
				lp.Fix(v, float64(rng.IntN(2)))
			} else {
				lp.Free(v)
			}
			lp.pivots += refreshAfter * (rng.IntN(8) / 7)
			bound, done := lp.Solve(math.Inf(1), 1<<30)
			if least := leastIntegral(lp, rows); !done || bound > least {
				t.Fatalf("seed %d: bound %v, but a point costs %v", seed, bound, least)
			}
			if x := lp.Point(); !math.IsInf(bound, 1) && (!satisfies(x, rows) || floats.Dot(costs, x) > bound+0.01) {
				t.Fatalf("seed %d: stopped at %v with bound %v", seed, x, bound)
			}
		}
	}
}

func satisfies(x []float64, rows []*Row) bool {
	return !slices.ContainsFunc(rows, func(r *Row) bool { return r.Slack(x) < -1e-6 })
}

func leastIntegral(lp *LP, rows []*Row) float64 {
	least := math.Inf(1)
	x := make([]float64, len(lp.costs))
	for bits := range 1 << len(x) {
		for v := range x {
			x[v] = min(max(float64(bits>>v&1), lp.low[v]), lp.high[v])
		}
		if satisfies(x, rows) {
			least = min(least, floats.Dot(lp.costs, x))
		}
	}
	return least
}
