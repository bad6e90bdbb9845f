package learner

import (
	"context"
	"errors"
	"slices"

	"github.com/loas/loas/learner/space"
)

func (d *Diagnosis) fillForWeaks(ctx context.Context, task *Task, opts Options) error {
	compiled, err := task.compile(ctx, opts.threads())
	if err != nil {
		return err
	}
	d.EmptySpace = compiled.space.WhyEmpty
	p := compiled.problem
	hard := slices.DeleteFunc(slices.Clone(p.Orderings), func(o Ordering) bool { return !o.Hard() })
	for _, o := range hard {
		if o.Accept == 0 {
			d.Impossible = append(d.Impossible, o.ID)
		}
	}
	if len(d.Impossible) > 0 {
		return nil
	}
	cycle, err := p.contradiction(ctx)
	if err != nil {
		return err
	}
	if cycle != nil {
		for _, o := range cycle {
			d.Conflict = append(d.Conflict, p.Orderings[o].ID)
		}
		return nil // no setting helps
	}
	probe := newProber(ctx, opts)
	probe.allow(p)
	all := p.with(hard)
	places, err := findConflict(&hardOrderings{probe: probe, problem: all, checker: all.NewChecker()})
	conflict := pick(hard, places)
	for _, o := range conflict {
		d.Conflict = append(d.Conflict, o.ID)
	}
	switch {
	case errors.Is(err, ErrOutOfWork) && opts.ScoreBelow != 0:
		return nil // the limit may be the cause
	case errors.Is(err, ErrOutOfWork):
		return d.findRemedies(probe, task, p, hard, nil)
	case err != nil:
		return err
	case places == nil:
		d.ScoreLimit = opts.ScoreBelow != 0
		return nil
	}
	if d.EmptySpace != "" {
		return nil
	}
	return d.findRemedies(probe, task, p, hard, conflict)
}

// extraLevels is how far above #maxp a diagnosis looks.
const extraLevels = 8

// remedyWork bounds each attempt at a remedy to a fraction of a second, since
// disproving one can be far harder than the task was.
const remedyWork = 200_000_000

func (d *Diagnosis) findRemedies(probe *prober, task *Task, p *Problem, hard, conflict []Ordering) error {
	probe.allow(p)
	probe.opts.Work = remedyWork
	helps := func(q *Problem) (bool, error) {
		for _, orderings := range [][]Ordering{conflict, hard} { // the first is quick to refute
			if result, err := probe.anySolution(q.with(orderings)); err != nil || !result.Found() {
				return false, err
			}
		}
		return true, nil
	}
	if !p.MultiWC {
		lifted := *task
		lifted.MultiWC = true
		q, err := lifted.Problem(probe.ctx) // anew, for it may have more weights
		if err != nil {
			return probe.ctx.Err() // past a limit, which is no remedy
		}
		ok, err := helps(q)
		if err != nil {
			return err
		}
		d.MultiWC = ok
	}
	if len(task.Modes) == 0 {
		return nil
	}
	// A solution stays one under a higher #maxp, so look from the top for the least.
	base := space.MaxP(&task.Task)
	for extra := extraLevels; extra > 0; extra /= 2 {
		raised := *task
		raised.MaxP = new(base + extra)
		compiled, err := raised.compile(probe.ctx, probe.opts.threads())
		if err != nil {
			return probe.ctx.Err() // past a limit, which is no remedy
		}
		if ok, err := helps(compiled.problem); !ok {
			return err
		}
		d.MaxP = base + extra
	}
	return nil
}

// hardOrderings are the demands of a problem that has no others.
type hardOrderings struct {
	probe   *prober
	problem *Problem
	checker *Checker
	latest  Hypothesis
}

func (h *hardOrderings) solve(subset []int) (Status, error) {
	result, err := h.probe.anySolution(h.problem.with(pick(h.problem.Orderings, subset)))
	if err != nil {
		return Unknown, err
	}
	h.latest = result.Hypothesis
	return result.Status, nil
}

func (h *hardOrderings) firstFailed() (int, bool, error) {
	for i := range h.problem.Orderings {
		verdict, err := h.checker.Check(h.probe.ctx, h.latest, i)
		if err != nil || !verdict.Covered {
			return i, true, err
		}
	}
	return 0, false, nil
}

func (h *hardOrderings) whyUndecided() error { return h.probe.whyUndecided() }
