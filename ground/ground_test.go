package ground_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
)

func mustGround(t testing.TB, text string) *ground.Instance {
	t.Helper()
	in, err := ground.Ground(t.Context(), parse(t, text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return in
}

func TestGroundingDecides(t *testing.T) {
	for _, c := range []struct{ program, want string }{
		{"e(1,2;2,3;3,1;4,1). r(1). r(Y) :- e(X,Y), r(X). u(X) :- e(X,_), not r(X). #show u/1.", "[u(4)]"},
		{"a :- not b. b :- not a, c.", "[a]"},
		{"{ a }. a.", "[a]"},
		{"n(0..4). even(0). even(X+1) :- n(X), not even(X). #show even/1.", "[even(0) even(2) even(4)]"},
		{"owns(a,b,60;a,c,20;b,c,40). ctl(X,Y) :- owns(X,_,_), owns(_,Y,_), " +
			"#sum { S : owns(X,Y,S); S,Z : ctl(X,Z), owns(Z,Y,S) } > 50. #show ctl/2.", "[ctl(a,b) ctl(a,c)]"},
		{"e(1,2;2,3). n(1..3). ok(X) :- n(X), ok(Y) : e(X,Y). #show ok/1.", "[ok(1) ok(2) ok(3)]"},
		{"p(2147483647;-2147483648;1073741824). q(X) :- p(X), X > 1073741823. #show q/1.",
			"[q(1073741824) q(2147483647)]"},
		{`p(-7/2, -7\2, 2**-1, 0**0, (-1)**2147483647, |-3|, ~0). p(1/0). p(a+1).`, "[p(-3,-1,0,1,-1,3,-1)]"},
		{"#const a = b+1. #const b = 1. a. p(a,-a).", "[a p(2,-2)]"},
		{"p(5). q(X) :- p(2*X+1). r(X,Y) :- (X,f(Y-1)) = (1,f(2)).", "[p(5) q(2) r(1,3)]"},
		{"p(3). q :- p(1..2000000000).", "[q p(3)]"},
		{"m(X,Y) :- X = #min { Z : no(Z) }, Y = #max { Z : no(Z) }.", "[m(#sup,#inf)]"},
		{"-p(1). q :- not -p(_). r :- not not -p(_).", "[r -p(1)]"},
		{"a. #show. #show b : a.", "[b]"},
	} {
		in := mustGround(t, c.program)
		if got := fmt.Sprint(shown(in, nil)); got != c.want || !in.Decided() {
			t.Errorf("%s\n got %s with %d rules\nwant %s", c.program, got, len(in.Program.Rules), c.want)
		}
	}
	for _, program := range []string{"a. :- a.", "a. -a.", "a :- not b. b :- not a, c. :- a."} {
		if in := mustGround(t, program); !in.Inconsistent() {
			t.Errorf("%s: grounding left %v", program, in.Program)
		}
	}
}

func wantRefusal(t *testing.T, program string, err error, want string) {
	t.Helper()
	if _, ok := errors.AsType[*syntax.Error](err); !ok || !strings.Contains(err.Error(), want) {
		t.Errorf("%.80s\n got %v\nwant %s", program, err, want)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ program, want string }{
		{"a.\n  p(X) :- not q(X).", "test.lp:2:3: unsafe variable X"},
		{"p(X) :- q(Y).", "unsafe variable X"},
		{":- q(X*X), Y < 1.", "unsafe variables Y, X"},
		{"p(_).", "unsafe variable _"},
		{"{ p(X) : not q(X) }.", "unsafe variable X:"},
		{":- #count { X : q(Y) } > 1.", "unsafe variable X"},
		{"p(X) :- #count { 1 : q(X) } > 1.", "unsafe variable X"},
		{"p(X) :- not X = #count { 1 : q }.", "unsafe variable X"},
		{":~ a.[X@1]", "unsafe variable X"},
		{"p(2147483647).\nq(X+1) :- p(X).", "test.lp:2:1: overflow: 2147483647+1"},
		{"p(2**31).", "overflow: 2**31"},
		{"p(-2147483648). q(-X) :- p(X).", "overflow"},
		{"p(-2147483648/(-1)).", "overflow"},
		{"p(65536).\n:~ p(X).[X*X@1]", "test.lp:2:1: overflow"},
		{"p(2147483647;1). s(S) :- S = #sum { X : p(X) }.", "overflow"},
		{"#const a = f(b). #const b = a.", "depends on itself"},
		{"#const a = 1. #const a = 2.", "already has another value"},
		{"#const a = 1..2.", "must be one value"},
		{"#const a = 1/0.", "undefined"},
		{"a :- #count { 1 : a; 2 : b } != 1. b :- a.", `positive recursion through an aggregate with "!="`},
		{"{ c }. a :- #sum { 1 : a; -1 : b } >= 0. b :- a, c.",
			"positive recursion through a #sum with weights of both signs"},
		{"a : b; c. b :- c.", "a condition that depends on the disjunction"},
		{"a(1..2) : b; c.", "an interval or pool"},
		{"not a : b; c.", `an atom under "not"`},
		{"n(1..2000000000).", "test.lp:1:1: the interval 1..2000000000 has more than"},
		{"p(a). p(f(X)) :- p(X).", "test.lp:1:7: this builds a term of more than"},
		{"p(a). p(f(X,X)) :- p(X).", "this builds a term of more than"},
		{"p(" + strings.Repeat("(1;2),", 80) + "0).", "pools expanded"},
		{":- " + strings.Repeat("p(1;2), ", 80) + "a.", "pools expanded"},
		{":- " + strings.Repeat("a, ", ground.MaxBody) + "a.", "more than 10000 literals"},
		{":- p(" + strings.Repeat("_,", ground.MaxVariables) + "_).", "more than 1000 variables"},
	} {
		_, err := ground.Ground(t.Context(), parse(t, c.program))
		wantRefusal(t, c.program, err, c.want)
	}
}

func TestEndlessGroundingIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills the limit")
	}
	const program = "{ n(0) }. n(X+1) :- n(X)."
	_, err := ground.Ground(t.Context(), parse(t, program))
	wantRefusal(t, program, err, "test.lp:1:11: the ground program outgrows the limit")
}

