package syntax

import (
	"slices"
	"strings"
	"testing"
)

// printCases pair text with how it prints. An empty want means unchanged.
var printCases = []struct{ in, want string }{
	{in: `p(1,-2,a,"x\"y\\z\n",f(g(b)),(1,2),(1,),(),#inf,#sup).`},
	{in: "-p(-a)."},
	{in: `p("a\").").` + "\n" + `p("a\").b").` + "\n" + `p("a\\",".").`},
	{in: "p(-2147483648,2147483647)."},
	{"p(0x1f, 0b11, 007, q(), (((a))), a').", "p(31,3,7,q,a,a')."},
	{in: `p(1+2*3,(1+2)*3,1-(2-3),1-2-3,2**(3**4),(2**3)**4,-X**2,-(X+1),|X-1|,~X,X\2,X&1?2^3,1-(-1)).`},
	{in: "p(1..3,(1..2)+1,(a;b))."},
	{in: "-p(1,2;3;)."},
	{"p((1,2;3)).", "p(((1,2);3))."},
	{in: "a :- b, not c, not not d, not X < 2, #true, not #false."},
	{"a :- X == 1; X <> 2.", "a :- X = 1, X != 2."},
	{"a | b, c : d.", "a; b; c : d."},
	{in: ":- a : b, c; d."},
	{in: "0 < X < 9 :- not 1 < X != Y >= 2, 1 { 1 = Z = 1 : 0 < Z < 2 }."},
	{in: "1 { a(X) : b(X), not c; d } 2 :- e."},
	{"1 <= { a, b } <= 1.", "1 { a; b } 1."},
	{in: "{ a } = 1."},
	{"a :- N = #count { X,Y : p(X,Y); 1 }.", "a :- #count { X,Y : p(X,Y); 1 } = N."},
	{in: "a :- not 1 < #sum+ { X : p(X) } != 3, 2 { b; not c }, #min { X : p(X) } < #sup."},
	{in: "1 #sum { X,a : p(X) : d(X) } 3."},
	{in: ":~ a(X,Y), not b, V1 < V2.[-V1@2, V1]"},
	{":~ a. [1]", ":~ a.[1@0]"},
	{"#maximize { X@2,Y : p(X,Y); 1 }.", ":~ p(X,Y).[-X@2, Y]\n:~ .[-1@0]"},
	{in: "#const n = 1+2."},
	{in: "#show.\n#show -p/1.\n#show f(X) : p(X)."},
	{"#program base. #defined p/1. a. % b.\n%* c. %* d. *% \n*% e.", "a.\ne."},
	{"%**** banner\na.\n%**** banner\nb.", "a.\nb."},
	{in: "#pos(e(1)@3, {p(1+1), -q}, {r}, {a. b :- a.})."},
	{"#neg({}, {}, {}).", "#neg({}, {})."},
	{"#brave_ordering(a, b).", "#brave_ordering(a, b, <)."},
	{"#brave_ordering(a, b, ==).", "#brave_ordering(a, b, =)."},
	{"#cautious_ordering(o@0, a, f(b)).", "#cautious_ordering(o, a, f(b), <)."},
	{in: "#brave_ordering(@2, a, b, >=)."},
	{in: "#modeo(2, p(var(t),const(c)), (positive, anti_reflexive)).\n#modeo(var(t)\\2 != 0)."},
	{in: "#modeo(1 < var(t)).\n#constant(c, 2..4).\n#weight(-1).\n#weight(t).\n#maxv(0).\n#max_penalty(9)."},
	{"#maxp(1). #maxp(3).", "#maxp(3)."},
	{"#bias(\":- p(X), X\\2 = 0.\n q(\\\"s\\\").\").",
		`#bias(":- p(X), X\\2 = 0.").` + "\n" + `#bias("q(\"s\").").`},
	{in: "2 ~ :~ exp(A), rec(B).[-1*A-2*B@1, A, B]"},
	{in: "#modeh(p(var(t)+1)).\n#modeha(1, q(const(c))).\n#modeb(2, r(var(t),_), (negative)).\n#modec(var(t) < 2)."},
	{in: "#minhl(0).\n#maxhl(3).\n#disallow_multiple_head_variables."},
	{"0 ~ p. 2 ~  :- p; q. 3 ~ 1 {a;b : c } 1 :- d. 2 ~ a; b.",
		"0 ~ p.\n2 ~ :- p, q.\n3 ~ 1 { a; b : c } 1 :- d.\n2 ~ a; b."},
	{in: "1 ~ p(X) :- q(X), not q(X).\n1 ~ q(X) :- q(X) < 2, q(X)..3 = Y, p(X) : q(X); not q(X), p(X;1)."},
	{in: "#pos({p(_)}, {q(_,f(_))})."},
	{"#ilasp_script\nx = 'é' $\n#end. a.", "a."},
}

func TestPrint(t *testing.T) {
	for _, c := range printCases {
		want := c.want
		if want == "" {
			want = c.in
		}
		task, err := ParseTask(t.Context(), "f", c.in)
		if err != nil {
			t.Errorf("%s: %v", c.in, err)
		} else if got := strings.TrimSuffix(task.String(), "\n"); got != want {
			t.Errorf("%s\n got %s\nwant %s", c.in, got, want)
		}
	}
}

func parseValue(t *testing.T, text string) Term {
	t.Helper()
	program, err := ParseProgram(t.Context(), "f", "p("+text+").")
	if err != nil {
		t.Fatal(err)
	}
	return program.Facts[0].Args[0]
}

func TestTextStaysText(t *testing.T) {
	for _, text := range []string{"", "plain", "Upper", "not", `"). evil("`, "a\\", "a\r\nb", "100%", "é", "1"} {
		got := parseValue(t, Str(text).String())
		if got.Name != text || got.Kind != String {
			t.Errorf("%q came back as %v", text, got)
		}
	}
}

func TestCompareFollowsClingo(t *testing.T) {
	want := parseValue(t, `(#inf,-1,2,(),a,b,-a,"a","b",(9,),f(1),f(a),g(0),(1,1),a(1,1),-a(1),#sup)`)
	got := slices.Clone(want.Args)
	slices.Reverse(got)
	slices.SortFunc(got, Compare)
	if Compare(Tuple(got...), want) != 0 {
		t.Errorf("sorted as %v", Tuple(got...))
	}
}
