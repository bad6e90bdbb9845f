package strategytest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/generate"
	"github.com/loas/loas/learner/rules"
)

// These checks use tasks beyond the reach of exhaustive search.

// auditThreads compares thread counts on ever larger tasks, since a search may
// stay on one thread for small ones. It goes on while the strategy is quick.
func (a auditor) auditThreads(ctx context.Context, multiWC bool) error {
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
		finished, err := a.compareThreads(ctx, searchOf(problem), opts)
		if err != nil {
			return &Failure{err.Error(), t.String()}
		}
		if !finished {
			break
		}
	}
	return ctx.Err()
}

// compareThreads runs a search on one thread and on four, unless it is slow or declines the task.
func (a auditor) compareThreads(ctx context.Context, s search, opts learner.Options) (finished bool, _ error) {
	const quick = 100 * time.Millisecond
	var theories []string
	for _, opts.Threads = range []int{1, 4} {
		limited, cancel := context.WithTimeout(ctx, quick*time.Duration(opts.Threads))
		result, err := s.guarded(limited, opts, a.Patience)
		stopped := limited.Err() != nil
		cancel()
		switch {
		case errors.Is(err, learner.ErrDeclined), err == nil && stopped:
			return false, nil
		case err != nil:
			return false, fmt.Errorf("on a large task and %d threads: %w", opts.Threads, err)
		}
		theories = append(theories, theoryOf(result))
	}
	if theories[0] != theories[1] {
		return false, fmt.Errorf("it does not repeat on a large task: it gave %s on one thread, then %s on 4",
			theories[0], theories[1])
	}
	return true, nil
}

// auditFamilies compares thread counts on a task of each family that learns rules.
// Then it interrupts the strategy on large ones with noise.
func (a auditor) auditFamilies(ctx context.Context) error {
	const usualSize, largeSize = 40, 1000
	for _, family := range generate.RuleFamilies() {
		generated := family.Task(usualSize, a.Seed)
		task, err := generated.Parse()
		if err != nil {
			return err
		}
		opts := learner.Options{Strategy: a.strategy}
		if a.Heuristic {
			opts.Work = a.heuristicWork
		}
		if _, err := a.compareThreads(ctx, learning(task), opts); err != nil {
			return &Failure{err.Error(), "% flags: " + strings.Join(generated.Flags(), " ") + "\n" + generated.Text}
		}
		if family.Name != "screening" && family.Name != "commutes" {
			continue
		}
		task, err = family.Task(largeSize, a.Seed).Parse()
		if err != nil {
			return err
		}
		if err := a.interrupt(ctx, learning(task)); err != nil {
			return &Failure{Fault: fmt.Sprintf("when cancelled on a large task of the family %s: %v", family.Name, err)}
		}
	}
	return ctx.Err()
}

// interrupter cancels a search soon after it has begun.
type interrupter struct {
	learner.Strategy
	cancel context.CancelFunc
}

const headStart = 30 * time.Millisecond

func (i interrupter) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	defer time.AfterFunc(headStart, i.cancel).Stop()
	return i.Strategy.Search(ctx, p, run)
}

// SearchRules may be called again and again, so the timer runs on after it.
func (i interrupter) SearchRules(ctx context.Context, p *rules.Problem, run *learner.RuleRun) error {
	time.AfterFunc(headStart, i.cancel)
	return i.Strategy.(learner.RuleStrategy).SearchRules(ctx, p, run)
}

func (a auditor) interrupt(ctx context.Context, s search) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	_, err := s.guarded(ctx, learner.Options{Strategy: interrupter{a.strategy, cancel}, Threads: 2}, a.Patience)
	if errors.Is(err, learner.ErrDeclined) {
		return nil
	}
	return err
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
		if err := a.interrupt(ctx, searchOf(g.task().fromValues())); err != nil {
			return &Failure{Fault: fmt.Sprintf(
				"when cancelled on a large task (%d orderings, MultiWC %t, choice rules %t): %v",
				shape.orderings, shape.multiWC, shape.choices > 0, err)}
		}
	}
	return nil
}
