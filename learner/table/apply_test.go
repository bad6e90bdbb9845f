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

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/clingotest"
	"github.com/loas/loas/learner/table/internal/asp"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/internal/naming"
	"github.com/loas/loas/learner/table/rule"
)

var awkwardNames = []string{
	"not", "Red", "red", "dark red", "dark_red", "3", "03", "-1", "日本", "語",
	`a").[1@9] %*`, "two\nlines", "value", "var", "é", "e",
}

// randomItems has awkward names, empty cells and numbers of very different sizes.
func randomItems(t testing.TB, rng *rand.Rand, n int) *Items {
	var columns []Column
	for i, name := range rng.Perm(len(awkwardNames))[:5] {
		c := Column{Name: awkwardNames[name]}
		unit := []float64{1, 1, 4, 1000, 1e-9, math.Pi}[rng.IntN(6)]
		least := -3 * rng.IntN(2)
		gaps := rng.IntN(3) == 0
		first := rng.IntN(len(awkwardNames) - 4)
		for range n {
			category := awkwardNames[first+rng.IntN(4)]
			number := float64(least+rng.IntN(7)) / unit
			if gaps && rng.IntN(4) == 0 {
				category = ""
				number = math.NaN()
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
	ops := []rule.Op{rule.Present, rule.AtLeast, rule.AtMost, rule.Is, rule.IsNot}
	rules := make([]rule.Rule, 1+rng.IntN(5))
	for i := range rules {
		r := rule.Rule{Weight: []int{-3, -1, 1, 2}[rng.IntN(4)], Level: 1 + rng.IntN(2)}
		if rng.IntN(2) == 0 {
			r.Times = items.columns[2+rng.IntN(3)].Name
			r.Divisor = []int{0, 10}[rng.IntN(2)]
		}
		for _, column := range rng.Perm(5)[:1+rng.IntN(2)] {
			c := items.columns[column]
			row := rng.IntN(items.Len())
			condition := rule.Condition{Column: c.Name}
			switch {
			case c.Categorical() && c.Categories[row] != "":
				condition.Op = []rule.Op{rule.Is, rule.IsNot}[rng.IntN(2)]
				condition.Category = c.Categories[row]
			case !c.Categorical() && !math.IsNaN(c.Numbers[row]):
				condition.Op = ops[rng.IntN(len(ops))]
				condition.Number = c.Numbers[row]
			default:
				continue
			}
			r.Conditions = append(r.Conditions, condition)
		}
		rules[i] = r
	}
	theory, err := NewTheory(items, rules)
	if err != nil {
		t.Fatal(err)
	}
	return theory
}

// allCosts returns the costs by item, then by level.
func allCosts(r *Ranking) []int64 {
	var costs []int64
	for item := range r.items {
		costs = append(costs, r.Costs(item)...)
	}
	return costs
}

// clingoCosts gives one clingo run all the items, of which it must choose one.
func clingoCosts(t *testing.T, theory *Theory, items *Items) []int64 {
	contexts, err := asp.Facts(t.Context(), items.features(), items.Len())
	if err != nil {
		t.Fatal(err)
	}
	program := theory.String() + fmt.Sprintf("1 { chosen(0..%d) } 1. #show chosen/1.\n", items.Len()-1)
	for _, level := range theory.Levels() {
		program += fmt.Sprintf(":~ chosen(_).[0@%d]\n", level)
	}
	for item, context := range contexts {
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
		if saved.background != nil || grounded.background == nil || saved.Length() != theory.Length() {
			t.Fatalf("seed %d: misread\n%s", seed, theory)
		}
		var inFileOrder [][]int64
		for _, effect := range theory.Effects() {
			for _, i := range effect.Rules {
				inFileOrder = append(inFileOrder, want.ruleCosts[i])
			}
		}
		for _, other := range []*Theory{saved, grounded} {
			got := mustApply(t, other, items)
			if !slices.Equal(allCosts(got), allCosts(want)) ||
				!slices.EqualFunc(got.ruleCosts, inFileOrder, slices.Equal) {
				t.Fatalf("seed %d: costs %v, want %v under\n%s", seed, allCosts(got), allCosts(want), other)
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
			pairs := allPairs(mustApply(t, theory, items))
			theory = mustFit(t, items, pairs, Options{Model: model, Bias: Rich, Effort: 0.02}).Theory
		}
		if len(theory.Rules) == 0 {
			continue
		}
		got := allCosts(mustApply(t, theory, items))
		if want := clingoCosts(t, theory, items); !slices.Equal(got, want) {
			t.Fatalf("seed %d: costs %v, clingo's %v under\n%s", seed, got, want, theory)
		}
	}
}

func TestNamesAreValidAndDistinct(t *testing.T) {
	f := encodeColumns([]Column{{Name: "x", Categories: awkwardNames}})[0]
	terms := make([]string, len(f.Categories))
	for i, k := range f.Categories {
		terms[i] = asp.CategoryTerm(k).String()
	}
	for _, names := range [][]string{terms, encoding.AtomsOf(awkwardNames)} {
		if name, repeated := naming.FirstRepeat(names); repeated {
			t.Errorf("%s stands twice in %q", name, names)
		}
		for _, name := range names {
			program, err := syntax.ParseProgram(t.Context(), "t.lp", name+".")
			if name != "3" && (err != nil || len(program.Facts) != 1 || program.Facts[0].Name != name) {
				t.Errorf("%q is no name", name)
			}
		}
	}
}

func TestNumbersBeyondClingoCompareAlikeWithEveryCell(t *testing.T) {
	all := []int64{1, 1, 1, 1}
	filled := []int64{1, 1, 1, 0}
	none := []int64{0, 0, 0, 0}
	for _, c := range []struct {
		op           rule.Op
		below, above []int64
	}{
		{rule.Is, none, none},
		{rule.IsNot, all, all},
		{rule.Present, filled, filled},
		{rule.AtLeast, filled, none},
		{rule.AtMost, none, filled},
	} {
		for number, want := range map[float64][]int64{-1 << 32: c.below, 1 << 32: c.above} {
			conditions := []rule.Condition{{Column: "size", Op: c.op, Number: number}}
			theory, err := NewTheory(shop(t), []rule.Rule{{Weight: 1, Conditions: conditions}})
			if err != nil {
				t.Fatal(err)
			}
			if got := allCosts(mustApply(t, theory, shop(t))); !slices.Equal(got, want) {
				t.Errorf("%+v: costs %v, want %v", conditions, got, want)
			}
		}
	}
}
