package cli

import (
	"errors"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/experiments/compare"
)

func compareCommand(known strategies) *cli.Command {
	return &cli.Command{
		Name:      "compare",
		Usage:     "time the strategies, ILASP and clingo on the same tasks",
		ArgsUsage: "TASK.las|FOLDER...",
		Description: `Runs each solver as a whole process, scores its theory, and flags claims that conflict.
An index.tsv beside a task gives its flags. Without --ilasp, NAME.out beside NAME.las
stands in for ILASP, with its time from another machine. Ctrl-C keeps the finished rows.

A task is solved if it is proven within the limit. PAR-2 is the mean time, with twice the
limit for each task that is not. Markdown and LaTeX give a table of tasks by solvers.

Examples:
   loas compare --strategy auto,maxsat --clingo clingo --out results tasks/
   loas compare --ilasp "ILASP --version=4" --ilasp "ILASP --version=2i" --format latex tasks/`,
		Flags: append([]cli.Flag{
			&cli.StringSliceFlag{
				Name:        "strategy",
				DefaultText: allStrategies,
				Usage:       "run the strategies `NAMES`, separated by commas: " + known.String(),
			},
			listFlag("ilasp", "also run the ILASP at `PATH`, or \"PATH FLAGS\"; each use makes a row"),
			listFlag("ilasp-flags", "give each ILASP these `FLAGS`; each use makes a row, and \"\" one with none"),
			inputFlag("clingo", "also run the clingo at `PATH` on the exported problem"),
			listFlag("clingo-flags", "give clingo these `FLAGS`; each use makes a row, and \"\" one with none"),
			numberFlag("repeat", 3, "take the median of `N` runs", "repeats"),
			&cli.DurationFlag{
				Name:   "time-limit",
				Value:  10 * time.Second,
				Usage:  "end each run after this `TIME`; 0 means never",
				Action: checkTimeLimit,
			},
			textFlag("out", "write the tables, the plots and report.html into `FOLDER`"),
			formatFlag("csv", "markdown", "latex"),
			threadsFlag(), seedFlag(),
		}, taskFlags()...),
		Action: known.action(runCompare),
	}
}

func runCompare(c *cli.Context, known strategies) error {
	switch {
	case c.NArg() == 0:
		return seeHelp(c, "no task given")
	case c.Int("repeat") < 1:
		return errors.New("--repeat must be at least 1")
	}
	solvers, err := comparedSolvers(c, known)
	if err != nil {
		return err
	}
	folder := c.String("out")
	results, err := compare.Run(c.Context, compare.Config{
		Solvers: solvers,
		Limit:   c.Duration("time-limit"),
		Repeats: c.Int("repeat"),
		Flags:   givenTaskFlags(c),
		OnPlan: func(plan compare.Plan) error {
			if folder == "" {
				return guard(c, plan.Inputs)
			}
			return makeFolder(c, plan.Inputs, plan.Files(folder))
		},
		OnRow: func(results *compare.Results) error {
			note(c, results.Rows[len(results.Rows)-1].String())
			if folder == "" {
				return nil
			}
			return results.SaveTables(c.Context, folder)
		},
	}, c.Args().Slice()...)
	if results == nil {
		return err
	}
	if err == nil && len(results.Rows) == 0 {
		return errNoAnswer
	}
	if err == nil && folder != "" {
		err = errors.Join(results.SaveTables(c.Context, folder), results.SavePlots(c.Context, folder))
	}
	return errors.Join(err, printComparisonResults(c, results))
}

func printComparisonResults(c *cli.Context, results *compare.Results) error {
	switch c.String("format") {
	case "markdown":
		return results.WriteMarkdown(c.App.Writer)
	case "latex":
		return results.WriteLaTeX(c.App.Writer)
	case "csv":
		noteAll(c, results.Warnings()) // the formats for people include them
		return results.WriteCSV(c.App.Writer)
	case "json":
		noteAll(c, results.Warnings())
		return results.WriteJSON(c.App.Writer)
	}
	return results.WriteText(c.App.Writer)
}
