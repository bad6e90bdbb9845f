package tasklist

import (
	"context"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/loas/loas/learner"
)

// settings are the flags that bear on what a task means.
type settings struct {
	version              string
	multiWC, strictTypes bool
	maxLength            int
}

// parseFlags refuses any flag that does not describe a task, since an index's
// flags are handed to other programs, some of whose flags run commands.
func parseFlags(args []string) (settings, error) {
	var s settings
	set := flag.NewFlagSet("", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringVar(&s.version, "version", "4", "")
	set.BoolVar(&s.multiWC, "multi-wc", false, "")
	set.BoolVar(&s.strictTypes, "strict-types", false, "")
	set.IntVar(&s.maxLength, "max-wc-length", 0, "")
	// These shape only rules that loas does not learn.
	set.Int("ml", 0, "")
	set.Int("max-rule-length", 0, "")
	set.Bool("nc", false, "")
	set.Bool("na", false, "")
	switch err := set.Parse(args); {
	case err != nil:
		return s, fmt.Errorf("%w (a task's flags are --version, --multi-wc, --max-wc-length and --strict-types)", err)
	case set.NArg() > 0:
		return s, fmt.Errorf("%q is not a flag", set.Arg(0))
	case !slices.Contains([]string{"2", "2i", "3", "4"}, s.version):
		return s, fmt.Errorf("--version is 2, 2i, 3 or 4, not %q", s.version)
	case s.maxLength < 0:
		return s, fmt.Errorf("--max-wc-length=%d is negative", s.maxLength)
	}
	return s, nil
}

// Read reads the task and applies its flags.
func (e Entry) Read(ctx context.Context) (*learner.Task, error) {
	s, err := parseFlags(e.Flags)
	if err != nil {
		return nil, err
	}
	task, err := learner.ReadFiles(ctx, e.Path)
	if err != nil {
		return nil, err
	}
	task.MultiWC, task.StrictTypes, task.MaxLength = s.multiWC || s.version[0] == '2', s.strictTypes, s.maxLength
	return task, nil
}

// ILASPFlags returns the entry's flags as ILASP spells them.
func (e Entry) ILASPFlags() []string {
	s, _ := parseFlags(e.Flags) // Read has reported any error
	flags := []string{"--version=" + s.version}
	if s.multiWC {
		flags = append(flags, "--multi-wc")
	}
	if s.strictTypes {
		flags = append(flags, "--strict-types")
	}
	if s.maxLength > 0 {
		flags = append(flags, fmt.Sprint("--max-wc-length=", s.maxLength))
	}
	return flags
}