// cancelledLater is a context that ends once it has been asked often enough to be past planning.
type cancelledLater struct {
	context.Context
	asked int
}

func (c *cancelledLater) Err() error {
	c.asked++
	if c.asked > 500 {
		return context.Canceled
	}
	return nil
}

func TestCancellation(t *testing.T) {
	const slow = "n(A), n(B), n(C), n(D), A+B+C+D < 0"
	for _, program := range []string{"n(0). n(X+1) :- n(X).", "n(1..999). :- " + slow + "."} {
		if _, err := ground.Ground(&cancelledLater{Context: t.Context()}, parse(t, program)); err != context.Canceled {
			t.Errorf("%s: got %v", program, err)
		}
	}
	queries, in := compileQueries(t, "n(1..999).", ":~ "+slow+".[1]")
	evaluator := queries.NewEvaluator()
	if err := evaluator.Costs(&cancelledLater{Context: t.Context()}, in, nil, []int64{0}); err != context.Canceled {
		t.Errorf("Costs: got %v", err)
	}
	if _, _, err := queries.Ground(&cancelledLater{Context: t.Context()}, in); err != context.Canceled {
		t.Errorf("Ground: got %v", err)
	}
}

// TestPlanningIsCancelled has one statement whose every level of nesting is slow to plan.
func TestPlanningIsCancelled(t *testing.T) {
	const depth = 1000
	for _, innermost := range []string{"(1;2)", "X"} {
		program := ":- p(" + strings.Repeat("f(", depth) + innermost + strings.Repeat(")", depth) + ")."
		_, err := ground.Compile(&cancelledLater{Context: t.Context()}, parse(t, program))
		if err != context.Canceled {
			t.Errorf("%s: got %v", innermost, err)
		}
	}
}

