package theory

import (
	"testing"

	"github.com/loas/loas/ground/syntax"
)

func TestNamesIgnoreOnlySpelling(t *testing.T) {
	name := func(text string) string {
		program, err := syntax.ParseProgram(t.Context(), "rule", text)
		if err != nil {
			t.Fatal(err)
		}
		if len(program.Weaks) > 0 {
			return WeakName(program.Weaks[0])
		}
		return RuleName(program.Rules[0])
	}
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{":~ p(X,Y), q(Y).[Y@1,X,Y]", ":~ q(A), p(B,A).[A@7,loas(2),A,B]", true},
		{":~ p(X,Y).[Y@1,X,Y]", ":~ p(X,Y).[X@1,X,Y]", false},
		{":~ p(X,Y).[1@1,X,Y]", ":~ p(X,Y).[1@1,X]", false},
		{":- e(A,B), e(B,C), e(C,D), e(D,A).", ":- e(A,C), e(B,D), e(D,A), e(C,B).", true},
		{":- e(A,B), e(B,C), e(C,D), e(D,A).", ":- e(A,B), e(B,A), e(C,D), e(D,C).", false},
		{`p(X) :- q(X,"A").`, `p(X) :- q(X,"B").`, false},
		{"p(X) :- q(X).", "q(X) :- p(X).", false},
		{"0 { p(X); r(X) } 1 :- q(X).", "0 { r(Y); p(Y) } 1 :- q(Y).", true},
	} {
		if same := name(c.a) == name(c.b); same != c.same {
			t.Errorf("%s and %s have the same name: %v", c.a, c.b, same)
		}
	}
}
