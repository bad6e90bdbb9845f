package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// Each script asks the binary for commands and flags, and falls back on file names.
const (
	bashCompletion = `_loas() {
  local word=${COMP_WORDS[COMP_CWORD]} offers
  offers=$("${COMP_WORDS[0]}" completion --after "${COMP_WORDS[*]:1:$((COMP_CWORD - 1))}" --word "$word" 2>/dev/null)
  COMPREPLY=($offers)
  if [ "$COMP_CWORD" = 1 ]; then
    while IFS= read -r file; do COMPREPLY+=("$file"); done < <(compgen -f -- "$word")
  fi
}
complete -o default -o filenames -F _loas PROGRAM
`
	zshCompletion = "autoload -Uz bashcompinit && bashcompinit\n" + bashCompletion

	fishCompletion = `complete -c PROGRAM -a '(PROGRAM completion ` +
		`--after (string join " " -- "" (commandline -opc)[2..]) --word (commandline -ct)"")'
`
)

func completionCommand(known strategies) *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a script for completion in bash, zsh or fish",
		ArgsUsage: "bash|zsh|fish",
		Description: `Example:
   source <(loas completion bash)`,
		Flags:  []cli.Flag{&cli.StringFlag{Name: "after", Hidden: true}, &cli.StringFlag{Name: "word", Hidden: true}},
		Action: known.action(completion),
	}
}

func completion(c *cli.Context, known strategies) error {
	if c.IsSet("word") {
		for _, offer := range offers(c.App.Commands, known, strings.Fields(c.String("after")), c.String("word")) {
			fmt.Fprintln(c.App.Writer, offer)
		}
		return nil
	}
	scripts := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}
	script, ok := scripts[c.Args().First()]
	if !ok {
		return errors.New("name a shell: bash, zsh or fish")
	}
	fmt.Fprint(c.App.Writer, strings.ReplaceAll(script, "PROGRAM", programName()))
	return nil
}

// programName is the name to complete, which is not loas in a program with strategies of its own.
func programName() string {
	name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	if safeInShell, _ := regexp.MatchString(`^\w[\w.+-]*$`, name); !safeInShell {
		return "loas"
	}
	return name
}

// offers returns the commands, flags or values that begin with word and may follow before.
func offers(commands []*cli.Command, known strategies, before []string, word string) []string {
	command, path, rest := route(commands, before)
	var all []string
	switch {
	case strings.HasPrefix(word, "-"):
		for _, flag := range command.VisibleFlags() {
			all = append(all, "--"+flag.Names()[0])
		}
	case len(before) == 0:
		all = commandNames(commands)
	case len(rest) == 0 && len(path) == len(before):
		all = commandNames(command.Subcommands)
	case before[len(before)-1] == "--strategy":
		all = known.names()
	}
	return slices.DeleteFunc(all, func(offer string) bool { return !strings.HasPrefix(offer, word) })
}

func commandNames(commands []*cli.Command) []string {
	var names []string
	for _, command := range commands {
		names = append(names, command.Name)
	}
	return names
}
