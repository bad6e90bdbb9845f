package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/solver"
)

func solveCommand() *cli.Command {
	return &cli.Command{
		Name:      "solve",
		Usage:     "print the answer sets of a program, and their costs",
		ArgsUsage: "PROGRAM.lp...",
		Description: `Reads the files as one ASP program, with clingo's meaning. Costs are listed as
cost@level from the highest level down, and lower is better.

Example:
   loas solve --optimal examples/menu.lp`,
		Flags: []cli.Flag{
			&cli.UintFlag{
				Name:        "models",
				Aliases:     []string{"n"},
				Base:        10,
				DefaultText: "all",
				Usage:       "stop after `N` answer sets",
			},
			switchFlag("optimal", "print only the answer sets of least cost"),
			timeLimitFlag(), formatFlag(),
		},
		Action: solve,
	}
}

type answerSet struct {
	Atoms []string    `json:"atoms"`
	Costs []levelCost `json:"costs"`
}

type levelCost struct {
	Level int   `json:"level"`
	Cost  int64 `json:"cost"`
}

type solveReport struct {
	Version    int         `json:"version"`
	Status     string      `json:"status"`
	Complete   bool        `json:"complete"`
	AnswerSets []answerSet `json:"answer_sets"`

	count uint
}

// maxJSONAtoms limits a JSON report, which unlike text is held in memory.
const maxJSONAtoms = 10_000_000

func solve(c *cli.Context) error {
	if c.NArg() == 0 {
		return errors.New("name a program file, or - for standard input (see loas solve --help)")
	}
	ctx := c.Context
	report := solveReport{Version: 1, Status: "unknown", AnswerSets: []answerSet{}}
	err := report.fill(ctx, c)
	if err != nil && !cancel.Only(ctx, err) {
		return err
	}
	if report.count > 0 {
		report.Status = "satisfiable"
	} else if report.Complete {
		report.Status = "unsatisfiable"
	}
	if !wantsJSON(c) {
		fmt.Fprintln(c.App.Writer, strings.ToUpper(report.Status))
	} else if err := jsonEncoder(c.App.Writer).Encode(report); err != nil {
		return err
	}
	if err != nil && report.count == 0 {
		return errNoAnswer
	}
	if err != nil {
		note(c, "stopped early: there may be more answer sets")
	}
	return nil
}

func (r *solveReport) fill(ctx context.Context, c *cli.Context) error {
	program, err := readProgram(c, c.Args().Slice()...)
	if err != nil {
		return err
	}
	instance, err := ground.Ground(ctx, program)
	if err != nil {
		return err
	}
	models := solver.AnswerSets(ctx, &instance.Program)
	if c.Bool("optimal") {
		models = solver.OptimalAnswerSets(ctx, &instance.Program)
	}
	held := 0
	for model, err := range models {
		if err != nil {
			return err
		}
		r.count++
		set := describeAnswerSet(instance, model)
		if !wantsJSON(c) {
			err = set.print(c.App.Writer, r.count)
		} else if held, r.AnswerSets = held+len(set.Atoms)+1, append(r.AnswerSets, set); held > maxJSONAtoms {
			err = fmt.Errorf("the answer sets hold more than the limit of %d atoms for JSON; use --models or text", maxJSONAtoms)
		}
		if err != nil || r.count == c.Uint("models") {
			return err
		}
	}
	r.Complete = true
	return nil
}

func describeAnswerSet(instance *ground.Instance, model ground.Model) answerSet {
	set := answerSet{Atoms: []string{}, Costs: []levelCost{}}
	for _, atom := range instance.Shown(model) {
		set.Atoms = append(set.Atoms, atom.String())
	}
	for _, level := range instance.Program.Levels {
		set.Costs = append(set.Costs, levelCost{level.Priority, level.Cost.Of(model)})
	}
	return set
}

func (s answerSet) print(w io.Writer, number uint) error {
	text := fmt.Sprintf("Answer: %d\n%s", number, strings.Join(s.Atoms, " "))
	for i, level := range s.Costs {
		if i == 0 {
			text += "\nCost:"
		}
		text += fmt.Sprintf(" %d@%d", level.Cost, level.Level)
	}
	_, err := fmt.Fprintln(w, text)
	return err
}
