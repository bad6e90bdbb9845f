package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/space"
)

// taskFlags change what a task means.
func taskFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "version", Aliases: []string{"v"}, Value: "4",
			Usage: "take the meaning of ILASP's algorithm `N`; 2 and 2i imply --multi-wc and honour #max_penalty"},
		&cli.BoolFlag{Name: "2", Hidden: true},
		&cli.BoolFlag{Name: "2i", Hidden: true},
		&cli.BoolFlag{Name: "3", Hidden: true},
		&cli.BoolFlag{Name: "4", Hidden: true},
		switchFlag("multi-wc", "allow several learned rules on a level"),
		&cli.IntFlag{Name: "max-wc-length", Base: 10, Value: space.DefaultMaxLength, Usage: "generate rules of at most `N` literals"},
		switchFlag("strict-types", "add type(V) to a generated rule for each variable V"),
	}
}

func switchFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, Aliases: aliases, DisableDefaultText: true}
}

// oldAlgorithm reports whether the flags ask for the meaning of ILASP 2 or 2i.
func oldAlgorithm(c *cli.Context) bool {
	return c.Bool("2") || c.Bool("2i") || c.String("version") == "2" || c.String("version") == "2i"
}

// readTask reads the files as one task, and applies taskFlags.
func readTask(ctx context.Context, c *cli.Context, paths ...string) (*learner.Task, error) {
	switch version := c.String("version"); {
	case version != "2" && version != "2i" && version != "3" && version != "4":
		return nil, fmt.Errorf("--version is 2, 2i, 3 or 4, not %q", version)
	case c.Int("max-wc-length") < 1:
		return nil, errors.New("--max-wc-length must be at least 1")
	case len(paths) == 0:
		return nil, fmt.Errorf("name a task file, or - for standard input (see %s --help)", c.Command.HelpName)
	}
	task, err := learner.ReadFiles(ctx, paths...)
	if err != nil {
		return nil, err
	}
	task.MultiWC = c.Bool("multi-wc") || oldAlgorithm(c)
	task.MaxLength, task.StrictTypes = c.Int("max-wc-length"), c.Bool("strict-types")
	for _, n := range task.Notes {
		note(c, n.String())
	}
	return task, nil
}

// searchOptions reads searchFlags, but for the time limit.
func searchOptions(c *cli.Context) (learner.Options, error) {
	strategy, err := auto.ByName(c.String("strategy"))
	return learner.Options{Strategy: strategy, Threads: c.Int("threads"), Seed: c.Uint64("seed")}, err
}
