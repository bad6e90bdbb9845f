package learner

import (
	"context"
	"testing"
	"time"
)

// LearnCorrupted is Learn with a fault: corrupt changes the problem before the search.
func LearnCorrupted(ctx context.Context, task *Task, opts Options, corrupt func(*Problem)) (*Result, error) {
	compiled, err := task.compile(ctx, opts.threads())
	if err != nil {
		return nil, err
	}
	corrupt(compiled.problem)
	return solve(ctx, compiled.problem, opts, time.Now(), compiled.audit)
}

// SolveAfter is Solve with audits that start by calling before.
func SolveAfter(ctx context.Context, p *Problem, opts Options, before func(context.Context) error) (*Result, error) {
	return solve(ctx, p, opts, time.Now(), func(ctx context.Context, h Hypothesis, threads int) (*Coverage, error) {
		if err := before(ctx); err != nil {
			return nil, err
		}
		return p.coverage(ctx, h, threads)
	})
}

// AlwaysTryShortRules makes Learn search even the smallest spaces without their longer rules first.
// The test must not be parallel.
func AlwaysTryShortRules(t *testing.T) {
	usual := fewRules
	fewRules = 0
	t.Cleanup(func() { fewRules = usual })
}

// AlwaysPause makes Learn turn to its subproblems at once. The test must not be parallel.
func AlwaysPause(t *testing.T) {
	usual := firstPause
	firstPause = 0
	t.Cleanup(func() { firstPause = usual })
}
