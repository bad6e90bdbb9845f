package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

const defaultCommand = "learn"

// arrange rewrites arguments into the only order that the flag parser reads
// rightly: the command, its flags, then the rest.
func arrange(commands []*cli.Command, args []string) []string {
	if len(args) == 0 || slices.Contains([]string{"help", "-h", "--help"}, args[0]) {
		return args
	}
	command, path, args := route(commands, args)
	dropUnusedHiddenFlags(command, args)
	flags, rest := splitFlags(command, args)
	if len(rest) == 0 || slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
		return append(path, flags...)
	}
	return slices.Concat(path, flags, []string{"--"}, rest)
}

// route returns the command that args name, or else the default one, with the
// words that lead to it and those that follow.
func route(commands []*cli.Command, args []string) (command *cli.Command, path, rest []string) {
	for len(args) > 0 && findCommand(commands, args[0]) != nil {
		command = findCommand(commands, args[0])
		commands, path, args = command.Subcommands, append(path, args[0]), args[1:]
	}
	if command == nil {
		return findCommand(commands, defaultCommand), []string{defaultCommand}, args
	}
	return command, path, args
}

// dropUnusedHiddenFlags spares the parser, whose time is quadratic in the
// number of flags, the many that are there only for ILASP's scripts.
func dropUnusedHiddenFlags(command *cli.Command, args []string) {
	command.Flags = slices.DeleteFunc(command.Flags, func(f cli.Flag) bool {
		shown, ok := f.(cli.VisibleFlag)
		return ok && !shown.IsVisible() && !slices.ContainsFunc(args, func(arg string) bool {
			return strings.HasPrefix(arg, "-") && strings.HasPrefix(strings.TrimLeft(arg, "-"), f.Names()[0])
		})
	})
}

func findCommand(commands []*cli.Command, name string) *cli.Command {
	if i := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(name) }); i >= 0 {
		return commands[i]
	}
	return nil
}

func splitFlags(command *cli.Command, args []string) (flags, rest []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return flags, append(rest, args[i+1:]...)
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			rest = append(rest, arg)
		case !takesValue(command, strings.TrimLeft(arg, "-")):
			flags = append(flags, arg)
		case i+1 == len(args):
			return append(flags, arg), nil // with nothing after it, the parser reports the missing value
		default:
			flags = append(flags, arg, args[i+1])
			i++
		}
	}
	return flags, rest
}

func takesValue(command *cli.Command, name string) bool {
	return slices.ContainsFunc(command.Flags, func(f cli.Flag) bool {
		valued, ok := f.(cli.DocGenerationFlag)
		return ok && valued.TakesValue() && slices.Contains(f.Names(), name)
	})
}
