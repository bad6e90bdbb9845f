package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
)

func formatFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "format", Value: "text", Usage: "print `text` or json",
		Action: func(_ *cli.Context, format string) error {
			if format != "text" && format != "json" {
				return fmt.Errorf("--format is text or json, not %q", format)
			}
			return nil
		},
	}
}

func wantsJSON(c *cli.Context) bool { return c.String("format") == "json" }

// jsonEncoder leaves "<" and ">" readable, since rules are full of them.
func jsonEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder
}

func strategyFlag() cli.Flag {
	return &cli.StringFlag{Name: "strategy", Value: "auto", Usage: "search with the strategy of this `NAME`"}
}

func timeLimitFlag() cli.Flag {
	return &cli.DurationFlag{
		Name: "time-limit", DefaultText: "none", Usage: "stop after this `TIME`, such as 10s, with the best answer so far",
		Action: func(_ *cli.Context, limit time.Duration) error {
			if limit < 0 {
				return fmt.Errorf("--time-limit %v is negative", limit)
			}
			return nil
		},
	}
}

// limitedContext ends at --time-limit or on Ctrl-C.
func limitedContext(c *cli.Context) (context.Context, context.CancelFunc) {
	if limit := c.Duration("time-limit"); limit > 0 {
		return context.WithTimeout(c.Context, limit)
	}
	return context.WithCancel(c.Context)
}

// interrupted reports whether err only says that ctx has ended.
func interrupted(ctx context.Context, err error) bool {
	return ctx.Err() != nil && errors.Is(err, ctx.Err())
}

// maxThreads is above any machine's cores; each thread has its own memory.
const maxThreads = 1024

func threadsFlag() cli.Flag {
	return &cli.IntFlag{
		Name: "threads", Base: 10, DefaultText: "all cores", Usage: "use at most `N` threads; the answer does not depend on it",
		Action: func(_ *cli.Context, threads int) error {
			if threads < 0 || threads > maxThreads {
				return fmt.Errorf("--threads %d is outside 0..%d", threads, maxThreads)
			}
			return nil
		},
	}
}

func seedFlag() cli.Flag {
	return &cli.Uint64Flag{Name: "seed", Base: 10, Value: 1, Usage: "seed `N` for every random choice"}
}

// searchFlags are shared by the commands that learn a theory.
func searchFlags() []cli.Flag {
	return []cli.Flag{strategyFlag(), timeLimitFlag(), threadsFlag(), seedFlag(), formatFlag()}
}

// note tells the user something that is not part of the answer.
func note(c *cli.Context, text string) { fmt.Fprintln(c.App.ErrWriter, "loas:", text) }

func switchFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, Aliases: aliases, DisableDefaultText: true}
}

// searchOptions reads searchFlags, but for the time limit.
func searchOptions(c *cli.Context) (learner.Options, error) {
	strategy, err := auto.ByName(c.String("strategy"))
	return learner.Options{Strategy: strategy, Threads: c.Int("threads"), Seed: c.Uint64("seed")}, err
}
