package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/urfave/cli/v2"
)

func commands() []*cli.Command {
	return []*cli.Command{
		learnCommand(), scoreCommand(), solveCommand(), exportCommand(), compareCommand(),
		fitCommand(), rankCommand(), explainCommand(), experimentCommand(), completionCommand(),
	}
}

// run executes a command line. Commands print to App.Writer without checking
// each write: it is buffered, and a failure shows when it is flushed here.
func run(ctx context.Context, args []string) error {
	out := bufio.NewWriter(os.Stdout)
	app := &cli.App{
		Name:                      "loas",
		Usage:                     "learn ASP weak constraints from ordering examples",
		UsageText:                 "loas [learn] [flags] TASK.las...\nloas COMMAND [flags] [arguments]\nloas --version",
		Commands:                  commands(),
		Writer:                    out,
		HideVersion:               true, // --version=N is ILASP's choice of algorithm
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              usageError,
	}
	setUsageErrors(app.Commands)
	err := dispatch(ctx, app, args)
	if flushErr := out.Flush(); flushErr != nil {
		return flushErr
	}
	return err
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

func setUsageErrors(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError = usageError
		command.HideHelpCommand = true // or a file named "help" or "h" could not be read
		setUsageErrors(command.Subcommands)
	}
}

// usageError keeps the whole help text off stdout, where scripts expect a theory.
func usageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w (see %s --help)", err, c.Command.HelpName)
}

// release is the version of a build that Go has not stamped with one.
const release = "v0.1.0"

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return release
}
