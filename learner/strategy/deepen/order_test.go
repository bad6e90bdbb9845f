package deepen_test

import (
	"context"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/internal/problemtest"
	"github.com/loas/loas/learner/strategy/deepen"
)

// unsimplified runs deepen on a problem as it is, on a run of its own.
type unsimplified struct {
	deepen.Strategy
	problem *learner.Problem
	score   *int64
}

func (u unsimplified) Search(ctx context.Context, _ *learner.Problem, run *learner.Run) error {
	own := run.Fork(nil)
	err := u.Strategy.Search(ctx, u.problem, own)
	*u.score = own.Target()
	return err
}

func TestCandidatesMayComeInAnyOrder(t *testing.T) {
	for seed := range uint64(600) {
		p := problemtest.Matrix(seed, seed%2 == 0)
		if seed%3 == 0 { // twins, of which the later may be the shorter
			p.Candidates[2].Costs = p.Candidates[0].Costs
		}
		want := learner.Infinite
		for _, h := range problemtest.Hypotheses(p) {
			coverage, err := p.Coverage(t.Context(), h)
			if err != nil {
				t.Fatal(err)
			}
			want = min(want, coverage.Score())
		}
		got := learner.Infinite
		_, err := learner.Solve(t.Context(), p, learner.Options{Strategy: unsimplified{problem: p, score: &got}})
		if err != nil || got != want {
			t.Fatalf("seed %d: got %d, %v; want %d", seed, got, err, want)
		}
	}
}