func compileQueries(t *testing.T, context, weaks string) (*ground.Queries, *ground.Instance) {
	g, err := ground.Compile(t.Context(), syntax.Program{})
	check(err)
	in, err := g.Ground(t.Context(), parse(t, context))
	check(err)
	queries, err := g.Queries(t.Context(), parse(t, weaks).Weaks)
	check(err)
	return queries, in
}

func TestQueryFaults(t *testing.T) {
	const huge = ":~ n(A), n(B), n(C), n(D), n(E).[2000000000@1, A, B, C, D, E]"
	queries, in := compileQueries(t, "n(1..9999).", huge)
	err := queries.NewEvaluator().Costs(t.Context(), in, nil, []int64{0})
	wantRefusal(t, huge, err, "test.lp:1:1: overflow: the cost")

	g, err := ground.Compile(t.Context(), syntax.Program{})
	check(err)
	for _, unsafe := range []string{
		":~ not p(X).[1, X]", ":~ p.[X]", ":~ p.[1, X]", ":~ p(X), X < Y.[X, Y]", ":~ p(X).[1, X, _]",
	} {
		_, err = g.Queries(t.Context(), parse(t, ":~ p(X).[1, X]\n"+unsafe).Weaks)
		wantRefusal(t, unsafe, err, "test.lp:2:1: unsafe variable")
	}
}

func TestCostsDoNotAllocate(t *testing.T) {
	queries, in := compileQueries(t, "p(1..9). e(1,2;2,3).", `
		:~ p(X), e(X,Y), not p(Y+7).[-X@1, X, Y]
		:~ e(X,_), p(Y).[X*Y@1, f(X)]
		:~ p(X), S = #sum { Y : e(X,Y) }, p(Z) : e(Z,X).[S@1]`)
	evaluator := queries.NewEvaluator()
	costs := make([]int64, 3)
	allocations := testing.AllocsPerRun(10, func() { check(evaluator.Costs(t.Context(), in, nil, costs)) })
	if want := []int64{-2, 135, 5}; allocations > 0 || !slices.Equal(costs, want) {
		t.Errorf("got %v with %v allocations, want %v with none", costs, allocations, want)
	}
}

func TestContexts(t *testing.T) {
	background := parse(t, "#const k = 2. n(1..2). { c(X) : n(X) }. s(X) :- n(X), on(X).")
	g, err := ground.Compile(t.Context(), background, parse(t, "on(1)."))
	check(err)
	in, err := g.Ground(t.Context(), parse(t, "on(k). other."))
	check(err)
	for atom, want := range map[string]ground.Truth{
		"n(1+1)": ground.True, "s(k)": ground.True, "other": ground.True, "c(1)": ground.Open,
		"s(1)": ground.False, "n(1/0)": ground.False, "-n(1)": ground.False,
	} {
		term := parseTerm(t, atom)
		if got, lit, err := in.Lookup(term); got != want || (lit != 0) != (want == ground.Open) || err != nil {
			t.Errorf("%s: got %v, %v, %v, want %v", atom, got, lit, err, want)
		}
	}
	for _, context := range []string{"n(3).", "{ n(3) } :- on(1)."} {
		_, err = g.Ground(t.Context(), parse(t, context))
		wantRefusal(t, context, err, "defines n/1")
	}
	if tooLarge := int64(1) << 31; tooLarge <= math.MaxInt { // a 32-bit int cannot hold it
		_, err = g.Ground(t.Context(), syntax.Facts(syntax.Fun("on", syntax.Int(int(tooLarge)))))
		wantRefusal(t, "2^31", err, "in the fact on(2147483648): overflow")
	}

	term := parseTerm(t, "(f(k..3);a;f(2);1/0)")
	if values, err := g.Values(t.Context(), syntax.Pos{}, term); fmt.Sprint(values) != "[f(2) f(3) a]" || err != nil {
		t.Errorf("got the values %v, %v", values, err)
	}
}
