package ground_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/clingotest"
)

// chainCases have the answer sets that clingo 5.8 gives, separated by "|".
var chainCases = []struct{ program, want string }{
	{"p(X) :- 1 < X < 4.", "p(2) p(3)"},
	{"p(X) :- X > 1, 4 > X.", "p(2) p(3)"},
	{"p(X,Y) :- 0 < X < Y < 4.", "p(1,2) p(1,3) p(2,3)"},
	{"p(X,Y) :- 0 < X, 0 < Y, X+Y = 3.", "p(1,2) p(2,1)"},
	{"p(X) :- -4 < -2*X <= 3.", "p(-1) p(0) p(1)"},
	{"p(X) :- not X < 1, not X > 2.", "p(1) p(2)"},
	{"p(X) :- not not 1 < X < 3.", "p(2)"},
	{"p(X) :- not 1 != X != 2.", "p(1) p(2)"},
	{"p(X,N) :- N = 1..3, 1 < X < N.", "p(2,3)"},
	{"q(3). p(X) :- q(N), 1 < X < N < 9.", "p(2) q(3)"},
	{"#const n = 3. p(X) :- 1 < X < n.", "p(2)"},
	{"q(a;2). p(X) :- q(X), not 1 < X < 4.", "p(a) q(2) q(a)"},
	{"p :- 2 < (1..3) < 2. q :- 2 < (1;3) < 2. r :- 1 < _ < 2. s :- 1 < _ < 3.", "s"},
	{"p :- not 0 < (1..3) < 3. q :- not 0 < (1;2) < 3.", "p"},
	{"p :- X > 3, X < 2, Y > X. q.", "q"},
	{"1 { q(1..4) } 1. 1 < X < 4 :- q(X).", "q(2)|q(3)"},
	{"1 { q(1..4) } 1. not 1 < X < 4 :- q(X).", "q(1)|q(4)"},
	{"1 { q(1..2) } 1. a; 1 < X < 4 :- q(X).", "a q(1)|q(2)"},
	{"a; 0 < X < 3 : X = 1..5. b; 0 < X < 3 : X = 4..5.", "b"},
	{"1 { q(1;5) } 1. a; 0 < X < 3 : q(X).", "a q(5)|q(1)"},
	{"n(N) :- N = { 0 < X+Y < 9 : X = 1..2, Y = 1..2 }. m(N) :- N = { 0 < (1;2) < 9 }.", "m(2) n(4)"},
	{"1 { p(X) : 1 < X < 4 } 1.", "p(2)|p(3)"},
	{"p(X) : 1 < X < 4.", "p(2)|p(3)"},
	{"q(2;3). a :- 1 < X < 4 : q(X). b :- q(X) : 0 < X < 4.", "a q(2) q(3)"},
	{"q(1;4). a :- not 1 < X < 4 : q(X). b :- q(X) : X = 1..4, not 1 < X < 4.", "a b q(1) q(4)"},
	{"n(N) :- N = { 1 < X < 4 }. m(N) :- N = { not 3 < X < 1 : X = 1..3 }.", "m(3) n(2)"},
	{"n(Y,N) :- 1 < Y < 4, N = #count { X : 0 < X < Y }.", "n(2,1) n(3,2)"},
	{"a. :~ 0 < X < 4, not 2 < X < 2.[X@1]", "a 6@1"},
	{"#show X : 1 < X < 4.", "2 3"},
}

func TestChains(t *testing.T) {
	for _, c := range chainCases {
		found, err := answers(t, mustGround(t, c.program))
		if got := strings.Join(found, "|"); got != c.want || err != nil {
			t.Errorf("%s\n got %s, %v\nwant %s", c.program, got, err, c.want)
		}
	}
}

func TestChainsThatBindNothing(t *testing.T) {
	for _, body := range []string{
		"1 < X != 4", "1 < X < a", "not 1 > X > 4", "1 < X/2 < 4", "q(N), 0 < X < N", "X < Y < X", "0 < X*X < 9",
	} {
		_, err := ground.Ground(t.Context(), parse(t, "p(X) :- "+body+"."))
		wantRefusal(t, body, err, "unsafe variable")
	}
}

