package table

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loas/loas/internal/clingotest"
)

var awkwardNames = []string{"not", "Red", "red", "dark red", "dark_red", "3", "03", "-1", "日本", "語", `a").[1@9] %*`, "two\nlines", "value", "var", "é", "e"}

// randomItems has awkward names, empty cells and numbers of very different sizes.
var aspName = regexp.MustCompile(`^_*[a-z]\w*$`)

func randomItems(t testing.TB, rng *rand.Rand, n int) *Items {
	var columns []Column
	for i, name := range rng.Perm(len(awkwardNames))[:5] {
		c := Column{Name: awkwardNames[name]}
		unit, least := []float64{1, 1, 4, 1000, 1e-9, math.Pi}[rng.IntN(6)], -3*rng.IntN(2)
		gaps, first := rng.IntN(3) == 0, rng.IntN(len(awkwardNames)-4)
		for range n {
			category, number := awkwardNames[first+rng.IntN(4)], float64(least+rng.IntN(7))/unit
			if gaps && rng.IntN(4) == 0 {
				category, number = "", math.NaN()
			}
			if i < 2 {
				c.Categories = append(c.Categories, category)
			} else {
				c.Numbers = append(c.Numbers, number)
			}
		}
		columns = append(columns, c)
	}
	return mustItems(t, nil, columns...)
}

func randomTheory(t testing.TB, rng *rand.Rand, items *Items) *Theory {
	rules := make([]Rule, 1+rng.IntN(5))
	for i := range rules {
		r := Rule{Weight: []int{-3, -1, 1, 2}[rng.IntN(4)], Level: 1 + rng.IntN(2)}
		if rng.IntN(2) == 0 {
			r.Times, r.Divisor = items.columns[2+rng.IntN(3)].Name, []int{0, 10}[rng.IntN(2)]
		}
		for _, column := range rng.Perm(5)[:1+rng.IntN(2)] {
			c, row := items.columns[column], rng.IntN(items.Len())
			if c.Categorical() && c.Categories[row] != "" {
				r.Conditions = append(r.Conditions, Condition{Column: c.Name, Op: Op(rng.IntN(2)), Category: c.Categories[row]})
			} else if !c.Categorical() && !math.IsNaN(c.Numbers[row]) {
				r.Conditions = append(r.Conditions, Condition{Column: c.Name, Op: Present + Op(rng.IntN(5)), Number: c.Numbers[row]})
			}
		}
		rules[i] = r
	}
	theory, err := NewTheory(items, rules)
	if err != nil {
		t.Fatal(err)
	}
	return theory
}

// clingoCosts gives one clingo run all the items, of which it must choose one.
func clingoCosts(t *testing.T, theory *Theory, items *Items) []int64 {
	var features []*feature
	for i := range items.features() {
		features = append(features, &items.features()[i])
	}
	program := theory.String() + fmt.Sprintf("1 { chosen(0..%d) } 1. #show chosen/1.\n", items.Len()-1)
	for _, level := range theory.Levels() {
		program += fmt.Sprintf(":~ chosen(_).[0@%d]\n", level)
	}
	for item, context := range facts(features, items.Len()) {
		for _, fact := range context.Facts {
			program += fmt.Sprintf("%s :- chosen(%d).\n", fact, item)
		}
	}
	levels := len(theory.Levels())
	costs := make([]int64, items.Len()*levels)
	output := clingotest.Run(t, program, "0", "--opt-mode=enum")
	answers := regexp.MustCompile(`chosen\((\d+)\)\nOptimization: (.*)`).FindAllStringSubmatch(output, -1)
	if len(answers) != items.Len() {
		t.Fatalf("clingo said\n%s\nof\n%s", output, program)
	}
	for _, answer := range answers {
		item, _ := strconv.Atoi(answer[1])
		for level, cost := range strings.Fields(answer[2]) {
			costs[item*levels+level], _ = strconv.ParseInt(cost, 10, 64)
		}
	}
	return costs
}

func TestSavedAndGroundedTheoriesAgree(t *testing.T) {
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 1))
		items := randomItems(t, rng, 12)
		theory := randomTheory(t, rng, items)
		want := mustApply(t, theory, items)
		saved := mustRead(t, theory.String())
		grounded := mustRead(t, theory.String()+"unused.")
		if saved.general != nil || grounded.general == nil || saved.Length() != theory.Length() {
			t.Fatalf("seed %d: misread\n%s", seed, theory)
		}
		for _, other := range []*Theory{saved, grounded} {
			got := mustApply(t, other, items)
			if !slices.Equal(got.costs, want.costs) || !slices.EqualFunc(got.ruleCosts, want.ruleCosts, slices.Equal) {
				t.Fatalf("seed %d: costs %v, want %v under\n%s", seed, got.costs, want.costs, other)
			}
		}
	}
}

