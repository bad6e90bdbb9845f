package explain

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/internal/sharedtest"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/oracle"
)

// The columns of stones.
const (
	carat = iota
	colour
	clarity
	depth
	width
)

// stones is a made-up table in which the width follows the carat closely.
func stones(rows int) *table.Items {
	random := rand.New(rand.NewPCG(1, 0))
	text := "id,carat,colour,clarity,depth,width\nheavy,1.51,I,c1,61,7.4\npale,1.5,F,c2,63,7.3\n"
	for i := range rows {
		weight := 0.2 + 2*random.Float64()*random.Float64()
		text += fmt.Sprintf("s%d,%.2f,%c,c%d,%.1f,%.2f\n", i, weight, 'D'+random.IntN(7), random.IntN(4),
			62+1.5*random.NormFloat64(), 6.4*math.Cbrt(weight))
	}
	return readItems(text)
}

func scoring(score func(oracle.Item) float64) oracle.Oracle {
	return oracle.ByScore(oracle.ScoreFunc(score))
}

func effectColumns(x *Explanation) (names []string) {
	for _, e := range x.Effects {
		names = append(names, strings.Join(e.Columns, " with "))
	}
	slices.Sort(names)
	return names
}

func TestAnAdditiveModelGetsTheShapeOfEachColumn(t *testing.T) {
	model := scoring(func(s oracle.Item) float64 { return 3*math.Log(s[carat]) - math.Abs(s[depth]-62) + s[clarity]/2 })
	x := must(New(stones(700), model).Global(t.Context(), GlobalOptions{Profiles: true, Pairs: 2000}))
	want := []string{"carat", "clarity", "depth"}
	if !slices.Equal(effectColumns(x), want) || x.Scale != Score || x.Agreement.Low < 0.97 {
		t.Fatalf("on the scale %s:\n%s", x.Scale, x)
	}
	for _, p := range x.Profiles {
		for i := range p.Theory {
			if math.Abs(p.Theory[i]-p.Model[i]) > 0.25 {
				t.Errorf("%s %s: %v points for a score of %v",
					p.Column.Name, cellText(p.Column, i), p.Theory[i], p.Model[i])
			}
		}
	}
	if page := everything(t, x); len(x.Profiles) != 3 || strings.Count(page, "<svg") != 3 {
		t.Errorf("%d profiles and %d plots", len(x.Profiles), strings.Count(page, "<svg"))
	}
}

func TestLocalPointsAreInTheModelsUnits(t *testing.T) {
	model := scoring(func(s oracle.Item) float64 { return 4*s[carat] - 3*math.Floor(s[colour]/4) })
	x := must(New(stones(100), model).Local(t.Context(), Pair{1, 0}, LocalOptions{}))
	points := map[string]float64{}
	for _, e := range x.Effects {
		points[e.Columns[0]] = e.Points
	}
	if len(points) != 2 || points["carat"] != -0.04 || points["colour"] != 3 {
		t.Errorf("the points are %v in\n%s", points, x)
	}
}

func TestTheScaleSuitsTheScores(t *testing.T) {
	sum := func(s oracle.Item) float64 { return 4*s[carat] + s[depth] - 65 }
	probability := scoring(func(s oracle.Item) float64 { return 1 / (1 + math.Exp(-sum(s))) })
	for _, test := range []struct {
		model oracle.Oracle
		want  Scale
	}{
		{scoring(func(s oracle.Item) float64 { return 0.5 + sum(s)/100 }), Score},
		{probability, LogOdds},
		{Reversed(probability), LogOdds},
		{scoring(func(s oracle.Item) float64 { return math.Exp(sum(s)) }), Order},
	} {
		x := must(New(stones(700), test.model).Global(t.Context(), GlobalOptions{Pairs: 400}))
		if x.Scale != test.want || x.Agreement.Share < 0.98 {
			t.Errorf("the scale is %s, not %s:\n%s", x.Scale, test.want, x)
		}
	}
}

