package sat

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/loas/loas/solver/internal/programtest"
)

// Each of these sequences makes bare gini end the process.
func TestSolveAfterRefutation(t *testing.T) {
	for name, first := range map[string]func(s *Solver, a Lit) bool{
		"again":      func(s *Solver, _ Lit) bool { return solve(t, s) },
		"assumption": func(s *Solver, a Lit) bool { return solve(t, s, a) },
		"new clause": func(s *Solver, _ Lit) bool {
			found := solve(t, s)
			s.Add(s.NewLits(2)...)
			return found
		},
	} {
		s := New()
		vars := s.NewLits(2)
		for _, clause := range assignments(vars) {
			s.Add(clause...)
		}
		if first(s, vars[0]) || solve(t, s) || solve(t, s) {
			t.Errorf("%s: found a model of a contradiction", name)
		}
	}
}

func TestIncrementalSolvingMatchesDPLL(t *testing.T) {
	eachEngine(t, func(t *testing.T, newSolver func() *Solver) {
		for seed := range 1000 {
			solveIncrementally(t, newSolver(), seed)
		}
	})
}

func solveIncrementally(t *testing.T, s *Solver, seed int) {
	rng := programtest.Seeded(seed)
	vars := s.NewLits(2 + rng.IntN(6))
	var clauses [][]Lit
	for range 25 {
		if rng.IntN(8) == 0 {
			vars = append(vars, s.NewLit())
		}
		for range rng.IntN(4) {
			size := 2 + rng.IntN(2)
			if rng.IntN(20) == 0 {
				size--
			}
			clause := randomLits(rng, vars, size)
			s.Add(clause...)
			clauses = append(clauses, clause)
		}
		assumptions := randomLits(rng, vars, rng.IntN(4))
		query := withUnits(clauses, assumptions)
		found := solve(t, s, assumptions...)
		if found != dpll(query) {
			t.Fatalf("seed %d: got %v for %v", seed, found, query)
		}
		if found && !dpll(query, s.assignment(vars)...) {
			t.Fatalf("seed %d: false model of %v", seed, query)
		}
		foreign := func(l Lit) bool { return !slices.Contains(assumptions, l) }
		if core := s.Core(); !found && (dpll(withUnits(clauses, core)) || slices.ContainsFunc(core, foreign)) {
			t.Fatalf("seed %d: false core %v of %v", seed, core, query)
		}
	}
}

// pigeons puts one pigeon more than there are holes, if the result holds.
func pigeons(s *Solver, holes int) Lit {
	all := s.NewLit()
	columns := make([][]Lit, holes)
	for range holes + 1 {
		row := s.NewLits(holes)
		s.Add(append(row, all.Not())...)
		for h, l := range row {
			columns[h] = append(columns[h], l)
		}
	}
	for _, column := range columns {
		s.AtMostOne(column)
	}
	return all
}

func TestSolverSurvivesCancellation(t *testing.T) {
	eachEngine(t, func(t *testing.T, newSolver func() *Solver) {
		s := newSolver()
		hard, easy := pigeons(s, 14), pigeons(s, 3)
		for i := range 8 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i*i)*time.Millisecond)
			if _, err := s.Solve(ctx, hard); !errors.Is(err, context.DeadlineExceeded) {
				t.Fatalf("got %v, want a timeout", err)
			}
			if _, err := s.Solve(ctx, easy); err == nil {
				t.Fatal("solved after the timeout")
			}
			cancel()
			if solve(t, s, hard.Not(), easy) || !solve(t, s, hard.Not()) {
				t.Fatal("wrong answer after a cancellation")
			}
		}
	})
}

func TestBudgetBoundsASideQuery(t *testing.T) {
	s := New()
	hard, easy := pigeons(s, 20), pigeons(s, 7)
	if got, err := s.solveWithin(t.Context(), 100_000, []Lit{hard}); got != undecided || err != nil {
		t.Fatalf("got %v, %v", got, err)
	}
	if solve(t, s, hard.Not(), easy) {
		t.Fatal("the budget outlived its query")
	}
}

func TestMeterRepeats(t *testing.T) {
	eachEngine(t, func(t *testing.T, newSolver func() *Solver) {
		record := func() (work []int64) {
			s := newSolver()
			s.Meter = func(w int64) error {
				work = append(work, w)
				return nil
			}
			for holes := range 8 {
				solve(t, s, pigeons(s, holes))
			}
			return work
		}
		if first, again := record(), record(); len(first) < 8 || !slices.Equal(first, again) {
			t.Fatalf("got %v, then %v", first, again)
		}
	})
}

func TestMeterStopsASlicedQuery(t *testing.T) {
	errEnough := errors.New("enough")
	s := &Solver{Sliced: true, Meter: func(int64) error { return errEnough }}
	endless := pigeons(s, 30)
	if _, err := s.Solve(t.Context(), endless); !errors.Is(err, errEnough) {
		t.Fatalf("got %v", err)
	}
	s.Meter = nil
	if !solve(t, s, endless.Not()) {
		t.Error("no model after the meter was taken away")
	}
}
