package tasklist

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/space"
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

// old reports whether the task has the meaning of ILASP's algorithms 2 and 2i.
func (s settings) old() bool { return strings.HasPrefix(s.version, "2") }

func (s settings) sameMeaning(t settings) bool {
	return s.old() == t.old() && (s.old() || s.multiWC == t.multiWC) && s.strictTypes == t.strictTypes &&
		cmp.Or(s.maxLength, space.DefaultMaxLength) == cmp.Or(t.maxLength, space.DefaultMaxLength)
}

// With returns the entry with more flags. If they change the meaning of a task
// that is in an index, what is on record of it no longer holds.
func (e Entry) With(flags []string) Entry {
	before, _ := parseFlags(e.Flags)
	e.Flags = slices.Concat(e.Flags, flags)
	if after, _ := parseFlags(e.Flags); e.listed && !after.sameMeaning(before) { // Read reports any error
		e.Known, e.Altered = Known{Flags: e.Flags}, true
	}
	return e
}

// HonoursMaxPenalty reports whether the task's #max_penalty limits its score.
func (e Entry) HonoursMaxPenalty() bool {
	s, _ := parseFlags(e.Flags)
	return s.old()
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
	task.MultiWC, task.StrictTypes, task.MaxLength = s.multiWC || s.old(), s.strictTypes, s.maxLength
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
