package sat

import (
	"slices"
	"testing"

	"github.com/loas/loas/solver/internal/programtest"
)

func TestLimitsMatchTheValueOfTheSum(t *testing.T) {
	eachEngine(t, func(t *testing.T, newSolver func() *Solver) {
		for seed := range 300 {
			s := newSolver()
			rng := programtest.Seeded(seed)
			vars, models := addRandomClauses(s, seed)
			// The second sum arrives after queries, when some of its terms may be fixed.
			for range 2 {
				sum := randomSum(rng, append(vars, True), rng.IntN(8), 4)
				bounds := []int64{rng.Int64N(6), -1 - rng.Int64N(6)}
				for i, within := range s.Limits(sum, bounds...) {
					for _, m := range models {
						want := valueUnder(sum, m) <= bounds[i]
						if got := solve(t, s, append(m, within)...); got != want {
							t.Fatalf("seed %d: %v <= %d under %v is %t", seed, sum, bounds[i], m, got)
						}
					}
				}
			}
		}
	})
}

// A count that meets many conflicts becomes clauses, on variables that the formula does not have.
func TestVariablesKeepTheirNamesAfterTheSearchAddsItsOwn(t *testing.T) {
	s := &Solver{Sliced: true}
	var count Sum
	for _, l := range s.NewLits(20) {
		count.Terms = append(count.Terms, Term{1, l})
	}
	if solve(t, s, s.Limits(count, 9)[0], s.Limits(count.negated(), -10)[0]) {
		t.Fatal("a count is both under 10 and not")
	}
	if s.metered.search.Vars() == s.Vars() {
		t.Fatal("the search has added no variables")
	}
	a, b := s.NewLit(), s.NewLit()
	s.Add(a.Not(), b)
	if !solve(t, s, a) || !s.Value(b) {
		t.Error("a does not imply b")
	}
	if solve(t, s, a, b.Not()) || !slices.Equal(slices.Sorted(slices.Values(s.Core())), []Lit{b.Not(), a}) {
		t.Errorf("the core is %v, want %v and %v", s.Core(), a, b.Not())
	}
}
