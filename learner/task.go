package learner

import (
	"context"
	"os"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/space"
)

// Task is a learning task: its statements, and the settings that ILASP takes
// from the command line. Parse one, or fill in the statements as Go values.
type Task struct {
	syntax.Task

	MultiWC     bool // allow several learned rules on a level
	MaxLength   int  // the most literals in a generated rule; 0 means 3
	StrictTypes bool // add type(V) to a generated rule for each variable V
}

// Parse reads a task from text. The name appears in error messages.
func Parse(name, text string) (*Task, error) {
	return newTask(syntax.ParseTask(context.Background(), name, text))
}

// ReadFiles reads several files as one task. The path "-" is standard input.
func ReadFiles(ctx context.Context, paths ...string) (*Task, error) {
	return newTask(syntax.ReadTask(ctx, os.Stdin, paths...))
}

func newTask(statements *syntax.Task, err error) (*Task, error) {
	if err != nil {
		return nil, err
	}
	return &Task{Task: *statements}, nil
}

// Space returns the candidates that a hypothesis may use.
func (t *Task) Space(ctx context.Context) (*space.Space, error) {
	return space.Generate(ctx, &t.Task, space.Options{MaxLength: t.MaxLength, StrictTypes: t.StrictTypes})
}
