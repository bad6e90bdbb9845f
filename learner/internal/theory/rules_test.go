package theory

import (
	"testing"

	"github.com/loas/loas/ground/syntax"
)

func TestRuleLength(t *testing.T) {
	task, err := syntax.ParseTask(t.Context(), "t.las", `9 ~ p :- a, b. 7 ~ p :- b, a. 0 ~ 1 { x; y } 2. 8 ~ :- a.
		1 ~ 0 { x : a, not b } 1 :- c : d, e.`)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		rule   string
		strict bool
		want   int
	}{
		{"p :- a; b.", false, 7},
		{"p :- a; b.", true, 7},
		{"q :- a; b.", false, 3},
		{"1 {y;x } 2.", false, 0},
		{"1 {y;x } 1.", false, 4},
		{"{ x; y; z } :- a.", false, 25},
		{"2 {x } 2 :- a.", false, 3},
		{"{ s(X) : d(X) } = 1.", false, 2},
		{"x; y :- a : b, c.", false, 5},
		{"0 {x : not b, a } 1 :- c : e, d.", false, 1},
		{":- b.", false, 1},
		{"p(V1) :- e(V1,V2); not q(V1); t(V1); t(V2).", true, 3},
	} {
		program, err := syntax.ParseProgram(t.Context(), "theory", test.rule)
		if err != nil {
			t.Fatal(err)
		}
		if got := RuleLength(program.Rules[0], task.RuleCandidates, test.strict); got != test.want {
			t.Errorf("%s: got %d, want %d", test.rule, got, test.want)
		}
	}
}
