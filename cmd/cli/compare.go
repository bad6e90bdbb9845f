package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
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

Example:
   loas compare --strategy auto,maxsat --clingo clingo --out results tasks/`,
		Flags: append([]cli.Flag{
			&cli.StringSliceFlag{
				Name:        "strategy",
				DefaultText: allStrategies,
				Usage:       "run the strategies `NAMES`, separated by commas: " + known.String(),
			},
			inputFlag("ilasp", "also run the ILASP at `PATH`"),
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
			formatFlag("csv"),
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
	if !wantsCSV(c) && !wantsJSON(c) {
		return results.WriteText(c.App.Writer) // which has the warnings
	}
	noteAll(c, results.Warnings())
	if wantsCSV(c) {
		return results.WriteCSV(c.App.Writer)
	}
	return results.WriteJSON(c.App.Writer)
}

// passOn spells out those of the named flags that the user gave.
func passOn(c *cli.Context, names ...string) (flags []string) {
	for _, name := range names {
		if c.IsSet(name) {
			flags = append(flags, fmt.Sprintf("--%s=%v", name, c.Value(name)))
		}
	}
	return flags
}

func distinct(all []string) (kept []string) {
	for _, text := range all {
		if !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return kept
}

func comparedSolvers(c *cli.Context, known strategies) ([]compare.Solver, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	names := splitList(c.StringSlice("strategy")...)
	if len(names) == 0 || slices.Equal(names, []string{allStrategies}) {
		names = known.names()
	}
	var solvers []compare.Solver
	for _, name := range distinct(names) {
		if _, err := known.byName(name); err != nil {
			return nil, err
		}
		solvers = append(solvers, compare.Loas{Path: self, Strategy: name, Flags: passOn(c, "threads", "seed")})
	}
	for _, peer := range []string{"clingo", "ilasp"} {
		if _, err := exec.LookPath(c.String(peer)); err != nil && c.IsSet(peer) {
			return nil, fmt.Errorf("--%s: %w", peer, err)
		}
	}
	settings := c.StringSlice("clingo-flags")
	switch {
	case len(settings) > 0 && !c.IsSet("clingo"):
		return nil, errors.New("--clingo-flags needs --clingo PATH")
	case len(settings) == 0 && c.IsSet("clingo"):
		settings = []string{""}
	}
	for _, flags := range distinct(settings) {
		solvers = append(solvers, compare.Clingo{Path: c.String("clingo"), Flags: strings.Fields(flags)})
	}
	if c.IsSet("ilasp") {
		return append(solvers, compare.ILASP{Path: c.String("ilasp")}), nil
	}
	return append(solvers, compare.RecordedILASP{}), nil
}