func TestChainsInQueries(t *testing.T) {
	queries, in := compileQueries(t, "p(1..5).", `
		:~ p(X), 1 < X < 4.[X@1, X]
		:~ p(X), not 3 < X < 3.[1@1, X]
		:~ p(X), 0 < Y < 3.[Y@1, X, Y]`)
	costs := make([]int64, 3)
	check(queries.NewEvaluator().Costs(t.Context(), in, nil, costs))
	if want := []int64{5, 5, 15}; !slices.Equal(costs, want) {
		t.Errorf("got %v, want %v", costs, want)
	}
}

func pickText(r *rand.Rand, options ...string) string { return options[r.IntN(len(options))] }

// randomChain compares linear terms in X and Y, most often between two small integers.
func randomChain(r *rand.Rand) string {
	relations := []string{"<", "<", "<=", "<=", "<", "<=", "=", "!=", ">", ">="}
	chain := fmt.Sprint(r.IntN(6) - 5)
	for range 1 + r.IntN(2) {
		term := pickText(r, "X", "Y", "X", "Y", "X", "Y", "X+Y", "X-Y", "2*X+1", "-Y", "3*(1-X)", "Y*-2")
		chain += " " + pickText(r, relations...) + " " + term
	}
	return fmt.Sprint(chain, " ", pickText(r, relations...), " ", r.IntN(6))
}

func randomChains(r *rand.Rand) string {
	return randomChain(r) + ", " + randomChain(r) + ", " + pickText(r, "", "not ", "not not ") + randomChain(r)
}

// TestBoundsLoseNoValue compares the bounds that the grounder infers with a
// plain search through more integers than they can allow.
func TestBoundsLoseNoValue(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	compared := 0
	for range 1000 {
		rule := "p(X,Y) :- " + randomChains(r)
		in, err := ground.Ground(t.Context(), parse(t, rule+"."))
		if err != nil {
			wantRefusal(t, rule, err, "unsafe variable")
			continue
		}
		got := shown(in, nil)
		want := shown(mustGround(t, "#show p/2. n(-40..40). "+rule+", n(X), n(Y)."), nil)
		if !slices.Equal(got, want) {
			t.Errorf("%s\n got %v\nwant %v", rule, got, want)
		}
		compared += min(len(want), 1)
	}
	if compared < 100 {
		t.Errorf("only %d rules derived anything", compared)
	}
}

// TestRandomChainsMatchClingo also checks that loas takes each rule that clingo finds safe.
func TestRandomChainsMatchClingo(t *testing.T) {
	clingo := clingotest.Path(t)
	ask := func(program string) (atoms []string, ok bool) {
		cmd := exec.CommandContext(t.Context(), clingo, "--text", "-Wnone")
		cmd.Stdin = strings.NewReader(program)
		out, err := cmd.Output()
		return strings.Fields(strings.ReplaceAll(string(out), ".", "")), err == nil
	}
	if _, ok := ask("p(X) :- 0 < X < 2."); !ok {
		t.Skip("this clingo has no chained comparisons")
	}
	r := rand.New(rand.NewPCG(*firstSeed, 3))
	for range 4 * *batches {
		program := fmt.Sprintf(pickText(r,
			"p(X,Y) :- %s, %s.",
			"q(-1..2). p(X,Y) :- q(X), %s, %s.",
			"p(N) :- N = #count { X,Y : %s, %s }.",
			"p(X,N) :- X = -2..2, N = #sum { Y : %s, %s }.",
			"p(N) :- N = { not %[2]s : %[1]s }.",
			"p(N) :- N = { %[2]s : %[1]s }.",
			"p :- %[2]s : %[1]s.",
		), randomChains(r), randomChain(r))
		want, safe := ask(program)
		if !safe {
			continue
		}
		if got := shown(mustGround(t, program), nil); answer(got, nil) != answer(want, nil) {
			t.Errorf("%s\n  loas: %v\nclingo: %v", program, got, want)
		}
	}
}