func TestClingoGivesTheSameCosts(t *testing.T) {
	for seed := range uint64(45) {
		rng := rand.New(rand.NewPCG(seed, 2))
		items := randomItems(t, rng, 12)
		theory := randomTheory(t, rng, items)
		if model := []Model{"", Scorecard, Lexicographic}[seed%3]; model != "" {
			theory = mustFit(t, items, allPairs(mustApply(t, theory, items)), Options{Model: model, Bias: Rich, Effort: 0.02}).Theory
		}
		if len(theory.Rules) == 0 {
			continue
		}
		if got, want := mustApply(t, theory, items).costs, clingoCosts(t, theory, items); !slices.Equal(got, want) {
			t.Fatalf("seed %d: costs %v, clingo's %v under\n%s", seed, got, want, theory)
		}
	}
}

func TestScalesKeepOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		numbers := make([]float64, 2+rng.IntN(8))
		size, offset := rng.IntN(40)-20, []float64{0, 0, 1.7e9, -1e300}[rng.IntN(4)]
		for i := range numbers {
			numbers[i] = offset + float64(rng.IntN(21)-10)*math.Pow10(size+rng.IntN(2)*rng.IntN(20))
		}
		s := newScale(numbers)
		probes := append(slices.Clone(numbers), numbers[0]/2+numbers[1]/2)
		for i, a := range probes {
			for j, b := range probes {
				strict := max(i, j) < len(numbers)
				if x, y := s.integer(a), s.integer(b); a < b && (x > y || strict && x == y) || !fitsClingo(x) || s.integer(s.number(x)) != x {
					t.Fatalf("%v and %v became %d and %d under %+v", a, b, x, y, s)
				}
			}
		}
		if err := s.check(); err != nil {
			t.Fatal(err, s)
		}
	}
	if s := newScale([]float64{0.1, 19.99, 3, math.NaN()}); s.Decimals != 2 || s.Pins != nil {
		t.Errorf("prices got %+v", s)
	}
}

func TestNamesAreValidAndDistinct(t *testing.T) {
	f := encodeColumns([]Column{{Name: "x", Categories: awkwardNames}})[0]
	terms := make([]string, len(f.Categories))
	for i, k := range f.Categories {
		terms[i] = k.term().String()
	}
	for _, names := range [][]string{terms, atomsOf(awkwardNames)} {
		if name, repeated := firstRepeat(names); repeated {
			t.Errorf("%s stands twice in %q", name, names)
		}
		for _, name := range names {
			if name == "not" || !aspName.MatchString(name) && name != "3" {
				t.Errorf("%q is no name", name)
			}
		}
	}
}

func TestDecide(t *testing.T) {
	ranking := mustApply(t, mustRead(t, ":~ colour(3).[1@2]\n:~ value(size,V).[-V@1,a]\n:~ colour(red).[-4@1,b]"), shop(t))
	for _, c := range []struct{ first, second, label, rule int }{{0, 3, 1, 0}, {1, 0, -1, 2}, {2, 0, 1, 1}, {1, 1, 0, -1}} {
		if label, rule := ranking.Decide(c.first, c.second); int(label) != c.label || rule != c.rule {
			t.Errorf("%+v: got label %d by rule %d", c, label, rule)
		}
	}
	if order := ranking.Order(); !slices.Equal(order, []int{2, 0, 1, 3}) {
		t.Errorf("order %v", order)
	}
}

func TestMeasures(t *testing.T) {
	var c Confusion
	for _, pair := range [][2]Label{{First, First}, {First, First}, {First, Second}, {Tie, First}, {Second, Second}} {
		c.Add(pair[0], pair[1])
	}
	c.Merge(c)
	label, baseline := c.Commonest()
	got := []float64{float64(c.Total()), c.Agreement(), c.Fidelity(), c.Precision(), c.Recall(), float64(label), baseline}
	want := []float64{10, 0.6, 2.2 / 3, (2.0/3 + 0.5) / 3, (2.0/3 + 1) / 3, 1, 0.6}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPairsOf(t *testing.T) {
	pairs, total := PairsOf([][]Scored{{{4, 2}, {5, 2}, {6, 3}}, {{7, 0}}, {{8, 1}, {9, 0}}}, 1)
	if want := []Pair{{4, 5, Tie, 0}, {4, 6, Second, 0}, {5, 6, Second, 0}, {8, 9, First, 0}}; total != 4 || !slices.Equal(pairs, want) {
		t.Errorf("got %v of %d", pairs, total)
	}
	long := make([]Scored, 10_000)
	for i := range long {
		long[i].Item = i
	}
	pairs, _ = PairsOf([][]Scored{long}, 1)
	if n := len(pairs); math.Abs(float64(n)/MaxImpliedPairs-1) > 0.01 || pairs[n-1].First < 9900 {
		t.Errorf("sampled %d pairs, ending with %v", n, pairs[n-1])
	}
}
