package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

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

	// Unproven says that --optimal was stopped, so its answer set is only the best that was found.
	Unproven bool `json:"unproven,omitempty"`

	count uint
	atoms int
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
	if report.Unproven {
		note(c, "stopped early: this is the best answer set so far, and there may be a better one")
	} else if err != nil {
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
	printer := answerPrinter{display: instance.NewDisplay(), levels: instance.Program.Levels}
	emit := r.keep
	if !wantsJSON(c) {
		emit = func(set answerSet) error { return printer.print(c.App.Writer, set, r.count) }
	}
	// An answer set that is in hand at a stop is still worth printing.
	printing, release := cancel.After(ctx, printingGrace)
	defer release()
	wanted := c.Uint("models")
	for model, stop := range models {
		if model == nil {
			return stop
		}
		set, err := printer.describe(printing, model)
		if err != nil {
			return err
		}
		r.count++
		r.Unproven = stop != nil
		if err := cmp.Or(emit(set), stop); err != nil || r.count == wanted {
			return err
		}
	}
	r.Complete = true
	return nil
}

const printingGrace = 150 * time.Millisecond

// keep adds an answer set to a JSON report.
func (r *solveReport) keep(set answerSet) error {
	r.atoms += len(set.Atoms) + 1
	if r.atoms > maxJSONAtoms {
		return fmt.Errorf("the answer sets hold more than the limit of %d atoms for JSON; use --models or text",
			maxJSONAtoms)
	}
	r.AnswerSets = append(r.AnswerSets, answerSet{
		Atoms: append([]string{}, set.Atoms...),
		Costs: append([]levelCost{}, set.Costs...),
	})
	return nil
}

// answerPrinter reuses its memory, since there may be millions of answer sets.
type answerPrinter struct {
	display *ground.Display
	levels  []ground.Level
	set     answerSet
	text    []byte
}

// describe returns what is shown of an answer set, until the next call.
func (p *answerPrinter) describe(ctx context.Context, model ground.Model) (_ answerSet, err error) {
	p.set.Costs = p.set.Costs[:0]
	for _, level := range p.levels {
		p.set.Costs = append(p.set.Costs, levelCost{level.Priority, level.Cost.Of(model)})
	}
	p.set.Atoms, err = p.display.AppendShown(ctx, p.set.Atoms[:0], model)
	return p.set, err
}

func (p *answerPrinter) print(w io.Writer, set answerSet, number uint) error {
	text := append(p.text[:0], "Answer: "...)
	text = strconv.AppendUint(text, uint64(number), 10)
	text = append(text, '\n')
	for i, atom := range set.Atoms {
		if i > 0 {
			text = append(text, ' ')
		}
		text = append(text, atom...)
	}
	for i, level := range set.Costs {
		if i == 0 {
			text = append(text, "\nCost:"...)
		}
		text = fmt.Appendf(text, " %d@%d", level.Cost, level.Level)
	}
	p.text = append(text, '\n')
	_, err := w.Write(p.text)
	return err
}
