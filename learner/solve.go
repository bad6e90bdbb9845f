package learner

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// ErrDeclined is wrapped by the error for a problem that the strategy does not take.
var ErrDeclined = errors.New("does not take this task")

var errNoStrategy = errors.New("no strategy given: package auto has the default one")

// Solve searches p for a hypothesis of least score. The strategy sees
// p.Simplified; the result speaks of p, and is re-scored on it.
//
// If ctx ends first, the result is the best hypothesis so far and the error is nil.
func Solve(ctx context.Context, p *Problem, opts Options) (*Result, error) {
	return solve(ctx, p, opts, time.Now(), p.Coverage)
}

// auditor scores a hypothesis with code that no search uses.
type auditor func(context.Context, Hypothesis) (*Coverage, error)

func solve(ctx context.Context, p *Problem, opts Options, began time.Time, audit auditor) (*Result, error) {
	if opts.Strategy == nil {
		return nil, errNoStrategy
	}
	if err := p.admits(opts.Start); err != nil {
		return nil, fmt.Errorf("starting hypothesis: %w", err)
	}
	run := newRun(opts)
	run.Credit(opts.Strategy)
	simple, err := p.simplified(ctx, run.Threads)
	if err == nil {
		err = search(ctx, simple, opts, run, began)
	}
	if err != nil && !stopped(ctx, err) {
		return nil, err
	}
	result, err := conclude(context.WithoutCancel(ctx), p, simple, run, audit)
	if err != nil {
		return nil, fmt.Errorf("strategy %s: %w", opts.Strategy.Name(), err)
	}
	result.Elapsed = time.Since(began)
	return result, nil
}

// stopped reports whether err only says that ctx has ended.
func stopped(ctx context.Context, err error) bool {
	return ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx)))
}

func search(ctx context.Context, p *Problem, opts Options, run *Run, began time.Time) error {
	if err := opts.Strategy.Accepts(p); err != nil {
		return fmt.Errorf("strategy %s %w: %w", opts.Strategy.Name(), ErrDeclined, err)
	}
	if opts.OnProgress != nil {
		run.onChange = func(best Hypothesis, score, bound int64) {
			progress := Progress{Score: Infinite, LowerBound: min(bound, score), Elapsed: time.Since(began)}
			if best != nil && p.admits(best) == nil {
				progress.Score, progress.Rules = score, p.Rules(best)
			}
			opts.OnProgress(progress)
		}
	}
	if p.contradiction() != nil {
		run.Prove(Infinite)
		return nil
	}
	starts := []Hypothesis{{}}
	if start := p.surviving(opts.Start); len(start) > 0 {
		starts = append(starts, start)
	}
	checker := p.NewChecker()
	for _, h := range starts {
		score, err := checker.Score(ctx, h)
		if err != nil {
			return err
		}
		run.Offer(h, score)
	}
	err := opts.Strategy.Search(ctx, p, run)
	if errors.Is(err, ErrOutOfWork) {
		return nil
	}
	return err
}

// conclude turns a finished run on the simplified problem into a result,
// trusting none of the run's claims that can be checked.
func conclude(ctx context.Context, p, simple *Problem, run *Run, audit auditor) (*Result, error) {
	result := &Result{Status: Unknown, Score: Infinite, LowerBound: run.LowerBound(), Strategy: run.credited}
	best, found := run.Best()
	if !found {
		if run.Closed() {
			result.Status, result.LowerBound = Unsatisfiable, Infinite
		}
		return result, nil
	}
	if err := simple.admits(best); err != nil {
		return nil, fmt.Errorf("its hypothesis is outside the space: %w", err)
	}
	result.Hypothesis = simple.Original(best).Sorted()
	coverage, err := audit(ctx, result.Hypothesis)
	if err != nil {
		return nil, err
	}
	switch claimed := run.Target(); {
	case coverage.Score() == Infinite:
		return nil, fmt.Errorf("it claimed score %d for a hypothesis that fails a hard ordering", claimed)
	case coverage.Score() != claimed:
		return nil, fmt.Errorf("it claimed score %d for a hypothesis that scores %d", claimed, coverage.Score())
	case result.LowerBound > claimed:
		return nil, fmt.Errorf("it claimed a lower bound of %d, but found score %d", result.LowerBound, claimed)
	}
	result.Status = Feasible
	if run.Closed() {
		result.Status = Optimal
	}
	result.Rules = p.Rules(result.Hypothesis)
	result.Score, result.Length, result.Penalty = coverage.Score(), coverage.Length, coverage.Penalty
	result.Uncovered = coverage.Uncovered
	return result, nil
}
