package learner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner/space"
)

// Diagnosis says why a task has no solution. What could not be established in
// time is left at its zero value.
type Diagnosis struct {
	EmptySpace string   // why the space has no candidate
	Impossible []string // hard examples and orderings that fail whatever is learned
	Conflict   []string // a small set of hard orderings that no hypothesis covers together

	ScoreLimit bool // there are solutions, but none below Options.ScoreBelow
	MultiWC    bool // several rules on a level would give a solution
	MaxP       int  // so would this #maxp
}

// Lines returns the diagnosis as sentences.
func (d *Diagnosis) Lines() []string {
	var lines []string
	add := func(when bool, line string) {
		if when {
			lines = append(lines, line)
		}
	}
	add(d.EmptySpace != "", "the hypothesis space is empty: "+d.EmptySpace)
	add(len(d.Impossible) > 0,
		"no weak constraint can cover these, as a #pos has no answer set or a #neg has one: "+listed(d.Impossible))
	add(len(d.Conflict) == 1, "no hypothesis covers the ordering "+listed(d.Conflict))
	add(len(d.Conflict) > 1, "no hypothesis covers these orderings together: "+listed(d.Conflict))
	add(d.ScoreLimit, "there are solutions, but none with a score below #max_penalty")
	add(d.MultiWC, "--multi-wc would allow a solution")
	add(d.MaxP > 0, fmt.Sprintf("#maxp(%d) would allow a solution", d.MaxP))
	return lines
}

func listed(ids []string) string {
	const most = 20
	if len(ids) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:most], ", "), len(ids)-most)
	}
	return strings.Join(ids, ", ")
}

// Diagnose explains an unsatisfiable result of Learn with the same options. It
// solves several variants of the task; when ctx ends it returns what it has.
func Diagnose(ctx context.Context, task *Task, opts Options) (*Diagnosis, error) {
	d := &Diagnosis{}
	if task.LearnsRules() {
		return d, nil
	}
	if err := d.fill(ctx, task, task.withScoreLimit(opts)); err != nil && !cancel.Only(ctx, err) {
		return nil, err
	}
	return d, nil
}

func (d *Diagnosis) fill(ctx context.Context, task *Task, opts Options) error {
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
	probe := &prober{ctx: ctx, opts: Options{Strategy: opts.Strategy, Threads: opts.Threads, Seed: opts.Seed}}
	probe.allow(p)
	conflict, err := probe.growConflict(p, hard)
	switch {
	case errors.Is(err, ErrOutOfWork) && opts.ScoreBelow != 0:
		return nil // the limit may be the cause
	case errors.Is(err, ErrOutOfWork):
		return d.findRemedies(probe, task, p, hard, nil)
	case err != nil:
		return err
	case conflict == nil:
		d.ScoreLimit = opts.ScoreBelow != 0
		return nil
	}
	conflict, err = probe.shrinkConflict(p, conflict)
	for _, o := range conflict {
		d.Conflict = append(d.Conflict, o.ID)
	}
	if err != nil || d.EmptySpace != "" {
		return err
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

// with returns p with other orderings.
func (p *Problem) with(orderings []Ordering) *Problem {
	q := p.Clone()
	q.Orderings = orderings
	return q
}

// prober asks whether problems have any solution.
type prober struct {
	ctx  context.Context
	opts Options

	limited  bool
	workLeft int64 // for all the questions together, if limited
}

// With several rules on a level, a conflict is seldom small, and each question can be as hard as
// the task. So a diagnosis gets some tens of milliseconds for each step, or more in a large space.
const (
	sumsWork          = 20_000_000
	sumsWorkCandidate = 5000
)

// allow starts a step of the diagnosis of p.
func (b *prober) allow(p *Problem) {
	b.limited = p.MultiWC && p.IsMatrix()
	b.workLeft = max(sumsWork, sumsWorkCandidate*int64(len(p.Candidates)))
}

func (b *prober) outOfWork() bool { return b.limited && b.workLeft == 0 }

func (b *prober) anySolution(p *Problem) (*Result, error) {
	opts := b.opts
	opts.firstSolution = true
	if b.outOfWork() {
		return &Result{Status: Unknown}, nil
	}
	if b.limited {
		opts.Work = b.workLeft
	}
	result, err := Solve(b.ctx, p, opts)
	if err != nil {
		return nil, err
	}
	b.workLeft = result.workLeft
	return result, b.ctx.Err()
}

// growConflict adds an ordering that the latest solution fails until there is
// no solution. It returns nil if one covers them all.
func (b *prober) growConflict(p *Problem, hard []Ordering) ([]Ordering, error) {
	var conflict []Ordering
	checker := p.with(hard).NewChecker()
	for {
		result, err := b.anySolution(p.with(conflict))
		switch {
		case err != nil:
			return nil, err
		case result.Status == Unsatisfiable:
			return conflict, nil
		case !result.Found() && b.outOfWork():
			return nil, ErrOutOfWork
		case !result.Found():
			return nil, fmt.Errorf("strategy %s cannot prove a conflict", result.Strategy)
		}
		failed := -1
		for i := 0; i < len(hard) && failed < 0; i++ {
			verdict, err := checker.Check(b.ctx, result.Hypothesis, i)
			if err != nil {
				return nil, err
			}
			if !verdict.Covered {
				failed = i
			}
		}
		if failed < 0 {
			return nil, nil
		}
		conflict = append(conflict, hard[failed])
	}
}

// shrinkConflict drops each ordering that the conflict can do without. Even
// with an error, what it returns is a conflict.
func (b *prober) shrinkConflict(p *Problem, conflict []Ordering) ([]Ordering, error) {
	for i := len(conflict) - 2; i >= 0; i-- { // the last one added is needed
		without := slices.Delete(slices.Clone(conflict), i, i+1)
		result, err := b.anySolution(p.with(without))
		if err != nil {
			return conflict, err
		}
		if result.Status == Unsatisfiable {
			conflict = without
		}
	}
	return conflict, nil
}
