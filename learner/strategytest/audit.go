package strategytest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime/debug"
	"time"

	"github.com/loas/loas/learner"
)

// errHangs is a fault that would take too long to shrink.
var errHangs = errors.New("the search did not return")

type auditor struct {
	strategy learner.Strategy
	Config
	heuristicWork int64
}

// testTask is a task that exhaustive search can solve.
type testTask interface {
	fmt.Stringer
	solve(ctx context.Context) (solvedTask, error)
	simplifications() iter.Seq[testTask]
}

// solvedTask is a task with what is true of it.
type solvedTask struct {
	search  search
	scoreOf func(*learner.Result) (int64, error) // by the definitions
	least   int64                                // the optimum, or infinite if no score is admitted

	opts     learner.Options
	work     int64 // the budget of the run that is cut short
	patience time.Duration
}

// search is learner.Solve on one problem, or learner.Learn on one task.
type search func(context.Context, learner.Options) (*learner.Result, error)

func searchOf(p *learner.Problem) search {
	return func(ctx context.Context, opts learner.Options) (*learner.Result, error) {
		return learner.Solve(ctx, p, opts)
	}
}

// audit checks the strategy on one task. If thorough, it also stops it early.
func (a auditor) audit(ctx context.Context, t testTask, thorough bool) (solved bool, err error) {
	st, err := t.solve(ctx)
	if err != nil {
		return false, fmt.Errorf("building the problem: %w", err)
	}
	st.patience = a.Patience
	opts := st.opts
	opts.Strategy = a.strategy
	if a.Heuristic {
		opts.Work = a.heuristicWork
	}
	result, err := st.repeat(ctx, opts, thorough)
	if err != nil {
		return false, err
	}
	if !a.Heuristic && !proven(result) {
		return false, fmt.Errorf(
			"it ended as %s with score %s and bound %s, but an exact strategy must prove the optimum, %s",
			result.Status, number(result.Score), number(result.LowerBound), number(st.least))
	}
	if thorough {
		if _, err := st.run(ctx, opts, int(opts.Seed)+1); err != nil {
			return false, fmt.Errorf("when cancelled at progress report %d: %w", opts.Seed+1, err)
		}
		opts.Work = st.work
		if _, err := st.repeat(ctx, opts, false); err != nil {
			return false, fmt.Errorf("with Options.Work = %d: %w", st.work, err)
		}
	}
	return result.Score == st.least, nil
}

// repeat runs a search on one thread and then on more.
func (st solvedTask) repeat(ctx context.Context, opts learner.Options, thorough bool) (*learner.Result, error) {
	first, err := st.run(ctx, opts, 0)
	if err != nil {
		return nil, err
	}
	threadCounts := []int{3}
	if thorough {
		threadCounts = []int{1, 2, 8}
	}
	for _, opts.Threads = range threadCounts {
		again, err := st.run(ctx, opts, 0)
		if err != nil {
			return nil, fmt.Errorf("on %d threads: %w", opts.Threads, err)
		}
		if again.Score != first.Score || theoryOf(again) != theoryOf(first) {
			return nil, fmt.Errorf("it does not repeat: it gave %v (score %s) on one thread, then %v (score %s) on %d",
				theoryOf(first), number(first.Score), theoryOf(again), number(again.Score), opts.Threads)
		}
	}
	return first, nil
}

// run searches once and checks every claim. A positive cancelAt cancels the
// search at that progress report.
func (st solvedTask) run(ctx context.Context, opts learner.Options, cancelAt int) (*learner.Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, searchLimit, errHangs)
	defer cancel()
	var falseReport error
	opts.OnProgress = func(p learner.Progress) {
		falseReport = cmp.Or(falseReport, st.checkClaims(p.Score, p.LowerBound))
		cancelAt--
		if cancelAt == 0 {
			cancel()
		}
	}
	result, err := st.search.guarded(ctx, opts, st.patience)
	switch {
	case err != nil:
		return nil, err
	case errors.Is(context.Cause(ctx), errHangs):
		return nil, fmt.Errorf("%w within %v", errHangs, searchLimit)
	}
	if err := st.checkResult(result); err != nil {
		return nil, err
	}
	if falseReport != nil {
		return nil, fmt.Errorf("in a progress report: %w", falseReport)
	}
	return result, nil
}

func (st solvedTask) checkClaims(score, bound int64) error {
	if bound > st.least {
		return fmt.Errorf("it claimed a lower bound of %s, but the optimum is %s", number(bound), number(st.least))
	}
	if score < st.least {
		return fmt.Errorf("it claimed score %s, but the optimum is %s", number(score), number(st.least))
	}
	return nil
}

func (st solvedTask) checkResult(result *learner.Result) error {
	if proven(result) && result.Score != st.least {
		return fmt.Errorf("it ended as %s with score %s, but the optimum is %s",
			result.Status, number(result.Score), number(st.least))
	}
	if result.Found() {
		score, err := st.scoreOf(result)
		if err != nil {
			return err
		}
		if score != result.Score {
			return fmt.Errorf("it claimed score %d for %v, which scores %s",
				result.Score, theoryOf(result), number(score))
		}
	}
	return st.checkClaims(result.Score, result.LowerBound)
}

func theoryOf(result *learner.Result) string {
	if len(result.Rules) > 0 {
		return fmt.Sprintf("%q", result.Rules)
	}
	return fmt.Sprint(result.Hypothesis)
}

func proven(result *learner.Result) bool {
	return result.Status == learner.Optimal || result.Status == learner.Unsatisfiable
}

func number(score int64) string { return either(score >= infinite, "infinite", fmt.Sprint(score)) }

// guarded turns a panic into an error, and abandons a search that outlasts
// its context by more than patience.
func (s search) guarded(ctx context.Context, opts learner.Options, patience time.Duration) (*learner.Result, error) {
	var result *learner.Result
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
			done <- err
		}()
		result, err = s(ctx, opts)
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return result, err
	case <-time.After(patience):
		return nil, fmt.Errorf("%w within %v of its context ending", errHangs, patience)
	}
}
