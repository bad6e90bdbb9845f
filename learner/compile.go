package learner

import (
	"context"
	"errors"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner/internal/compile"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/learner/internal/examples"
	"github.com/loas/loas/learner/internal/resolve"
	"github.com/loas/loas/learner/internal/theory"
	"github.com/loas/loas/learner/space"
)

// MaxMatrixBytes limits the table of costs by candidate and example, in which
// candidates that cost the same everywhere count once. A task with 10,000
// examples and 200 features needs a tenth of it.
const MaxMatrixBytes = 2 << 30

// ErrLearnsRules is the error of what works only for tasks that learn nothing but weak constraints.
var ErrLearnsRules = errors.New("the task learns rules, not only weak constraints")

// Problem generates the task's candidates and evaluates them on its examples.
// Of a range of weights, it has only one of each sign if their sizes cannot matter.
// A task that learns rules has a RuleProblem instead, and gives ErrLearnsRules here.
func (t *Task) Problem(ctx context.Context) (*Problem, error) {
	if t.LearnsRules() {
		return nil, ErrLearnsRules
	}
	compiled, err := t.compile(ctx, Options{}.threads())
	if err != nil {
		return nil, err
	}
	return compiled.problem, nil
}

// compiledTask is a problem with what it was made from.
type compiledTask struct {
	space    *space.Space
	examples *examples.Task
	problem  *Problem
}

func (t *Task) compile(ctx context.Context, threads int) (*compiledTask, error) {
	generated, err := t.space(ctx, !t.SharesLevels())
	if err != nil {
		return nil, err
	}
	return t.compileSpace(ctx, generated, threads)
}

func (t *Task) compileSpace(ctx context.Context, generated *space.Space, threads int) (*compiledTask, error) {
	solved, err := t.solveExamples(ctx, threads)
	if err != nil {
		return nil, err
	}
	limits := compile.Options{Threads: threads, MaxMatrixBytes: MaxMatrixBytes}
	numbers, err := cancel.Await(ctx, func() (*compile.Result, error) {
		return compile.Task(ctx, solved, generated.Candidates, limits)
	})
	if err != nil {
		return nil, err
	}
	p := &Problem{
		Examples:   numbers.Examples,
		Candidates: make([]Candidate, len(generated.Candidates)),
		Orderings:  importOrderings(numbers.Orderings),
		MultiWC:    t.SharesLevels(),
		Many:       numbers.Many,
		describe:   printer(generated.Candidates, numbers.Priorities, t.Background.Weaks),
	}
	for i, c := range generated.Candidates {
		p.Candidates[i] = Candidate{Length: int64(c.Length), Costs: numbers.Costs[i], Levels: numbers.Levels[i]}
	}
	for l, priority := range numbers.Priorities {
		p.Levels = append(p.Levels, Level{Priority: priority, Background: numbers.Background[l]})
	}
	return &compiledTask{space: generated, examples: solved, problem: p}, nil
}

func (t *Task) solveExamples(ctx context.Context, threads int) (*examples.Task, error) {
	resolved, err := resolve.IDs(&t.Task)
	if err != nil {
		return nil, err
	}
	// One step of grounding or loading a large program can take longer than a stop may.
	return cancel.Await(ctx, func() (*examples.Task, error) { return examples.Solve(ctx, resolved, threads) })
}

// printer returns the function that gives the text of a sorted hypothesis.
func printer(candidates []space.Candidate, priorities []int, background []syntax.Weak) func(Hypothesis) []string {
	return func(h Hypothesis) []string {
		rules := make([]syntax.Weak, len(h))
		for i, r := range h {
			rules[i] = candidates[r.Candidate].At(priorities[r.Level])
		}
		return theory.Print(rules, background)
	}
}

func importOrderings(from []costmodel.Ordering) []Ordering {
	orderings := make([]Ordering, len(from))
	for i, o := range from {
		orderings[i] = Ordering(o)
	}
	return orderings
}

func exportOrderings(from []Ordering) []costmodel.Ordering {
	orderings := make([]costmodel.Ordering, len(from))
	for i, o := range from {
		orderings[i] = costmodel.Ordering(o)
	}
	return orderings
}
