package learner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/loas/loas/internal/cancel"
)

// ErrDeclined is wrapped by the error for a problem that the strategy does not take.
var ErrDeclined = errors.New("does not take this task")

var errNoStrategy = errors.New("no strategy given: package auto has the default one")

// Solve searches p for a hypothesis of least score. The strategy sees
// p.Simplified; the result speaks of p, and is re-scored on it.
//
// If ctx ends first, the error is nil, and the result is the best hypothesis
// that could be re-scored in time. That takes at most 0.3 s more.
func Solve(ctx context.Context, p *Problem, opts Options) (*Result, error) {
	return solve(ctx, p, opts, time.Now(), p.coverage)
}

// auditor scores a hypothesis with code that no search uses.
type auditor func(ctx context.Context, h Hypothesis, threads int) (*Coverage, error)

// searchFunc is a strategy at work on one problem.
type searchFunc func(context.Context, *Run) error

// job is a search with the means to print and to audit what it offers.
type job struct {
	search searchFunc
	admits func(Hypothesis) error
	print  func(Hypothesis) []string
	audit  auditor
	trim   func(h Hypothesis, score int64) Hypothesis // if set, it drops rules that the score does not need
}

func solve(ctx context.Context, p *Problem, opts Options, began time.Time, audit auditor) (*Result, error) {
	if opts.Strategy == nil {
		return nil, errNoStrategy
	}
	if err := p.admits(opts.Start); err != nil {
		return nil, fmt.Errorf("starting hypothesis: %w", err)
	}
	simple, err := p.simplified(ctx, opts.threads())
	if cancel.Only(ctx, err) {
		return stoppedEarly(opts, began), nil
	}
	if err != nil {
		return nil, err
	}
	j := job{
		search: func(ctx context.Context, run *Run) error { return startAndSearch(ctx, simple, opts, run) },
		admits: simple.admits,
		print:  simple.Rules,
		audit: func(ctx context.Context, h Hypothesis, threads int) (*Coverage, error) {
			return audit(ctx, simple.Original(h).Sorted(), threads)
		},
	}
	result, err := j.run(ctx, opts, began)
	if err == nil && result.Found() {
		result.Hypothesis = simple.Original(result.Hypothesis).Sorted()
	}
	return result, err
}

// stoppedEarly is the result of a run whose context ended before the search.
func stoppedEarly(opts Options, began time.Time) *Result {
	return &Result{Status: Unknown, Score: Infinite, Strategy: opts.Strategy.Name(), Elapsed: time.Since(began)}
}

func (j job) run(ctx context.Context, opts Options, began time.Time) (*Result, error) {
	run := newRun(opts)
	run.Credit(opts.Strategy)
	audits := startAudits(ctx, run, func(ctx context.Context, h Hypothesis, claimed int64) (*audited, error) {
		return j.verify(ctx, h, claimed, run.Threads)
	})
	defer audits.close()
	if err := j.watchedSearch(ctx, opts, run, began); err != nil {
		return nil, err
	}
	best, err := audits.finish()
	if err != nil {
		return nil, fmt.Errorf("strategy %s: %w", opts.Strategy.Name(), err)
	}
	result, err := conclude(run, best)
	if err != nil {
		return nil, fmt.Errorf("strategy %s: %w", opts.Strategy.Name(), err)
	}
	if best != nil {
		result.Rules = j.print(best.hypothesis)
	}
	result.Elapsed = time.Since(began)
	if opts.Work > 0 {
		result.workLeft = run.WorkLeft()
	}
	return result, nil
}

// watchedSearch runs the search and reports its progress. Stopping early is no error.
func (j job) watchedSearch(ctx context.Context, opts Options, run *Run, began time.Time) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	run.onChange = func(best Hypothesis, score, bound int64) {
		if opts.firstSolution && best != nil {
			stop()
		}
		if opts.OnProgress == nil {
			return
		}
		progress := Progress{Score: Infinite, LowerBound: min(bound, score), Elapsed: time.Since(began)}
		if best != nil && j.admits(best) == nil {
			progress.Score = score
			progress.Rules = j.print(best)
		}
		opts.OnProgress(progress)
	}
	err := j.search(ctx, run)
	if errors.Is(err, ErrOutOfWork) || cancel.Only(ctx, err) {
		return nil
	}
	return err
}

func declined(s Strategy, reason error) error {
	return fmt.Errorf("strategy %s %w: %w", s.Name(), ErrDeclined, reason)
}

// startAndSearch runs the strategy on a simplified problem.
func startAndSearch(ctx context.Context, p *Problem, opts Options, run *Run) error {
	if err := opts.Strategy.Accepts(p); err != nil {
		return declined(opts.Strategy, err)
	}
	cycle, err := p.contradiction(ctx)
	if err != nil {
		return err
	}
	if cycle != nil {
		run.Prove(Infinite)
		return nil
	}
	starts := []Hypothesis{{}}
	if start := p.surviving(opts.Start); len(start) > 0 {
		starts = append(starts, start)
	}
	checker := p.NewChecker()
	checker.SetMeter(run.NewMeter(ctx))
	for _, h := range starts {
		score, err := checker.Score(ctx, h)
		if err != nil {
			return err
		}
		run.Offer(h, score)
	}
	return opts.Strategy.Search(ctx, p, run)
}

// verify audits a hypothesis against the score claimed for it.
func (j job) verify(ctx context.Context, h Hypothesis, claimed int64, threads int) (*audited, error) {
	if err := j.admits(h); err != nil {
		return nil, fmt.Errorf("its hypothesis is outside the space: %w", err)
	}
	if j.trim != nil {
		h = j.trim(h, claimed)
	}
	coverage, err := j.audit(ctx, h, threads)
	switch {
	case err != nil:
		return nil, fmt.Errorf("re-scoring its hypothesis: %w", err)
	case coverage.Score() == Infinite:
		return nil, fmt.Errorf("it claimed score %d for a hypothesis that fails a hard ordering or example", claimed)
	case coverage.Score() != claimed:
		return nil, fmt.Errorf("it claimed score %d for a hypothesis that scores %d", claimed, coverage.Score())
	}
	return &audited{h, coverage}, nil
}

// conclude turns a finished run, and its best audited hypothesis if any, into a result.
func conclude(run *Run, best *audited) (*Result, error) {
	result := &Result{Status: Unknown, Score: Infinite, LowerBound: run.LowerBound(), Strategy: run.credited}
	offered, claimed := run.incumbent()
	if offered == nil {
		if run.Closed() {
			result.Status = Unsatisfiable
			result.LowerBound = Infinite
		}
		return result, nil
	}
	if result.LowerBound > claimed {
		return nil, fmt.Errorf("it claimed a lower bound of %d, but found score %d", result.LowerBound, claimed)
	}
	if best == nil || best.coverage.Score() != claimed {
		result.Notes = append(result.Notes,
			fmt.Sprintf("the search reported a theory of score %d, but there was no time left to check it", claimed))
	}
	if best == nil {
		return result, nil
	}
	result.Hypothesis = best.hypothesis
	result.Score = best.coverage.Score()
	result.Length = best.coverage.Length
	result.Penalty = best.coverage.Penalty
	result.Uncovered = best.coverage.Uncovered
	result.Status = Feasible
	if result.LowerBound == result.Score {
		result.Status = Optimal
	}
	return result, nil
}