// A regression gives every input some coefficient, which then settles the ties of the one that counts.
func TestTinyCoefficientsAreNamedButGetNoRule(t *testing.T) {
	e := New(randomItems(1, 80, 3, 60), weighing(1, 0.001, -0.002))
	x := must(e.Global(t.Context(), GlobalOptions{Pairs: 2000}))
	if !slices.Equal(effectColumns(x), []string{"x0"}) || !strings.Contains(x.leftOut(), "x1 (0.1%), x2 (0.2%)") {
		t.Errorf("got\n%s", x)
	}
	if x.Confusion.Precision() < 0.97 || x.Confusion.Recall() < 0.97 {
		t.Errorf("precision %v and recall %v", x.Confusion.Precision(), x.Confusion.Recall())
	}
}

func TestAColumnThatIsLeftOutMayHaveADirection(t *testing.T) {
	opts := GlobalOptions{Pairs: 100}
	opts.Fit.Monotone = map[string]table.Direction{"x0": table.Up, "x2": table.Down}
	if x := must(New(randomItems(1, 60, 3, 60), weighing(1)).Global(t.Context(), opts)); x.Agreement.Share != 1 {
		t.Errorf("got\n%s", x)
	}
}

func TestNoiseIsWeakHoweverWellItsItemsAreMemorised(t *testing.T) {
	hash := scoring(func(item oracle.Item) float64 { return float64(fingerprint(item) % 1000) })
	for _, sampling := range []Sampling{Recombined, Random} {
		opts := GlobalOptions{Sampling: sampling, Pairs: 200}
		x := must(New(randomItems(1, 30, 10, 100), hash).Global(t.Context(), opts))
		if !x.Weak() || math.Abs(x.HeldOut.Agreement.Share-0.5) > 0.12 || !strings.Contains(x.String(), "is weak") {
			t.Errorf("sampling %d:\n%s", sampling, x)
		}
	}
}

// Both see 70 recipes, and are tested on the other 30. It takes half a minute, so it runs with LOAS_SHARED.
func TestExplainingBeatsFittingOnNewRecipes(t *testing.T) {
	sharedtest.Dir(t)
	const recipes, seen, repeats = 100, 70, 8
	all := recipeExplainer(t)
	allPairs := func(rows []int) []Pair {
		return newPairSampler(all.originals(), Options{}.random()).among(rows).draw(t.Context(), MaxPairs)
	}
	var explained, printed, fitted, published float64
	for repeat := range uint64(repeats) {
		rows := rand.New(rand.NewPCG(repeat, 0)).Perm(recipes)
		test := must(all.label(t.Context(), all.rows, allPairs(rows[seen:])))
		ordered := func(fit *table.Result) float64 {
			return must(fit.Theory.Apply(t.Context(), all.items)).Confusion(test).Ordered() / repeats
		}
		// The model takes categories by their index, which is the same in any table that has them all.
		e := New(all.items.Subset(rows[:seen]), all.model)
		if !slices.Equal(e.columns[0].Categories, all.columns[0].Categories) {
			t.Fatalf("the recipes have only the categories %v", e.columns[0].Categories)
		}
		x := must(e.Global(t.Context(), GlobalOptions{}))
		explained += ordered(x.Fit)
		printed += x.HeldOut.Agreement.Share / repeats
		paper := Options{Fit: table.Options{Model: table.Lexicographic}, Features: Features{Indirect, 8}}
		published += ordered(must(e.Global(t.Context(), GlobalOptions{Options: paper, Sampling: Clique})).Fit)
		train := must(all.label(t.Context(), all.rows, allPairs(rows[:seen])))
		fitted += ordered(must(table.Fit(t.Context(), all.items, train, table.Options{})))
	}
	t.Logf("explain %.3f, printed %.3f; fit %.3f; published method %.3f", explained, printed, fitted, published)
	if explained <= fitted || math.Abs(printed-explained) > 0.03 {
		t.Error("explain must beat fit, and print about the truth")
	}
}
