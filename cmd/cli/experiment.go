package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/loas/loas/experiments/grid"
	"github.com/loas/loas/experiments/recipes"
	"github.com/loas/loas/experiments/resumes"
)

const experimentFiles = `It writes report.html, summary.csv, a CSV file for each part and the plots.
Finished cells are kept in the folder, so the same command resumes a run that
was interrupted. Delete the folder to start afresh.`

func experimentCommand() *cli.Command {
	return &cli.Command{
		Name:        "experiment",
		Usage:       "repeat a published experiment",
		UsageText:   "loas experiment recipes|resumes [flags]",
		Description: experimentFiles + "\n\nExample:\n  loas experiment resumes --out results",
		Subcommands: []*cli.Command{recipesCommand(), resumesCommand()},
		Action: func(c *cli.Context) error {
			return seeHelp(c, "name an experiment, recipes or resumes")
		},
	}
}

func recipesCommand() *cli.Command {
	return &cli.Command{
		Name:  "recipes",
		Usage: "explain ten users' networks, as Fossemò et al. do (arXiv:2604.06838)",
		Description: experimentFiles + `

The parts are networks, maxp, global, classifier, local, truth, sampling,
chain, start, pca and time.

Example:
  loas experiment recipes --only networks,maxp --users 4,11`,
		Flags: append(experimentFlags("recipes"),
			&cli.StringFlag{
				Name:        "users",
				DefaultText: "all ten",
				Usage:       "run only the users with these `IDS`, separated by commas",
			},
			numberFlag("queries", recipes.DefaultQueries, "explain `N` pairs locally for each user")),
		Action: func(c *cli.Context) error {
			opts := recipes.Options{Seed: c.Uint64("seed"), Queries: c.Int("queries")}
			if opts.Queries == 0 {
				return errors.New("--queries must be at least 1")
			}
			for _, text := range splitList(c.String("users")) {
				id, err := strconv.Atoi(text)
				if err != nil {
					return fmt.Errorf("--users takes numbers, not %q", text)
				}
				opts.Users = append(opts.Users, id)
			}
			// This takes milliseconds, and a run that is stopped needs it to say how far it got.
			experiment, err := recipes.New(context.WithoutCancel(c.Context), opts)
			if err != nil {
				return err
			}
			return runExperiment(c, experiment)
		},
	}
}

func resumesCommand() *cli.Command {
	return &cli.Command{
		Name:  "resumes",
		Usage: "learn the weights behind a ranking of résumés, as Isasa Martín's thesis does",
		Description: experimentFiles + `

The parts are listed, unlisted, metagol and growth.

Example:
  loas experiment resumes --only listed,metagol`,
		Flags:  experimentFlags("resumes"),
		Action: func(c *cli.Context) error { return runExperiment(c, resumes.New(c.Uint64("seed"))) },
	}
}

func experimentFlags(name string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "out", Value: name + "-results", Usage: "write to the folder `DIR`"},
		listFlag("only", "run only these `PARTS`, separated by commas"),
		timeLimitFlag(), threadsFlag(), seedFlag(), formatFlag(),
	}
}

func runExperiment(c *cli.Context, experiment *grid.Experiment) error {
	if c.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q; choose parts with --only", c.Args().First())
	}
	ctx := c.Context
	if err := makeFolder(c, nil, experiment.Files(c.String("out"))); err != nil {
		return err
	}
	progress := cellProgress{c: c, terminal: term.IsTerminal(int(os.Stderr.Fd()))}
	result, err := experiment.Run(ctx, grid.Options{
		Dir:      c.String("out"),
		Only:     splitList(strings.ToLower(strings.Join(c.StringSlice("only"), ","))),
		Threads:  c.Int("threads"),
		Progress: progress.show,
	})
	if progress.terminal && progress.total > 0 {
		fmt.Fprintln(c.App.ErrWriter)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		note(c, fmt.Sprintf("%d of %d cells are saved in %s; run the same command to resume",
			progress.done, progress.total, c.String("out")))
		return ctx.Err()
	case err != nil:
		return err
	case wantsJSON(c):
		return jsonEncoder(c.App.Writer).Encode(result)
	}
	return result.WriteText(c.App.Writer)
}

// cellProgress counts cells on stderr: in place on a terminal, and otherwise a line for each tenth.
type cellProgress struct {
	c           *cli.Context
	terminal    bool
	done, total int
}

func (p *cellProgress) show(done, total int) {
	line := fmt.Sprintf("%d of %d cells done", done, total)
	if p.terminal {
		fmt.Fprint(p.c.App.ErrWriter, "\r", line)
	} else if p.total == 0 || 10*done/total > 10*p.done/total {
		note(p.c, line)
	}
	p.done = done
	p.total = total
}
