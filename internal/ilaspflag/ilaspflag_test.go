package ilaspflag

import (
	"strings"
	"testing"
)

func TestSpellingsOfATasksFlags(t *testing.T) {
	for line, want := range map[string]string{
		"":                                   "",
		"-mw -nc -na -ml=0":                  "--multi-wc -ml=0 --no-constraints --no-aggregates",
		"--multi-wc -mw=false":               "",
		"--2i":                               "--version=2i",
		"--2i -v=3 --max-rule-length 4":      "--version=3 --max-rule-length=4",
		"--max-wc-length 010 --strict-types": "--strict-types --max-wc-length=10",
	} {
		settings, err := Parse(strings.Fields(line))
		if got := strings.Join(settings.Args(), " "); err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", line, got, err, want)
		}
	}
}

func TestFaultyFlags(t *testing.T) {
	for line, want := range map[string]string{
		"-t":                "ILASP's flag -t is not supported",
		"--clingo=other":    "not among a task's flags",
		"--unknown":         "not among a task's flags",
		"quiet":             "is not a flag",
		"--version=1":       "--version is 2, 2i, 3 or 4",
		"--version":         "needs a value",
		"-ml=x":             "-ml takes a whole number",
		"-mw=perhaps":       "-mw is true or false",
		"--max-wc-length=0": "at least 1",
	} {
		if _, err := Parse(strings.Fields(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", line, err, want)
		}
	}
}
