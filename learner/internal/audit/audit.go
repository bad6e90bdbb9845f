// Package audit scores a theory from the definition, to catch a fault anywhere
// between the answer sets of the examples and the printed result.
//
// It grounds the theory, as ordinary weak constraints, on the program of each
// example, and compares the costs of answer sets. So it relies on the grounder and
// the answer-set solver, and not on the cost matrix, presolve or the checker.
package audit

import (
	"context"
	"errors"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/internal/examples"
)

// Report says which statements of a task hold.
type Report struct {
	Examples  []bool
	Orderings []bool
}

// Theory tests some weak constraints on a task. Their tuples merge with each other
// and with the background's, as they do in clingo.
func Theory(ctx context.Context, task *examples.Task, theory []syntax.Weak, threads int) (*Report, error) {
	costed, err := costExamples(ctx, task, theory, threads)
	if err != nil {
		return nil, err
	}
	report := &Report{Examples: make([]bool, len(task.Examples))}
	for i, e := range task.Examples {
		report.Examples[i] = task.Solved[i].Satisfiable != e.Negative
	}
	orderings := make([]Ordering, len(task.Orderings))
	for i, o := range task.Orderings {
		orderings[i] = Ordering{
			First:    costed[task.Solved[o.Examples[0]].Number],
			Second:   costed[task.Solved[o.Examples[1]].Number],
			Less:     o.Relation.Holds(-1),
			Equal:    o.Relation.Holds(0),
			Greater:  o.Relation.Holds(1),
			Cautious: o.Cautious,
		}
	}
	report.Orderings, err = Orderings(ctx, orderings, threads)
	return report, err
}

// contextWork is a rough count of operations for grounding a theory in one context.
const contextWork = 1000

// costExamples returns the distinct examples with their costs, or nil for those
// that have no answer set or are in no ordering.
func costExamples(ctx context.Context, task *examples.Task, theory []syntax.Weak, threads int) ([]*Example, error) {
	weaks, err := task.Grounder.WithWeaks(ctx, theory)
	if err != nil {
		return nil, err
	}
	costed := make([]*Example, task.Distinct)
	threads = parallel.Worth(threads, len(task.ByContext)*contextWork)
	finders := make([]Finder, threads)
	err = parallel.For(ctx, threads, len(task.ByContext), func(worker, i int) error {
		c := contextCoster{weaks: weaks, finder: &finders[worker]}
		for _, e := range task.ByContext[i] {
			if !e.Satisfiable || !e.Ordered {
				continue
			}
			example, err := c.cost(ctx, e)
			if err != nil {
				return err
			}
			if example == nil {
				return errLostAnswerSet
			}
			costed[e.Number] = example
		}
		return nil
	})
	return costed, err
}

var errLostAnswerSet = errors.New("an example lost its answer sets when the weak constraints were added")

// contextCoster adds the weak constraints to the examples of one context.
type contextCoster struct {
	weaks   *ground.Weaks
	finder  *Finder
	program *ground.Program // made for the first example with several answer sets
}

func (c *contextCoster) cost(ctx context.Context, e *examples.Example) (*Example, error) {
	if !e.Open() {
		program, err := c.weaks.GroundOn(ctx, e.Instance, e.Model)
		if err != nil {
			return nil, err
		}
		return c.finder.Solve(ctx, &program, nil, nil)
	}
	if c.program == nil {
		program, err := c.weaks.Ground(ctx, e.Instance)
		if err != nil {
			return nil, err
		}
		c.program = &program
	}
	// The search's models go on with atoms that only its own program has.
	hints := e.Hints.All()
	for i, hint := range hints {
		hints[i] = hint[:len(e.Model)]
	}
	if c.program.Atoms == e.Instance.Program.Atoms {
		return newExample(c.program, e.Assumed, e.Samples, hints), nil
	}
	return c.finder.Solve(ctx, c.program, e.Assumed, slices.Concat(hints, e.Samples))
}
