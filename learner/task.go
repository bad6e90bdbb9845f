package learner

import (
	"context"
	"io"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/space"
)

// Task is a learning task: its statements, and the settings that ILASP takes
// from the command line. Parse one, or fill in the statements as Go values.
type Task struct {
	syntax.Task

	// Version is the algorithm of ILASP whose meaning the task has: "2", "2i", "3" or "4". The first two
	// imply MultiWC, and make MaxPenalty a limit on the score. With none, the task means what it does
	// under "4", but its space keeps the useful rules that ILASP drops.
	Version string

	MultiWC     bool // allow several learned rules on a level
	MaxLength   int  // the most literals in a generated weak constraint; 0 means 3
	StrictTypes bool // add type(V) to a generated rule for each variable V

	MaxBodyLength *int // -ml: the most literals in the body of any other generated rule; nil means 3
	MaxRuleLength int  // the most literals in such a rule, with its head; 0 means 5
	NoConstraints bool // generate no hard constraints
	NoAggregates  bool // generate no choice rules
}

// LearnsRules reports whether a hypothesis may hold anything but weak constraints.
func (t *Task) LearnsRules() bool { return space.LearnsRules(&t.Task, t.spaceOptions()) }

// Parse reads a task from text. The name appears in error messages.
func Parse(name, text string) (*Task, error) {
	return newTask(syntax.ParseTask(context.Background(), name, text))
}

// ReadFiles reads several files as one task.
func ReadFiles(ctx context.Context, paths ...string) (*Task, error) {
	return ReadTask(ctx, nil, nil, paths...)
}

// ReadTask is ReadFiles for a command line: it applies ILASP's flags, as
// SetFlags does, and unless stdin is nil it reads that for the path "-".
func ReadTask(ctx context.Context, stdin io.Reader, flags []string, paths ...string) (*Task, error) {
	task, err := newTask(syntax.ReadTask(ctx, stdin, paths...))
	if err != nil {
		return nil, err
	}
	return task, task.SetFlags(flags...)
}

func newTask(statements *syntax.Task, err error) (*Task, error) {
	if err != nil {
		return nil, err
	}
	return &Task{Task: *statements}, nil
}

// Space returns the weak constraints that a hypothesis may use.
func (t *Task) Space(ctx context.Context) (*space.Space, error) { return t.space(ctx, false) }

func (t *Task) space(ctx context.Context, onePerLevel bool) (*space.Space, error) {
	if err := t.checkVersion(); err != nil {
		return nil, err
	}
	opts := t.spaceOptions()
	opts.OnePerLevel = onePerLevel
	return space.Generate(ctx, &t.Task, opts)
}

// RuleSpace returns the candidates that are not weak constraints.
func (t *Task) RuleSpace(ctx context.Context) (*space.Rules, error) {
	if err := t.checkVersion(); err != nil {
		return nil, err
	}
	return space.NewRules(ctx, &t.Task, t.spaceOptions())
}

// Declarations returns the mode bias, to hold written rules against.
func (t *Task) Declarations(ctx context.Context) (*space.Declarations, error) {
	return space.NewDeclarations(ctx, &t.Task, t.spaceOptions())
}

func (t *Task) spaceOptions() space.Options {
	return space.Options{
		MaxLength:     t.MaxLength,
		StrictTypes:   t.StrictTypes,
		MaxBodyLength: t.MaxBodyLength,
		MaxRuleLength: t.MaxRuleLength,
		NoConstraints: t.NoConstraints,
		NoAggregates:  t.NoAggregates,
		AsILASP:       t.Version != "",
	}
}
