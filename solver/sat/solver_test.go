package sat

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"
)

func solve(t testing.TB, s *Solver, assumptions ...Lit) bool {
	t.Helper()
	found, err := s.Solve(t.Context(), assumptions...)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// Each of these sequences makes bare gini end the process.
func TestSolveAfterRefutation(t *testing.T) {
	for name, first := range map[string]func(s *Solver, a Lit) bool{
		"again":      func(s *Solver, _ Lit) bool { return solve(t, s) },
		"new clause": func(s *Solver, _ Lit) bool { defer s.Add(s.NewLits(2)...); return solve(t, s) },
		"assumption": func(s *Solver, a Lit) bool { return solve(t, s, a) },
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
	for seed := range 1000 {
		rng := seeded(seed)
		s := New()
		vars := s.NewLits(2 + rng.IntN(6))
		var clauses [][]Lit
		for range 25 {
			if rng.IntN(8) == 0 {
				vars = append(vars, s.NewLit())
			}
			for range rng.IntN(4) {
				clause := randomLits(rng, vars, 2+rng.IntN(2)-rng.IntN(20)/19)
				s.Add(clause...)
				clauses = append(clauses, clause)
			}
			assumptions := randomLits(rng, vars, rng.IntN(4))
			query := withUnits(clauses, assumptions)
			found := solve(t, s, assumptions...)
			if found != dpll(query) {
				t.Fatalf("seed %d: got %v for %v", seed, found, query)
			}
			if found && !dpll(query, s.asTheyHold(vars)...) {
				t.Fatalf("seed %d: false model of %v", seed, query)
			}
			foreign := func(l Lit) bool { return !slices.Contains(assumptions, l) }
			if core := s.Core(); !found && (dpll(withUnits(clauses, core)) || slices.ContainsFunc(core, foreign)) {
				t.Fatalf("seed %d: false core %v of %v", seed, core, query)
			}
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
	s := New()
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
}

func TestEffortBoundsASearch(t *testing.T) {
	s := New()
	hard, easy := pigeons(s, 20), pigeons(s, 7)
	if got, err := s.query(t.Context(), oneSlice, []Lit{hard}); got != undecided || err != nil {
		t.Fatalf("got %v, %v", got, err)
	}
	if solve(t, s, hard.Not(), easy) {
		t.Fatal("the bound outlived its query")
	}
}

func TestMeterRepeatsAndStops(t *testing.T) {
	record := func(calls int) (work []int64, err error) {
		s := New()
		s.Meter = func(w int64) bool {
			work = append(work, w)
			return len(work) < calls
		}
		hard := pigeons(s, 9)
		_, err = s.Solve(t.Context(), hard)
		if s.Meter = nil; !solve(t, s, hard.Not()) {
			t.Error("no model after the meter was taken away")
		}
		return work, err
	}
	whole, err := record(math.MaxInt)
	if again, _ := record(math.MaxInt); err != nil || len(whole) < 5 || !slices.Equal(whole, again) {
		t.Fatalf("got %v, then %v; %v", whole, again, err)
	}
	if part, err := record(3); !errors.Is(err, ErrOutOfWork) || !slices.Equal(part, whole[:3]) {
		t.Fatalf("got %v, %v", part, err)
	}
}

func TestThresholds(t *testing.T) {
	for seed := range 300 {
		rng := seeded(seed)
		s := New()
		vars := s.NewLits([]int{3, 8, 40}[seed%3])
		largest := []int64{1, 5, 1 << 40}[seed/3%3]
		a := randomSum(rng, append(vars, True), rng.IntN(2*len(vars)), largest)
		b := randomSum(rng, vars, rng.IntN(3), largest)
		sample := func() (assignment []Lit) {
			for _, v := range vars {
				assignment = append(assignment, v*constant(rng.IntN(2) == 0))
			}
			return assignment
		}
		atMost, equal := s.Thresholds(a), s.Equal(a, b)
		for range 6 {
			assignment := sample()
			value := valueUnder(a, assignment)
			k := []int64{value, value - 1, valueUnder(a, sample())}[rng.IntN(3)]
			right := s.And(atMost(k)*constant(value <= k), equal*constant(value == valueUnder(b, assignment)))
			if !solve(t, s, assignment...) || solve(t, s, append(assignment, right.Not())...) {
				t.Fatalf("seed %d: %v <= %d or = %v is wrong under %v", seed, a, k, b, assignment)
			}
		}
	}
}

func TestAtMostOne(t *testing.T) {
	for n := range 30 {
		s := New()
		vars := s.NewLits(n)
		s.AtMostOne(vars)
		models := 0
		if err := s.Enumerate(t.Context(), vars, nil, func() bool { models++; return true }); err != nil || models != n+1 {
			t.Fatalf("%d literals: %d models, %v", n, models, err)
		}
	}
}

// randomFormula returns a solver and all its models.
func randomFormula(seed int) (s *Solver, vars []Lit, models [][]Lit) {
	rng := seeded(-seed)
	s = New()
	vars = s.NewLits(2 + rng.IntN(7))
	var clauses [][]Lit
	for range rng.IntN(3 * len(vars)) {
		clauses = append(clauses, randomLits(rng, vars, 2+rng.IntN(3)))
		s.Add(clauses[len(clauses)-1]...)
	}
	return s, vars, slices.DeleteFunc(assignments(vars), func(a []Lit) bool { return !dpll(clauses, a...) })
}

func TestMinimizeMatchesExhaustiveSearch(t *testing.T) {
	for seed := range 500 {
		rng := seeded(seed)
		s, vars, models := randomFormula(seed)
		for range 6 {
			sums := make([]Sum, rng.IntN(4))
			for i := range sums {
				sums[i] = randomSum(rng, vars, rng.IntN(12), []int64{1, 4, 1 << 40}[rng.IntN(3)])
			}
			costs := func(model []Lit) (values []int64) {
				for _, sum := range sums {
					values = append(values, valueUnder(sum, model))
				}
				return values
			}
			assumptions := randomLits(rng, vars, rng.IntN(3))
			var all [][]int64
			for _, m := range models {
				if dpll(withUnits(nil, assumptions), m...) {
					all = append(all, costs(m))
				}
			}
			optimize, pick := s.Minimize, slices.MinFunc[[][]int64]
			if rng.IntN(2) == 0 {
				optimize, pick = s.Maximize, slices.MaxFunc[[][]int64]
			}
			found, err := optimize(t.Context(), sums, assumptions...)
			if err != nil || found != (len(all) > 0) {
				t.Fatalf("seed %d: got %v, %v with %d models", seed, found, err, len(all))
			}
			if got := costs(s.asTheyHold(vars)); found && !slices.Equal(got, pick(all, slices.Compare)) {
				t.Fatalf("seed %d: got %v, want %v", seed, got, pick(all, slices.Compare))
			}
		}
	}
}
