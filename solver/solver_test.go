package solver

import (
	"context"
	"errors"
	"iter"
	"math"
	"slices"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/solver/internal/programtest"
)

func collect(t testing.TB, models iter.Seq2[ground.Model, error]) (all []ground.Model) {
	t.Helper()
	for m, err := range models {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, m)
	}
	return all
}

func load(t testing.TB, p *ground.Program) *Solver {
	t.Helper()
	s, err := New(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func groundText(t testing.TB, text string) *ground.Program {
	t.Helper()
	parsed, err := syntax.ParseProgram(t.Context(), "test.lp", text)
	if err != nil {
		t.Fatal(err)
	}
	instance, err := ground.Ground(t.Context(), parsed)
	if err != nil {
		t.Fatal(err)
	}
	return &instance.Program
}

func satisfying(models []ground.Model, assumed []ground.Lit) []ground.Model {
	return slices.DeleteFunc(slices.Clone(models), func(m ground.Model) bool { return !m.HoldsAll(assumed) })
}

func contains(models []ground.Model, model ground.Model) bool {
	return slices.ContainsFunc(models, func(m ground.Model) bool { return slices.Equal(m, model) })
}

// One Solver takes all the programs, and several queries of each kind on each.
func TestQueriesMatchTheDefinition(t *testing.T) {
	var s Solver
	for seed := range 20_000 {
		rng := programtest.Seeded(seed)
		p := programtest.Random(rng, 8)
		all := programtest.AnswerSets(p)
		if err := s.Load(t.Context(), p); err != nil {
			t.Fatal(err)
		}
		for range 4 {
			assumed := programtest.Literals(rng, p.Atoms, rng.IntN(4))
			want := satisfying(all, assumed)
			atoms := programtest.Atoms(p)
			got := collect(t, s.AnswerSets(t.Context(), assumed...))
			if !slices.Equal(programtest.Projected(got, atoms), programtest.Projected(want, atoms)) {
				t.Fatalf("seed %d: %+v under %v: got %v, want %v", seed, p, assumed, got, want)
			}
			onto := atoms[:rng.IntN(p.Atoms)]
			got = collect(t, s.Projections(t.Context(), onto, assumed...))
			if !slices.Equal(programtest.Projected(got, onto), slices.Compact(programtest.Projected(want, onto))) {
				t.Fatalf("seed %d: onto %v: got %v, want %v", seed, onto, got, want)
			}
			checkSolve(t, seed, &s, all, assumed)
			consequences, consistent := s.Consequences(assumed...)
			if len(want) > 0 && (!consistent || len(satisfying(want, consequences)) < len(want)) {
				t.Fatalf("seed %d: %v do not follow from %v", seed, consequences, assumed)
			}
		}
	}
}

func checkSolve(t *testing.T, seed int, s *Solver, all []ground.Model, assumed []ground.Lit) {
	t.Helper()
	want := satisfying(all, assumed)
	found, err := s.Solve(t.Context(), assumed...)
	switch {
	case err != nil || found != (len(want) > 0):
		t.Fatalf("seed %d: got %v, %v with %d answer sets", seed, found, err, len(want))
	case found && !contains(want, s.Model()):
		t.Fatalf("seed %d: %v is no answer set under %v", seed, s.Model(), assumed)
	case !found && len(satisfying(all, s.Core(assumed))) > 0:
		t.Fatalf("seed %d: %v is no core of %v", seed, s.Core(assumed), assumed)
	}
}

func TestPropagationAloneFindsUnfoundedLoops(t *testing.T) {
	p := groundText(t, "1 { move(1..3) } 1. a :- move(2). a :- b. b :- a.")
	s := load(t, p)
	for move := range ground.Lit(3) {
		if lits, consistent := s.Consequences(move + 1); !consistent || len(lits) != p.Atoms {
			t.Errorf("move %d decides only %v", move+1, lits)
		}
	}
}

func TestWideDisjunction(t *testing.T) {
	p := groundText(t, "p(X) : X = 1..40. p(X+1) :- p(X), X > 35, X < 40. p(1) :- p(2). p(2) :- p(1).")
	// 3 to 35 and 40 stand alone, and 1 and 2 come together.
	if got := len(collect(t, AnswerSets(t.Context(), p))); got != 35 {
		t.Errorf("got %d answer sets", got)
	}
}

func TestBoundsOfOneAggregateShareASum(t *testing.T) {
	s := load(t, groundText(t, "{ take(1..12) }. total(S) :- S = #sum { I*I : take(I) }."))
	if sums := &s.translation.sums; len(sums.sums) != 1 || len(sums.thresholds) < 500 {
		t.Errorf("%d thresholds lie on %d sums", len(sums.thresholds), len(sums.sums))
	}
}

// pigeons has no answer set with atom 1, which only a long search can show.
const pigeons = `{ crowded }.
	1 { in(P,1..11) } :- P = 1..12, crowded.
	:- H = 1..11, 2 { in(P,H) }.`

func TestASearchCanBeStoppedAndTakenUp(t *testing.T) {
	s := load(t, groundText(t, pigeons))
	if got, err := s.SolveWithin(t.Context(), 100_000, 1); got != Undecided || err != nil {
		t.Fatalf("under a budget: got %v, %v", got, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	s.SetMeter(func(int64) error {
		cancel()
		return nil
	})
	if _, err := s.Solve(ctx, 1); !errors.Is(err, context.Canceled) {
		t.Fatalf("when cancelled: got %v", err)
	}
	if found, err := s.Solve(t.Context(), -1); !found {
		t.Fatalf("afterwards: no answer set, %v", err)
	}
}

func TestMeterRepeatsAndStops(t *testing.T) {
	errEnough := errors.New("enough")
	record := func(calls int) (work []int64, err error) {
		s := load(t, groundText(t, pigeons))
		s.SetMeter(func(w int64) error {
			work = append(work, w)
			if len(work) == calls {
				return errEnough
			}
			return nil
		})
		_, err = s.SolveWithin(t.Context(), 5_000_000, 1)
		return work, err
	}
	whole, err := record(math.MaxInt)
	if again, _ := record(math.MaxInt); err != nil || len(whole) < 5 || !slices.Equal(whole, again) {
		t.Fatalf("got %v, then %v; %v", whole, again, err)
	}
	if part, err := record(3); !errors.Is(err, errEnough) || !slices.Equal(part, whole[:3]) {
		t.Fatalf("got %v, %v", part, err)
	}
}
