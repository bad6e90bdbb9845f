package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/internal/safefile"
	"github.com/loas/loas/learner"
)

const (
	exitAnswer   = 0
	exitBadInput = 1
	exitNoAnswer = 3
)

// errNoAnswer ends a command that was stopped before it had anything to print.
var errNoAnswer = errors.New("stopped before there was an answer")

func commands(known strategies) []*cli.Command {
	return []*cli.Command{
		learnCommand(known), scoreCommand(), solveCommand(), exportCommand(), compareCommand(known),
		fitCommand(known), rankCommand(), explainCommand(known), experimentCommand(), completionCommand(known),
	}
}

// neededCommands leaves out all but learn where the first argument, being a task's file or a
// flag of learn, can name no other. Building them all would show in a run of a few milliseconds.
func neededCommands(known strategies, args []string) []*cli.Command {
	if len(args) > 1 && !asksForHelp(args[1]) && (args[1] == defaultCommand || strings.ContainsAny(args[1], "-./")) {
		return []*cli.Command{learnCommand(known)}
	}
	return commands(known)
}

// run executes a command line, and returns its exit code. Commands print to App.Writer
// without checking each write: it is buffered, and a failure shows when it is flushed here.
func run(ctx context.Context, args []string, extra []learner.Strategy) int {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stdout := bufio.NewWriterSize(safefile.Stream(ctx, os.Stdout), safefile.BufferSize)
	stderr := safefile.Stream(ctx, os.Stderr)
	known, err := withBuiltIn(extra)
	if err != nil {
		return exitCode(stderr, err)
	}
	app := &cli.App{
		Name:                      "loas",
		Usage:                     "learn ASP rules and weak constraints from examples",
		UsageText:                 "loas [learn] [flags] TASK.las...\nloas COMMAND [flags] [arguments]\nloas --version",
		Commands:                  neededCommands(known, args),
		Writer:                    stdout,
		ErrWriter:                 stderr,
		HideVersion:               true, // --version=N is ILASP's choice of algorithm
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              usageError,
	}
	prepare(app.Commands, stop)
	err = dispatch(ctx, app, args)
	return exitCode(stderr, cmp.Or(stdout.Flush(), err))
}

// exitCode also reports the error.
func exitCode(stderr io.Writer, err error) int {
	if err == nil {
		return exitAnswer
	}
	if !errors.Is(err, errStderrIsInput) {
		fmt.Fprintln(stderr, "loas:", err)
	}
	if errors.Is(err, errNoAnswer) {
		return exitNoAnswer
	}
	return exitBadInput
}

func dispatch(ctx context.Context, app *cli.App, args []string) error {
	if len(args) == 2 && args[1] == "--version" {
		fmt.Fprintln(app.Writer, "loas", version())
		return nil
	}
	arranged, err := arrange(app.Commands, args[1:])
	if err != nil {
		return err
	}
	return app.RunContext(ctx, append([]string{args[0]}, arranged...))
}

// prepare gives every command what all share. The function stop ends the whole run, as Ctrl-C does.
func prepare(commands []*cli.Command, stop context.CancelFunc) {
	for _, command := range commands {
		command.OnUsageError = usageError
		command.HideHelpCommand = true // or a file named "help" or "h" could not be read
		command.Action = supervised(command.Action, stop)
		prepare(command.Subcommands, stop)
	}
}

// supervised runs an action once its files are known to be safe, with a c.Context that ends at --time-limit.
func supervised(action cli.ActionFunc, stop context.CancelFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		if err := guardNamedFiles(c); err != nil {
			return err
		}
		if limit := timeLimit(c); limit > 0 {
			limited, release := context.WithTimeout(c.Context, limit)
			c.Context = limited
			// The limit outlasts the action, since the last of the output may still block.
			context.AfterFunc(limited, func() {
				release()
				stop()
			})
		}
		err := action(c)
		if cancel.Only(c.Context, err) {
			return errNoAnswer
		}
		return err
	}
}

// usageError keeps the whole help text off stdout, where scripts expect a theory.
func usageError(c *cli.Context, err error, _ bool) error {
	// Package flag gives no cause for a value that it cannot parse, and only this text.
	unparsedValue := regexp.MustCompile(`^invalid value (".*") for flag -(\S+): parse error$`)
	match := unparsedValue.FindStringSubmatch(err.Error())
	if match == nil {
		return seeHelp(c, err.Error())
	}
	value, name := match[1], match[2]
	for _, flag := range c.Command.Flags {
		if form := valueForm(flag); form != "" && slices.Contains(flag.Names(), name) {
			return seeHelp(c, fmt.Sprintf("--%s takes %s, not %s", name, form, value))
		}
	}
	return seeHelp(c, err.Error())
}

// valueForm says what a flag's value looks like, or is empty if the flag takes text.
func valueForm(flag cli.Flag) string {
	switch flag.(type) {
	case *cli.DurationFlag, runLimitFlag:
		return "a time with its unit, such as 10s or 2m"
	case *cli.IntFlag:
		return "a whole number"
	case *cli.UintFlag, *cli.Uint64Flag:
		return "a whole number from 0"
	case *cli.Float64Flag:
		return "a number"
	}
	return ""
}

// seeHelp is an error in the use of a command.
func seeHelp(c *cli.Context, message string) error {
	return fmt.Errorf("%s (see %s --help)", message, c.Command.HelpName)
}

// release is the version of a build that Go has not stamped with one.
const release = "v0.1.0"

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return release
}
