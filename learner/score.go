package learner

import (
	"context"
	"io"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/internal/audit"
	"github.com/loas/loas/learner/internal/examples"
	"github.com/loas/loas/learner/internal/resolve"
	"github.com/loas/loas/learner/internal/theory"
)

// Score returns how a theory, the text of some rules and weak constraints, fares on a
// task. It need not be in the task's space. As while learning, the tuples of
// different rules never merge. A rule's length is that of the explicit
// candidate that it matches, or else the one that it has when it is generated.
func Score(ctx context.Context, task *Task, text string) (*Coverage, error) {
	program, err := syntax.ParseProgram(ctx, "theory", text)
	if err != nil {
		return nil, err
	}
	return ScoreProgram(ctx, task, "theory", program)
}

// ScoreFile is Score for a theory in a file. Unless stdin is nil, it reads that for the path "-".
func ScoreFile(ctx context.Context, task *Task, stdin io.Reader, path string) (*Coverage, error) {
	program, err := syntax.ReadProgram(ctx, stdin, path)
	if err != nil {
		return nil, err
	}
	return ScoreProgram(ctx, task, path, program)
}

// ScoreProgram is Score for a theory that is already parsed. The name appears in messages.
func ScoreProgram(ctx context.Context, task *Task, name string, program syntax.Program) (*Coverage, error) {
	if err := theory.Check(name, program); err != nil {
		return nil, err
	}
	threads := Options{}.threads()
	solved, err := task.withRules(program).solveExamples(ctx, threads)
	if err != nil {
		return nil, err
	}
	coverage, err := auditTheory(ctx, solved, theory.KeptApart(program.Weaks), threads)
	if err != nil {
		return nil, err
	}
	coverage.Length = theory.TotalLength(program, &task.Task, task.StrictTypes)
	return coverage, nil
}

// auditTheory fills in all of a Coverage but its Length.
func auditTheory(ctx context.Context, task *examples.Task, rules []syntax.Weak, threads int) (*Coverage, error) {
	report, err := audit.Theory(ctx, task, rules, threads)
	if err != nil {
		return nil, err
	}
	coverage := &Coverage{Orderings: len(task.Orderings), Examples: len(task.Examples)}
	for i, e := range task.Examples {
		if report.Examples[i] {
			coverage.CoveredExamples++
		} else {
			coverage.addUncovered(resolve.ExampleName(e), int64(e.Penalty))
		}
	}
	for i, o := range task.Orderings {
		if report.Orderings[i] {
			coverage.Covered++
		} else {
			coverage.addUncovered(o.Name(), int64(o.Penalty))
		}
	}
	return coverage, nil
}
