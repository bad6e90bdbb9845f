package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

const (
	defaultCommand = "learn"
	completionFlag = "--generate-bash-completion"
)

// arrange rewrites arguments into the only order that the flag parser reads
// rightly: the command, its flags, then the rest. It supplies the default command.
func arrange(commands []*cli.Command, args []string) []string {
	if len(args) == 0 || slices.Contains([]string{"help", "-h", "--help", completionFlag}, args[0]) {
		return args
	}
	var path []string
	command := findCommand(commands, args[0])
	if command == nil {
		command, args = findCommand(commands, defaultCommand), append([]string{defaultCommand}, args...)
	}
	for next := command; next != nil; {
		command, path, args, next = next, append(path, args[0]), args[1:], nil
		if len(args) > 0 {
			next = findCommand(command.Subcommands, args[0])
		}
	}
	if slices.Contains(args, completionFlag) {
		return append(path, args...)
	}
	flags, rest := splitFlags(command, args)
	if len(rest) == 0 || slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
		return append(path, flags...)
	}
	return slices.Concat(path, flags, []string{"--"}, rest)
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
