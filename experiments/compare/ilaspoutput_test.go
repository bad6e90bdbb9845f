package compare

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

const timings = `%%%%%%%%%%%%%%%%
%% Pre-processing                          : 0s
%%   - Brave Orders                        : 0.041s
%% Total                                   : 0.324s
%%%%%%%%%%%%%%%%
`

// outputs pairs what ILASP may print with a summary of its reading, or the error.
var outputs = []struct{ name, text, want string }{
	{"rules, then timings", ":~ p(V1).[-V1@2, V1]\n:~ q.[1@1]\n\n" + timings, "2 rules in 0.324"},
	{"timings, then rules", timings + ":~ q.[1@1]\n\n", "1 rules in 0.324"},
	{"release 3", ":~ value(cost, V0).[V0@1, 51, V0]\n\n" +
		"Pre-processing  : 0.001s\nSolve time      : 1s\nTotal           : 1.5e+03s\n", "1 rules in 1500"},
	{"quiet", ":~ V1 - V1/3*3=0, left(V2,V1).[-1@2, V1, V2]\n\n", "1 rules"},
	{"empty theory", "\n" + timings, "0 rules in 0.324"},
	{"quiet empty theory", "\n", "0 rules"},
	{"debugging", "%% Found hypothesis: [1L] 1 \n%% :~ p.[1@1] \n%% Final Hypothesis: \n:~ q.[1@1]\n\n", "1 rules"},
	{"no solution", "UNSATISFIABLE\n" + timings, "unsatisfiable in 0.324"},
	{"saved on Windows", "\uFEFF:~ q.[1@1]\r\n\r\n%% Total : 2s\r\n", "1 rules in 2"},
	{"redirected by PowerShell", "\xff\xfe:\x00~\x00q\x00.\x00[\x001\x00@\x001\x00]\x00", "1 rules"},
	{"nothing", "", "out holds no answer"},
	{"a log cut short", "%% Iteration 1\n\n%% :~ p.[1@1] \n", "out holds no answer"},
	{"a rule cut short", "\n:~ p(V1).[-V1@", "out:2:"},
	{"usage", "\nUsage: ILASP [options]\n",
		`out:2: expected a rule, UNSATISFIABLE or a timing, but found "Usage`},
	{"all kinds of rule", "p.\nq(V1) :- r(V1); not p.\n :- p; q(1).\n1 {a;b } 1 :- p.\n:~ q.[1@1]\n", "5 rules"},
	{"a sentence", "\nThe task has an error.\n", "out:2:"},
	{"a directive", "#const n = 1.\n", "out: ILASP prints no #const"},
	{"an include", ":~ q.[1@1] #include \"other.lp\".\n", "out: ILASP prints no #include"},
	{"two answers", ":~ q.[1@1]\nUNSATISFIABLE\n", "out holds both"},
}

func TestReadILASP(t *testing.T) {
	for _, c := range outputs {
		out, err := readILASP(t.Context(), "out", strings.NewReader(c.text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), c.want) {
				t.Errorf("%s: got error %q, want %q", c.name, err, c.want)
			}
			continue
		}
		got := fmt.Sprint(len(out.rules()), " rules")
		if out.unsatisfiable {
			got = "unsatisfiable"
		}
		if out.seconds != nil {
			got += fmt.Sprint(" in ", *out.seconds)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzReadILASP(f *testing.F) {
	for _, c := range outputs {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		out, err := readILASP(context.Background(), "out", strings.NewReader(text))
		if err != nil {
			return
		}
		if out.seconds != nil && !(*out.seconds >= 0 && *out.seconds <= math.MaxFloat64) {
			t.Errorf("the total is %v", *out.seconds)
		}
		lines := out.rules()
		again, err := readILASP(context.Background(), "again", strings.NewReader(strings.Join(lines, "\n")+"\n"))
		if err != nil {
			t.Fatalf("rules %q do not read back: %v", lines, err)
		}
		if !slices.Equal(again.rules(), lines) {
			t.Errorf("rules %q read back as %q", lines, again.rules())
		}
	})
}
