package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/learner"
)

func switchFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, Aliases: aliases, DisableDefaultText: true}
}

func textFlag(name, usage string) cli.Flag { return &cli.StringFlag{Name: name, Usage: usage} }

// listFlag may be given several times.
func listFlag(name, usage string) cli.Flag { return &cli.StringSliceFlag{Name: name, Usage: usage} }

func numberFlag(name string, value int, usage string, aliases ...string) cli.Flag {
	return &cli.IntFlag{Name: name, Aliases: aliases, Base: 10, Value: value, Usage: usage}
}

// countFlag is a number within limits, for something that is off without it.
func countFlag(name, usage string, least, most int) cli.Flag {
	check := func(_ *cli.Context, count int) error {
		if count < least || count > most {
			return fmt.Errorf("--%s %d is outside %d..%d", name, count, least, most)
		}
		return nil
	}
	return &cli.IntFlag{Name: name, Base: 10, DefaultText: "off", Usage: usage, Action: check}
}

// formatFlag offers text, JSON and any other formats of a command.
func formatFlag(others ...string) cli.Flag {
	formats := append([]string{"text"}, others...)
	choices := strings.Join(formats, ", ") + " or json"
	return &cli.StringFlag{
		Name:  "format",
		Value: "text",
		Usage: "print " + strings.Replace(choices, "text", "`text`", 1),
		Action: func(_ *cli.Context, format string) error {
			if format != "json" && !slices.Contains(formats, format) {
				return fmt.Errorf("--format is %s, not %q", choices, format)
			}
			return nil
		},
	}
}

func wantsCSV(c *cli.Context) bool { return c.String("format") == "csv" }

func wantsJSON(c *cli.Context) bool { return c.String("format") == "json" }

// runLimitFlag is a --time-limit for the whole run, unlike that of compare.
type runLimitFlag struct{ *cli.DurationFlag }

func timeLimitFlag() cli.Flag {
	return runLimitFlag{&cli.DurationFlag{
		Name:        "time-limit",
		DefaultText: "none",
		Usage:       "stop after this `TIME`, such as 10s, with the best answer so far",
		Action:      checkTimeLimit,
	}}
}

func checkTimeLimit(_ *cli.Context, limit time.Duration) error {
	if limit < 0 {
		return fmt.Errorf("--time-limit %v is negative", limit)
	}
	return nil
}

// timeLimit is 0 for a run that has none.
func timeLimit(c *cli.Context) time.Duration {
	if flag, ok := findFlag(c.Command, "time-limit").(runLimitFlag); ok {
		return flag.Get(c)
	}
	return 0
}

// maxThreads is above any machine's cores; each thread has its own memory.
const maxThreads = 1024

func threadsFlag() cli.Flag {
	return &cli.IntFlag{
		Name:        "threads",
		Base:        10,
		DefaultText: "all cores",
		Usage:       "use at most `N` threads; the answer does not depend on it",
		Action: func(_ *cli.Context, threads int) error {
			if threads < 0 || threads > maxThreads {
				return fmt.Errorf("--threads %d is outside 0..%d", threads, maxThreads)
			}
			return nil
		},
	}
}

const defaultSeed = 1

func seedFlag() cli.Flag {
	return &cli.Uint64Flag{Name: "seed", Base: 10, Value: defaultSeed, Usage: "seed `N` for every random choice"}
}

// searchFlags are shared by the commands that learn a theory.
func searchFlags(known strategies) []cli.Flag {
	return []cli.Flag{known.flag(), timeLimitFlag(), threadsFlag(), seedFlag(), formatFlag()}
}

// searchOptions reads searchFlags, but for the time limit.
func searchOptions(c *cli.Context, known strategies) (learner.Options, error) {
	strategy, err := known.byName(c.String("strategy"))
	return learner.Options{Strategy: strategy, Threads: c.Int("threads"), Seed: c.Uint64("seed")}, err
}

// splitList splits the values of a flag at commas and spaces.
func splitList(values ...string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(values, ","), ",", " "))
}
