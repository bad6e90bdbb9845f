package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/export"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write a task's optimisation problem for a MaxSAT or ASP solver",
		ArgsUsage: "TASK.las...",
		Description: `The optimum of the export is the task's least score, on one level. Comments in
it say which rule each variable or atom stands for. The task may learn only weak constraints.

Example:
   loas export --to asp examples/journeys.las | clingo
   loas export --to wcnf --out journeys.wcnf examples/journeys.las`,
		Flags: append([]cli.Flag{
			textFlag("to", "write this `FORMAT`: wcnf or asp"),
			outputFlag("out", "write to `FILE` instead of standard output"),
			timeLimitFlag(),
		}, taskFlags()...),
		Action: exportTask,
	}
}

func exportTask(c *cli.Context) error {
	var write func(context.Context, io.Writer, *learner.Problem) error
	switch strings.ToLower(c.String("to")) {
	case "wcnf":
		write = export.WCNF
	case "asp":
		write = export.ASP
	default:
		return errors.New("choose a format with --to wcnf or --to asp")
	}
	task, err := readTask(c)
	if err != nil {
		return err
	}
	if task.LearnsRules() {
		return fmt.Errorf("%w, and such a task cannot be exported", learner.ErrLearnsRules)
	}
	if task.MaxPenalty != nil {
		note(c, "#max_penalty is not part of the export")
	}
	if _, err := notedSpace(c.Context, c, task); err != nil {
		return err
	}
	problem, err := cancel.Await(c.Context, func() (*learner.Problem, error) {
		return task.Problem(c.Context)
	})
	if err != nil {
		return err
	}
	fill := func(w io.Writer) error { return write(c.Context, w, problem) }
	if c.String("out") != "" {
		return save(c, "out", fill)
	}
	return fill(c.App.Writer)
}
