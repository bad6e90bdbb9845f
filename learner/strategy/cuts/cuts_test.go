package cuts

import (
	"context"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/internal/problemtest"
	"github.com/loas/loas/learner/strategy/bnb"
	"github.com/loas/loas/learner/strategytest"
)

func TestMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, Strategy{}, strategytest.Config{Tasks: 1500})
}

func TestAgreesWithBranchAndBound(t *testing.T) {
	for seed := range uint64(50) {
		p := problemtest.NoisyList(seed)
		want, err := learner.Solve(t.Context(), p, learner.Options{Strategy: bnb.Strategy{}})
		if err != nil {
			t.Fatal(err)
		}
		got, err := learner.Solve(t.Context(), p, learner.Options{Strategy: Strategy{}})
		if err != nil || got.Status != want.Status || got.Score != want.Score {
			t.Fatalf("seed %d: got %+v, %v; want %+v", seed, got, err, want)
		}
	}
}

func TestProvesTenNoisyLevels(t *testing.T) {
	const hiddenTheoryScore = 106
	task, err := learner.ReadFiles(t.Context(), "../../testdata/relational/agent_300.las")
	if err != nil {
		t.Fatal(err)
	}
	result, err := learner.Learn(t.Context(), task, learner.Options{Strategy: Strategy{}, Work: 1e10})
	if err != nil || result.Status != learner.Optimal || result.Score > hiddenTheoryScore {
		t.Errorf("got %+v, %v", result, err)
	}
}

// relaxFirst keeps what Relax returns, and leaves the rest of the search to bnb.
type relaxFirst struct {
	Strategy
	relaxation *Relaxation
}

func (s *relaxFirst) Search(ctx context.Context, p *learner.Problem, run *learner.Run) (err error) {
	s.relaxation, err = Relax(ctx, p, run, learner.Infinite, 100)
	if err != nil {
		return err
	}
	return bnb.Strategy{}.Search(ctx, p, run)
}

func TestProbingKeepsTheOptimum(t *testing.T) {
	fixings := 0
	for seed := range uint64(40) {
		p := problemtest.NoisyList(seed)
		want, err := learner.Solve(t.Context(), p, learner.Options{Strategy: bnb.Strategy{}})
		if err != nil {
			t.Fatal(err)
		}
		// With no slack above the optimum, a bound that is too high by one cuts it off.
		probing := &relaxFirst{relaxation: &Relaxation{}}
		got, err := learner.Solve(t.Context(), p, learner.Options{Strategy: probing, ScoreBelow: want.Score + 1})
		if err != nil || got.Status != want.Status || got.Score != want.Score {
			t.Fatalf("seed %d: got %+v, %v; want %+v", seed, got, err, want)
		}
		fixings += len(probing.relaxation.Fixed)
	}
	if fixings == 0 {
		t.Error("no variable was ever fixed")
	}
}
