package explain

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/oracle"
)

func TestLocalFollowsTheRegionOfTheQuery(t *testing.T) {
	// Where x0 is low the model reads x1, and where it is high, x2.
	items := randomItems(1, 60, 12, 10)
	e := New(items, oracle.ByScore(oracle.ScoreFunc(func(item oracle.Item) float64 { return item[1+int(item[0])/5] })))
	tried := 0
	for _, q := range newPairSampler(e.originals(), Options{}.random()).draw(t.Context(), 40) {
		a, b := e.rows[q.First], e.rows[q.Second]
		j := 1 + int(a[0])/5
		if j != 1+int(b[0])/5 || a[j] == b[j] {
			continue
		}
		tried++
		x := must(e.Local(t.Context(), q, LocalOptions{}))
		if x.Query.Theory != x.Query.Model || x.Query.Model != table.LabelOf(a[j], b[j]) || x.Weak() ||
			!slices.Equal(x.Fit.Theory.Rules[0].Columns(), []string{e.columns[j].Name}) ||
			x.Rules[0].Margin*int64(x.Query.Model) <= 0 {
			t.Errorf("%v against %v:\n%s", a, b, x.Fit.Theory)
		}
	}
	if tried < 10 {
		t.Errorf("only %d queries lay in one region", tried)
	}
}

func TestLocalNeverTrainsOnTheQueryOrATestPair(t *testing.T) {
	items := readItems("id,size,colour,weight\na,1,red,2.5\nb,2,red,2.5\nc,3,blue,\nd,1,,7\ne,1,red,2.5\n")
	e := New(items, weighing(1))
	for _, q := range []Pair{{0, 1}, {2, 3}, {0, 4}, {1, 1}} {
		x := must(e.Local(t.Context(), q, LocalOptions{Options: paperOptions(All, 0)}))
		x.Train = append(x.Train, table.Pair{First: 0, Second: 1})
		checkHeldOut(t, x)
		if x.Confusion.Agreement() != 1 || x.Query.Theory != x.Query.Model {
			t.Errorf("%v: agreement %v with\n%s", q, x.Confusion.Agreement(), x.Fit.Theory)
		}
	}
}

func TestPaperNeighbourhood(t *testing.T) {
	e := recipeExplainer(t)
	opts := LocalOptions{Options: paperOptions(All, 0), Sigma: 0.1, Pairs: 105, QueryOnly: true}
	x := must(e.Local(t.Context(), Pair{3, 40}, opts))
	if len(x.Train) != 105 || !slices.Equal(Unlabelled(x.Test), []Pair{{0, 1}}) {
		t.Fatalf("%d training pairs, tested on %v", len(x.Train), x.Test)
	}
	least, shift := math.Inf(1), x.Items.Columns()[1].Numbers[0]-10*e.rows[3][1]
	squares := make([]float64, x.Items.Len())
	for j, c := range x.Items.Columns() {
		for i, n := range c.Numbers {
			noise := n - shift - 10*e.rows[[]int{3, 40}[i%2]][j]
			if n != math.Round(n) || math.Abs(noise) > 5 || i < 2 && noise != 0 {
				t.Fatalf("%s of row %d is %v", c.Name, i, n)
			}
			least, squares[i] = min(least, n), squares[i]+noise*noise
		}
	}
	if least != 0 {
		t.Errorf("the least value is %v", least)
	}
	distance := func(p table.Pair) float64 { return math.Sqrt(squares[p.First]) + math.Sqrt(squares[p.Second]) }
	byPenalty := slices.SortedFunc(slices.Values(x.Train), func(a, b table.Pair) int { return a.Penalty - b.Penalty })
	far, near := byPenalty[0], byPenalty[104]
	if far.Penalty != 1 || near.Penalty < 3 || distance(near) >= distance(far) {
		t.Errorf("penalty %d at distance %v, and %d at %v", far.Penalty, distance(far), near.Penalty, distance(near))
	}
}

func TestReversedRanks(t *testing.T) {
	if got, want := reversedRanks([]int{7, 3, 20, 7}), []int{2, 3, 1, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLocalTakesEveryChoiceOfFeaturesAndAStart(t *testing.T) {
	e := recipeExplainer(t)
	global := GlobalOptions{Options: paperOptions(All, 0), Sampling: Clique, Pairs: 45}
	start := must(e.Global(t.Context(), global)).Fit.Theory
	for choice := Influential; choice <= DirectThenIndirect; choice++ {
		for _, sigma := range []float64{0, 0.001, 1} {
			opts := LocalOptions{Options: paperOptions(choice, 8), Sigma: sigma, Pairs: 45}
			cold := must(e.Local(t.Context(), Pair{0, 9}, opts))
			opts.Fit.Start = start
			warm := must(e.Local(t.Context(), Pair{0, 9}, opts))
			if !cold.Fit.Optimal || warm.Fit.Score != cold.Fit.Score {
				t.Errorf("choice %d, sigma %v: score %d from nothing and %d from the global theory",
					choice, sigma, cold.Fit.Score, warm.Fit.Score)
			}
		}
	}
}

func TestLocalRefuses(t *testing.T) {
	e := New(readItems("id,colour\na,red\nb,red\n"), weighing(1))
	for want, opts := range map[string]LocalOptions{
		"sigma of -1":              {Sigma: -1},
		"sigma of NaN":             {Sigma: math.NaN()},
		"200000 pairs":             {Pairs: 200_000},
		"too few different values": {},
	} {
		if _, err := e.Local(t.Context(), Pair{0, 1}, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func TestLocalsEndAtTheFirstError(t *testing.T) {
	e := New(randomItems(1, 5, 6, 9), weighing(1))
	var got []bool
	for _, err := range e.Locals(t.Context(), []Pair{{0, 1}, {1, 2}, {2, 9}, {3, 4}}, LocalOptions{}) {
		got = append(got, err == nil)
	}
	if !slices.Equal(got, []bool{true, true, false}) {
		t.Errorf("successes %v", got)
	}
}
