// Package ilaspflag lists the flags of ILASP 4.1.2, and what loas does with each.
package ilaspflag

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Role is what a flag does in loas.
type Role int

const (
	Meaning Role = iota // changes what a task means
	Output              // chooses what is printed
	Tuning              // steers ILASP's own search, so it cannot change a score
	Refused
)

// Value is what follows a flag.
type Value int

const (
	None Value = iota
	Text
	Number
)

// Flag is one of ILASP's flags.
type Flag struct {
	Name    string
	Aliases []string
	Role    Role
	Value   Value
	Usage   string // a line of help, or the reason for a refusal
}

// The names of the flags whose role is Meaning.
const (
	Version     = "version"
	MultiWC     = "multi-wc"
	MaxWCLength = "max-wc-length"
	StrictTypes = "strict-types"

	MaxBodyLength = "ml"
	MaxRuleLength = "max-rule-length"
	NoConstraints = "no-constraints"
	NoAggregates  = "no-aggregates"
)

// CachePath names the flag by which ILASP keeps its work between runs.
const CachePath = "cache-path"

var versions = []string{"2", "2i", "3", "4"}

var all = []Flag{
	{
		Name: Version, Aliases: []string{"v"}, Role: Meaning, Value: Text,
		Usage: "take the space and meaning of ILASP's algorithm `N`; 2 and 2i imply --multi-wc and honour #max_penalty",
	},
	{Name: MultiWC, Aliases: []string{"mw"}, Role: Meaning, Usage: "allow several learned rules on a level"},
	{Name: MaxWCLength, Role: Meaning, Value: Number, Usage: "generate weak constraints of at most `N` literals"},
	{Name: StrictTypes, Role: Meaning, Usage: "add type(V) to a generated rule for each variable V"},
	{Name: MaxBodyLength, Role: Meaning, Value: Number, Usage: "generate rules of at most `N` body literals"},
	{Name: MaxRuleLength, Role: Meaning, Value: Number, Usage: "generate rules of at most `N` literals, with the head"},
	{Name: NoConstraints, Aliases: []string{"nc"}, Role: Meaning, Usage: "generate no hard constraints"},
	{Name: NoAggregates, Aliases: []string{"na"}, Role: Meaning, Usage: "generate no choice rules"},

	{Name: "quiet", Aliases: []string{"q"}, Role: Output, Usage: "print the rules only"},
	{Name: "search-space", Aliases: []string{"s"}, Role: Output, Usage: "print the hypothesis space and stop"},
	{Name: "score-only", Role: Output, Usage: "print the score only"},
	{Name: "debug", Aliases: []string{"d"}, Role: Output, Usage: "report each better score and bound on stderr"},

	{Name: "batch-size", Role: Tuning, Value: Number},
	{Name: CachePath, Role: Tuning, Value: Text},
	{Name: "clingo", Role: Tuning, Value: Text},
	{Name: "clingo5", Role: Tuning},
	{Name: "max-translate", Role: Tuning},
	{Name: "ncp", Role: Tuning},
	{Name: "ng", Role: Tuning},
	{Name: "nsp", Role: Tuning},
	{Name: "restarts", Role: Tuning},
	{Name: "simple", Role: Tuning},
	{Name: "small-constraints", Role: Tuning},

	{
		Name: "t", Role: Refused,
		Usage: "it prints ILASP's own encoding of a task; loas export --to asp prints a program for clingo",
	},
	{
		Name: "p", Role: Refused,
		Usage: "it prints the script of ILASP's own search; loas chooses a search with --strategy",
	},
	{
		Name: "version-info", Role: Refused,
		Usage: "it describes ILASP's algorithms; loas learn --help says what --version=N means here",
	},
}

// WithRole returns the flags that have a role.
func WithRole(role Role) []Flag {
	return slices.DeleteFunc(slices.Clone(all), func(f Flag) bool { return f.Role != role })
}

// Use is a flag as it stands on a command line.
type Use struct {
	Flag
	Given string // its value; "true" for a switch that has none
}

// String spells the use as --name=value.
func (u Use) String() string { return "--" + u.Name + "=" + u.Given }

// Next reads the flag that args begin with, and returns how many words it
// takes: none if it is not one of ILASP's. A refused flag is an error.
func Next(args []string) (use Use, words int, err error) {
	spelling, given, attached := strings.Cut(args[0], "=")
	name := strings.TrimLeft(spelling, "-")
	if name == spelling {
		return Use{}, 0, nil
	}
	if slices.Contains(versions, name) && !attached { // --2i stands for --version=2i
		name = Version
		given = strings.TrimLeft(spelling, "-")
		attached = true
	}
	i := slices.IndexFunc(all, func(f Flag) bool { return f.Name == name || slices.Contains(f.Aliases, name) })
	if i < 0 {
		return Use{}, 0, nil
	}
	use = Use{all[i], given}
	words = 1
	switch {
	case use.Role == Refused:
		return use, words, fmt.Errorf("ILASP's flag %s is not supported: %s", spelling, use.Usage)
	case attached:
	case use.Value == None:
		use.Given = "true"
	case len(args) == 1:
		return use, words, fmt.Errorf("%s needs a value", spelling)
	default:
		use.Given = args[1]
		words = 2
	}
	return use, words, use.check(spelling)
}

func (u Use) check(spelling string) error {
	number, notNumber := strconv.Atoi(u.Given)
	_, notBool := strconv.ParseBool(u.Given)
	switch {
	case u.Value == None && notBool != nil:
		return fmt.Errorf("%s is true or false, not %q", spelling, u.Given)
	case u.Value == Number && notNumber != nil:
		return fmt.Errorf("%s takes a whole number, not %q", spelling, u.Given)
	case (u.Name == MaxWCLength || u.Name == MaxRuleLength) && number < 1:
		return fmt.Errorf("--%s must be at least 1", u.Name)
	case u.Name == MaxBodyLength && number < 0:
		return fmt.Errorf("%s must be at least 0", spelling)
	case u.Name == Version:
		return CheckVersion(u.Given)
	}
	return nil
}

// CheckVersion refuses what is not an algorithm of ILASP 4.1.2.
func CheckVersion(version string) error {
	if !slices.Contains(versions, version) {
		return fmt.Errorf("--version is 2, 2i, 3 or 4, not %q", version)
	}
	return nil
}
