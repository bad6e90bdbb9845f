package learner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner/space"
)

// Diagnosis says why a task has no solution. What could not be established in
// time is left at its zero value.
type Diagnosis struct {
	EmptySpace string   // why the space has no candidate
	Impossible []string // hard examples and orderings that fail whatever is learned

	// Conflict is a small set of hard orderings that no hypothesis covers together. If the task
	// learns rules, it may hold examples too.
	Conflict []string

	ScoreLimit bool // there are solutions, but none below Options.ScoreBelow
	MultiWC    bool // several rules on a level would give a solution
	MaxP       int  // so would this #maxp

	// Settings are other changes, such as "-ml=4", that would each give a solution to a task that learns rules.
	Settings []string

	learnsRules bool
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
		"no weak constraint can cover these, as a #pos has no answer set or a #neg has one: "+english.List(d.Impossible))
	one, several := "the ordering ", "these orderings together: "
	if d.learnsRules {
		one, several = "", "these together: "
	}
	add(len(d.Conflict) == 1, "no hypothesis covers "+one+english.List(d.Conflict))
	add(len(d.Conflict) > 1, "no hypothesis covers "+several+english.List(d.Conflict))
	add(d.ScoreLimit, "there are solutions, but none with a score below #max_penalty")
	add(d.MultiWC, "--multi-wc would allow a solution")
	add(d.MaxP > 0, fmt.Sprintf("#maxp(%d) would allow a solution", d.MaxP))
	for _, setting := range d.Settings {
		lines = append(lines, setting+" would allow a solution")
	}
	return lines
}

// Diagnose explains an unsatisfiable result of Learn with the same options. It
// solves several variants of the task; when ctx ends it returns what it has.
func Diagnose(ctx context.Context, task *Task, opts Options) (*Diagnosis, error) {
	if opts.Strategy == nil {
		return nil, errNoStrategy
	}
	d := &Diagnosis{learnsRules: task.LearnsRules()}
	fill := d.fill
	if d.learnsRules {
		fill = d.fillForRules
	}
	if err := fill(ctx, task, task.withScoreLimit(opts)); err != nil && !cancel.Only(ctx, err) {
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
	probe := newProber(ctx, opts)
	probe.allow(p)
	all := p.with(hard)
	places, err := findConflict(&hardOrderings{probe: probe, problem: all, checker: all.NewChecker()})
	conflict := picked(hard, places)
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
	case conflict == nil:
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

func newProber(ctx context.Context, opts Options) *prober {
	return &prober{ctx: ctx, opts: Options{Strategy: opts.Strategy, Threads: opts.Threads, Seed: opts.Seed}}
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

// hardOrderings are the demands of a problem that has no others.
type hardOrderings struct {
	probe   *prober
	problem *Problem
	checker *Checker
	latest  Hypothesis
}

func (h *hardOrderings) solve(subset []int) (Status, error) {
	result, err := h.probe.anySolution(h.problem.with(picked(h.problem.Orderings, subset)))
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

func (b *prober) whyUndecided() error {
	if b.outOfWork() {
		return ErrOutOfWork
	}
	return fmt.Errorf("strategy %s cannot prove a conflict", b.opts.Strategy.Name())
}
