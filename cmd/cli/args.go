package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/ilaspflag"
)

const defaultCommand = "learn"

// arrange rewrites arguments into the only order that the flag parser reads
// rightly: the command, its flags, then the operands.
func arrange(commands []*cli.Command, args []string) ([]string, error) {
	if len(args) == 0 || asksForHelp(args[0]) {
		return args, nil
	}
	command, path, args := route(commands, args)
	flags, operands, err := splitFlags(command, args)
	if len(operands) == 0 || slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
		return append(path, flags...), err
	}
	return slices.Concat(path, flags, []string{"--"}, operands), err
}

func asksForHelp(arg string) bool { return arg == "help" || arg == "-h" || arg == "--help" }

// route returns the command that args name, or else the default one, with the
// words that lead to it and those that follow.
func route(commands []*cli.Command, args []string) (command *cli.Command, path, rest []string) {
	for len(args) > 0 && findCommand(commands, args[0]) != nil {
		command = findCommand(commands, args[0])
		commands = command.Subcommands
		path = append(path, args[0])
		args = args[1:]
	}
	if command == nil {
		return findCommand(commands, defaultCommand), []string{defaultCommand}, args
	}
	return command, path, args
}

func findCommand(commands []*cli.Command, name string) *cli.Command {
	if i := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(name) }); i >= 0 {
		return commands[i]
	}
	return nil
}

func splitFlags(command *cli.Command, args []string) (flags, operands []string, err error) {
	for len(args) > 0 {
		arg := args[0]
		if arg == "--" {
			return flags, append(operands, args[1:]...), nil
		}
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			operands = append(operands, arg)
			args = args[1:]
			continue
		}
		flag, words, err := nextFlag(command, args)
		if err != nil {
			return nil, nil, err
		}
		flags = append(flags, flag...)
		if words > len(args) {
			return flags, nil, nil // with nothing after it, the parser reports the missing value
		}
		args = args[words:]
	}
	return flags, operands, nil
}

// nextFlag returns the flag that args begin with, as the parser should get it, and how many words it needs.
func nextFlag(command *cli.Command, args []string) (flag []string, words int, err error) {
	name, _, attached := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
	own := findFlag(command, name)
	if takesTask := findFlag(command, ilaspflag.Version) != nil; takesTask {
		use, words, err := ilaspflag.Next(args)
		inert := use.Role == ilaspflag.Tuning
		switch {
		case words == 0:
		case inert && own != nil: // such as the --clingo of compare
		case inert || err != nil:
			return nil, words, err
		case findFlag(command, use.Name) != nil:
			return []string{use.String()}, words, nil
		}
	}
	if valued, ok := own.(cli.DocGenerationFlag); ok && valued.TakesValue() && !attached {
		return args[:min(2, len(args))], 2, nil
	}
	return args[:1], 1, nil
}

func findFlag(command *cli.Command, name string) cli.Flag {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}
