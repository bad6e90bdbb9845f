package ilaspflag

import (
	"fmt"
	"strconv"
	"strings"
)

// Settings are the values of the flags whose role is Meaning. Package learner says what they mean.
type Settings struct {
	Version     string // empty if not given
	MultiWC     bool
	MaxLength   int // 0 if not given
	StrictTypes bool

	MaxBodyLength *int // nil if not given
	MaxRuleLength int  // 0 if not given
	NoConstraints bool
	NoAggregates  bool
}

// Parse reads the flags of a task; of two values, the later wins. It refuses a
// flag that does not describe the task, since a list of tasks may come from
// anyone, and --clingo names a command to run.
func Parse(args []string) (Settings, error) {
	var s Settings
	for len(args) > 0 {
		use, words, err := Next(args)
		switch {
		case err != nil:
			return s, err
		case !strings.HasPrefix(args[0], "-"):
			return s, fmt.Errorf("%q is not a flag", args[0])
		case words == 0 || use.Role != Meaning:
			return s, fmt.Errorf("%q is not among a task's flags: --%s", args[0], strings.Join(MeaningNames(), ", --"))
		}
		s.set(use)
		args = args[words:]
	}
	return s, nil
}

// MeaningNames returns the names of the flags whose role is Meaning.
func MeaningNames() (names []string) {
	for _, f := range WithRole(Meaning) {
		names = append(names, f.Name)
	}
	return names
}

// set takes a value that Next has checked.
func (s *Settings) set(use Use) {
	switch use.Name {
	case Version:
		s.Version = use.Given
	case MultiWC:
		s.MultiWC, _ = strconv.ParseBool(use.Given)
	case MaxWCLength:
		s.MaxLength, _ = strconv.Atoi(use.Given)
	case StrictTypes:
		s.StrictTypes, _ = strconv.ParseBool(use.Given)
	case MaxBodyLength:
		length, _ := strconv.Atoi(use.Given)
		s.MaxBodyLength = &length
	case MaxRuleLength:
		s.MaxRuleLength, _ = strconv.Atoi(use.Given)
	case NoConstraints:
		s.NoConstraints, _ = strconv.ParseBool(use.Given)
	case NoAggregates:
		s.NoAggregates, _ = strconv.ParseBool(use.Given)
	}
}

// Args spells the settings as both ILASP and Parse read them.
func (s Settings) Args() []string {
	var args []string
	if s.Version != "" {
		args = append(args, "--"+Version+"="+s.Version)
	}
	if s.MultiWC {
		args = append(args, "--"+MultiWC)
	}
	if s.StrictTypes {
		args = append(args, "--"+StrictTypes)
	}
	if s.MaxLength > 0 {
		args = append(args, "--"+MaxWCLength+"="+strconv.Itoa(s.MaxLength))
	}
	if s.MaxBodyLength != nil {
		args = append(args, "-"+MaxBodyLength+"="+strconv.Itoa(*s.MaxBodyLength))
	}
	if s.MaxRuleLength > 0 {
		args = append(args, "--"+MaxRuleLength+"="+strconv.Itoa(s.MaxRuleLength))
	}
	if s.NoConstraints {
		args = append(args, "--"+NoConstraints)
	}
	if s.NoAggregates {
		args = append(args, "--"+NoAggregates)
	}
	return args
}
