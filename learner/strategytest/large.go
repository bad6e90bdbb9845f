package strategytest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/loas/loas/learner"
)

// These checks use tasks beyond the reach of exhaustive search.

// auditThreads compares thread counts on ever larger tasks, since a search may
// stay on one thread for small ones. It goes on while the strategy is quick.
func (a auditor) auditThreads(ctx context.Context, multiWC bool) error {
	const quick = 100 * time.Millisecond
	for scale := 1; scale <= 16; scale *= 2 {
		g := newGenerator(a.Seed, uint64(scale))
		g.shape = shape{
			features: maxFeatures, examples: 100, orderings: 60 * scale, candidates: 40 * scale,
			levels: maxLevels - 1, noise: 0.3, multiWC: multiWC,
		}
		t := g.task()
		problem := t.fromValues()
		opts := t.options(a.strategy)
		if a.Heuristic {
			opts.Work = heuristicWork << scale
		}
		var results []*learner.Result
		for _, opts.Threads = range []int{1, 4} {
			limited, cancel := context.WithTimeout(ctx, quick*time.Duration(opts.Threads))
			result, err := searchOf(problem).guarded(limited, opts, a.Patience)
			stopped := limited.Err() != nil
			cancel()
			switch {
			case errors.Is(err, learner.ErrDeclined), err == nil && stopped:
				return ctx.Err()
			case err != nil:
				return &Failure{fmt.Sprintf("on a large task and %d threads: %v", opts.Threads, err), t.String()}
			}
			results = append(results, result)
		}
		if one, four := results[0], results[1]; !slices.Equal(one.Hypothesis, four.Hypothesis) {
			return &Failure{fmt.Sprintf("it does not repeat on a large task: it gave %v on one thread, then %v on 4",
				one.Hypothesis, four.Hypothesis), t.String()}
		}
	}
	return nil
}

// interrupter cancels a search soon after it has begun.
type interrupter struct {
	learner.Strategy
	cancel context.CancelFunc
}

func (i interrupter) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	const headStart = 30 * time.Millisecond
	defer time.AfterFunc(headStart, i.cancel).Stop()
	return i.Strategy.Search(ctx, p, run)
}

// auditCancellation interrupts the strategy on tasks of pure noise, which are
// too large to finish.
func (a auditor) auditCancellation(ctx context.Context) error {
	large := shape{features: maxFeatures, examples: 200, orderings: 3000, candidates: 600, levels: maxLevels, noise: 1}
	multi, many := large, large
	multi.multiWC = true
	many.choices = 4
	many.examples = 40
	many.orderings = 200
	many.candidates = 100
	for _, shape := range []shape{large, multi, many} {
		g := newGenerator(a.Seed, 0)
		g.shape = shape
		t := g.task()
		ctx, cancel := context.WithCancel(ctx)
		opts := t.options(interrupter{a.strategy, cancel})
		opts.Threads = 2
		_, err := searchOf(t.fromValues()).guarded(ctx, opts, a.Patience)
		cancel()
		if err != nil && !errors.Is(err, learner.ErrDeclined) {
			return &Failure{Fault: fmt.Sprintf(
				"when cancelled on a large task (%d orderings, MultiWC %t, choice rules %t): %v",
				shape.orderings, shape.multiWC, shape.choices > 0, err)}
		}
	}
	return nil
}
