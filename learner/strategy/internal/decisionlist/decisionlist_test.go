package decisionlist

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/internal/problemtest"
)

// inspector is a strategy that hands a test the problem, as a search gets it, and its table.
type inspector func(*learner.Problem, *Table, *Climber)

func (inspector) Name() string                     { return "inspector" }
func (inspector) Accepts(p *learner.Problem) error { return Accepts(p) }

func (inspect inspector) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	table, err := New(ctx, p, run)
	if err != nil {
		return err
	}
	inspect(p, table, NewClimber(table, run.NewMeter(ctx)))
	return nil
}

func inspectRandomProblems(t *testing.T, inspect inspector) {
	for seed := range uint64(400) {
		_, err := learner.Solve(t.Context(), problemtest.Matrix(seed, false), learner.Options{Strategy: inspect})
		if err != nil || t.Failed() {
			t.Fatalf("seed %d, error %v", seed, err)
		}
	}
}

// cappedScore scores from the definition. A table does not tell scores from Hard up apart.
func cappedScore(t *testing.T, p *learner.Problem, table *Table, h learner.Hypothesis) int64 {
	coverage, err := p.Coverage(t.Context(), h)
	if err != nil {
		t.Fatal(err)
	}
	return min(coverage.Score(), table.Hard)
}

func TestListsScoreAsTheirHypothesesDo(t *testing.T) {
	inspectRandomProblems(t, func(p *learner.Problem, table *Table, climber *Climber) {
		for _, h := range problemtest.Hypotheses(p) {
			list := table.ListOf(h)
			want := cappedScore(t, p, table, h)
			if got := min(climber.Score(list), table.Hard); got != want {
				t.Errorf("the list of %v scores %d, want %d", h, got, want)
			}
			if back := table.Hypothesis(list); cappedScore(t, p, table, back) != want {
				t.Errorf("%v comes back as %v, which scores otherwise", h, back)
			}
		}
	})
}

func TestDescentEndsWhereNoExchangeHelps(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	inspectRandomProblems(t, func(p *learner.Problem, table *Table, climber *Climber) {
		list, score := climber.Descend(climber.Kick(table.ListOf(nil), rng))
		reached := table.Hypothesis(list)
		if want := cappedScore(t, p, table, reached); min(score, table.Hard) != want {
			t.Errorf("it claims %d for %v, which scores %d", score, reached, want)
		}
		for _, h := range problemtest.Hypotheses(p) {
			if oneLevelDiffers(h, reached) && climber.Score(table.ListOf(h)) < score {
				t.Errorf("it ended at %v, but %v is better", reached, h)
			}
		}
	})
}

func oneLevelDiffers(a, b learner.Hypothesis) bool {
	levels := map[int]bool{}
	for _, rule := range slices.Concat(a, b) {
		if !slices.Contains(a, rule) || !slices.Contains(b, rule) {
			levels[rule.Level] = true
		}
	}
	return len(levels) == 1
}

func TestAcceptsRefusesWeightsThatWouldOverflow(t *testing.T) {
	// Each hard ordering weighs one more than all the penalties, and one more such weight is kept free.
	for _, c := range []struct {
		penalty  int64
		hard     int
		accepted bool
	}{
		{penalty: 1<<50 - 2, hard: 1<<10 - 1, accepted: true},
		{penalty: 1<<50 - 1, hard: 1<<10 - 1}, // 2^60
		{penalty: 1<<50 - 1, hard: 1<<14 - 1}, // 2^64, which wraps round to 0
	} {
		p := &learner.Problem{Examples: 2, Orderings: make([]learner.Ordering, 1+c.hard)}
		p.Orderings[0].Penalty = c.penalty
		if err := Accepts(p); (err == nil) != c.accepted {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

// On a large problem the outcomes take seconds, so they must not be finished first.
func TestListingMovesStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for seed := range uint64(20) {
		p := problemtest.Matrix(seed, false)
		table := &Table{Forced: make([]bool, len(p.Levels))}
		if _, err := table.listMoves(ctx, p); !errors.Is(err, context.Canceled) {
			t.Errorf("seed %d: got %v", seed, err)
		}
	}
}
