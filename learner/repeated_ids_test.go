package learner_test

import (
	"strings"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
)

func TestRepeatedIDs(t *testing.T) {
	const examples = "#pos(a,{},{}). #pos(b,{},{}).\n"
	for _, c := range []struct {
		text  string
		score int64
		note  string
	}{
		{"#pos(x@2,{p},{}). #pos(x@3,{q},{}).", 5, "t.las:2:19: the id x is already used at t.las:2:1; both"},
		{"#pos(x@2,{p},{}). #neg(x@3,{},{}). #neg(x@4,{},{q}).", 9, "count (and likewise for 1 more)"},
		{"#brave_ordering(o@2,a,b). #brave_ordering(o@3,b,a).", 5, "the id o is already used"},
		{"#pos(x@2,{p},{}). #pos(x@2,{p},{}). #brave_ordering(o@1,x,a).", 5, "both statements count"},
		{"#brave_ordering(a@2,a,b).", 2, "the id a is already used"},
		{"#brave_ordering(o@2,a,b). #brave_ordering(o@2,a,b).", 2, "its penalty counts once"},
	} {
		task, err := learner.Parse("t.las", examples+c.text)
		if err != nil {
			t.Fatal(err)
		}
		result, err := learner.Learn(t.Context(), task, learner.Options{Strategy: auto.Strategy{}})
		if err != nil {
			t.Fatal(err)
		}
		if result.Score != c.score || !strings.Contains(strings.Join(result.Notes, "\n"), c.note) {
			t.Errorf("%s: score %d with notes %q, want %d with %q", c.text, result.Score, result.Notes, c.score, c.note)
		}
	}
}
