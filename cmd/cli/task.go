package cli

import (
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/internal/ilaspflag"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/space"
)

// taskFlags change what a task means.
func taskFlags() []cli.Flag { return ilaspFlags(ilaspflag.Meaning) }

// ilaspFlags are the flags of ILASP that have a role. arrange has checked their values.
func ilaspFlags(role ilaspflag.Role) []cli.Flag {
	defaults := map[string]string{
		ilaspflag.Version:       "as " + learner.DefaultVersion + ", with the rules that ILASP drops",
		ilaspflag.MaxBodyLength: strconv.Itoa(space.DefaultMaxLength),
		ilaspflag.MaxRuleLength: strconv.Itoa(space.DefaultMaxRuleLength),
		ilaspflag.MaxWCLength:   strconv.Itoa(space.DefaultMaxLength),
	}
	var flags []cli.Flag
	for _, f := range ilaspflag.WithRole(role) {
		names := append([]string{f.Name}, f.Aliases...)
		if f.Value == ilaspflag.None {
			flag := &cli.BoolFlag{Name: f.Name, Aliases: f.Aliases, Usage: f.Usage, DisableDefaultText: true}
			flags = append(flags, namedSwitch{flag, names})
		} else {
			flag := &cli.StringFlag{Name: f.Name, Aliases: f.Aliases, Usage: f.Usage, DefaultText: defaults[f.Name]}
			flags = append(flags, namedText{flag, names})
		}
	}
	return flags
}

// These flags keep their names. The library's own run a regular expression on each name whenever
// any later flag is looked up, which shows in a run of a few milliseconds.
type (
	namedSwitch struct {
		*cli.BoolFlag
		names []string
	}
	namedText struct {
		*cli.StringFlag
		names []string
	}
)

func (f namedSwitch) Names() []string { return f.names }

func (f namedText) Names() []string { return f.names }

// givenTaskFlags spells out the taskFlags that the user gave.
func givenTaskFlags(c *cli.Context) []string { return passOn(c, ilaspflag.MeaningNames()...) }

// readTask reads the operands as one task, and applies taskFlags.
func readTask(c *cli.Context) (*learner.Task, error) {
	paths := c.Args().Slice()
	if len(paths) == 0 {
		return nil, seeHelp(c, "name a task file, or - for standard input")
	}
	return readTaskFiles(c, paths...)
}

func readTaskFiles(c *cli.Context, paths ...string) (*learner.Task, error) {
	task, err := cancel.Await(c.Context, func() (*learner.Task, error) {
		return learner.ReadTask(c.Context, c.App.Reader, givenTaskFlags(c), paths...)
	})
	if err != nil {
		return nil, err
	}
	if err := guard(c, task.Files); err != nil {
		return nil, err
	}
	for _, n := range task.Notes {
		note(c, n.String())
	}
	return task, nil
}
