package sat

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/loas/loas/solver/internal/programtest"
)

// eachEngine runs a test with solvers on gini, and with sliced ones.
func eachEngine(t *testing.T, test func(t *testing.T, newSolver func() *Solver)) {
	t.Run("gini", func(t *testing.T) { test(t, New) })
	t.Run("sliced", func(t *testing.T) { test(t, func() *Solver { return &Solver{Sliced: true} }) })
}

func solve(t testing.TB, s *Solver, assumptions ...Lit) bool {
	t.Helper()
	found, err := s.Solve(t.Context(), assumptions...)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// signed returns l if it is to hold, and otherwise its negation.
func signed(l Lit, holds bool) Lit {
	if holds {
		return l
	}
	return l.Not()
}

// assignment returns the values of vars in the last model.
func (s *Solver) assignment(vars []Lit) (lits []Lit) {
	for _, v := range vars {
		lits = append(lits, signed(v, s.Value(v)))
	}
	return lits
}

// dpll decides a formula by plain backtracking.
func dpll(clauses [][]Lit, assumed ...Lit) bool {
	var branch Lit
	shortest := 0
	for _, clause := range clauses {
		if slices.ContainsFunc(clause, func(l Lit) bool { return slices.Contains(assumed, l) }) {
			continue
		}
		open := slices.DeleteFunc(slices.Clone(clause), func(l Lit) bool { return slices.Contains(assumed, -l) })
		if len(open) == 0 {
			return false
		}
		if branch == 0 || len(open) < shortest {
			branch = open[0]
			shortest = len(open)
		}
	}
	assumed = slices.Clip(assumed)
	return branch == 0 || dpll(clauses, append(assumed, branch)...) || dpll(clauses, append(assumed, -branch)...)
}

func withUnits(clauses [][]Lit, units []Lit) [][]Lit {
	clauses = slices.Clip(clauses)
	for _, l := range units {
		clauses = append(clauses, []Lit{l})
	}
	return clauses
}

func randomLits(rng *rand.Rand, vars []Lit, n int) []Lit {
	lits := make([]Lit, n)
	for i := range lits {
		lits[i] = signed(vars[rng.IntN(len(vars))], rng.IntN(2) == 0)
	}
	return lits
}

func randomSum(rng *rand.Rand, vars []Lit, terms int, largest int64) Sum {
	sum := Sum{Constant: rng.Int64N(7) - 3}
	for _, l := range randomLits(rng, vars, terms) {
		sum.Terms = append(sum.Terms, Term{rng.Int64N(2*largest+1) - largest, l})
	}
	return sum
}

// assignments lists every way to give vars a value.
func assignments(vars []Lit) [][]Lit {
	all := make([][]Lit, 1<<len(vars))
	for bits := range all {
		for i, v := range vars {
			all[bits] = append(all[bits], signed(v, hasDigit(int64(bits), i)))
		}
	}
	return all
}

func valueUnder(sum Sum, assignment []Lit) int64 {
	total := sum.Constant
	for _, t := range sum.Terms {
		if t.Lit == True || slices.Contains(assignment, t.Lit) {
			total += t.Weight
		}
	}
	return total
}

// addRandomClauses fills a new solver, and returns all its models.
func addRandomClauses(s *Solver, seed int) (vars []Lit, models [][]Lit) {
	rng := programtest.Seeded(-seed)
	vars = s.NewLits(2 + rng.IntN(7))
	var clauses [][]Lit
	for range rng.IntN(3 * len(vars)) {
		clause := randomLits(rng, vars, 2+rng.IntN(3))
		clauses = append(clauses, clause)
		s.Add(clause...)
	}
	return vars, slices.DeleteFunc(assignments(vars), func(a []Lit) bool { return !dpll(clauses, a...) })
}
