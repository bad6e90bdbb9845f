package explain

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/loas/loas/examples/recipes"
	"github.com/loas/loas/internal/pca"
	"github.com/loas/loas/learner/table"
)

func TestComponentsOfTheRecipes(t *testing.T) {
	c := must(New(readItems(recipes.Items), nil).components())
	// 23 numbers and 5 categories, whose sum is constant.
	if len(c.dimensions) != 28 || len(c.loadings) != 27 {
		t.Fatalf("%d dimensions, %d components", len(c.dimensions), len(c.loadings))
	}
	for k, loadings := range c.loadings {
		if -slices.Min(loadings) > slices.Max(loadings) {
			t.Errorf("the largest loading of component %d is negative", k)
		}
	}
}

// twinItems has sixteen independent columns, but for x1, which mirrors x0.
func twinItems() *table.Items {
	columns := slices.Clone(randomItems(1, 500, 16, 10).Columns())
	for i, x := range columns[0].Numbers {
		columns[1].Numbers[i] = 9 - x
	}
	columns[1].Numbers[0] = math.NaN()
	return must(table.NewItems(nil, columns))
}

func TestPCAModes(t *testing.T) {
	e := New(twinItems(), weighing(1))
	explain := func(choice FeatureChoice, n int) *Explanation {
		opts := GlobalOptions{Options: paperOptions(choice, n), Sampling: Random, Pairs: 200}
		opts.Fit.Levels = 1
		return must(e.Global(t.Context(), opts))
	}
	for _, x := range []*Explanation{explain(Indirect, 1), explain(DirectThenIndirect, 5)} {
		if got := columnNames(x.Items); !slices.Equal(got, []string{"x0", "x1"}) || x.Confusion.Agreement() < 0.99 {
			t.Errorf("kept %v, with agreement %v", got, x.Confusion.Agreement())
		}
	}

	x := explain(Direct, 3)
	want := []string{
		"Prefer items with more pc1 (pc1 rises with x0 and falls with x1)",
		"Prefer items with less pc1 (pc1 rises with x1 and falls with x0)",
	}
	names := strings.Join(columnNames(x.Items), " ")
	if len(x.Rules) != 1 || !slices.Contains(want, x.Rules[0].English) || names != "pc1 pc2 pc3" {
		t.Errorf("rules %+v over %v", x.Rules, columnNames(x.Items))
	}
	least := math.Inf(1)
	for k, c := range x.Items.Columns() {
		least = min(least, slices.Min(c.Numbers))
		got := stat.PopStdDev(c.Numbers, nil)
		want := 10 * math.Sqrt(must(e.components()).variances[k])
		if math.Abs(got-want) > 0.1 {
			t.Errorf("%s has the deviation %v, want %v", c.Name, got, want)
		}
	}
	if least != 0 {
		t.Errorf("the least score is %v", least)
	}
}

// slowMMD spells out the definition, on both directions of every pair.
func slowMMD(e *Explainer, a, b []Pair) float64 {
	z := pca.Matrix(e.standard(), e.rows)
	vectors := func(pairs []Pair) (vs [][]float64) {
		for _, p := range pairs {
			first, second := z.RawRowView(p.First), z.RawRowView(p.Second)
			vs = append(vs, slices.Concat(first, second), slices.Concat(second, first))
		}
		return vs
	}
	mean := func(us, vs [][]float64) (sum float64) {
		for _, u := range us {
			for _, v := range vs {
				sum += math.Exp(-math.Pow(floats.Distance(u, v, 2), 2) / float64(2*len(u)))
			}
		}
		return sum / float64(len(us)*len(vs))
	}
	us, vs := vectors(a), vectors(b)
	return math.Sqrt(max(0, mean(us, us)+mean(vs, vs)-2*mean(us, vs)))
}

func TestMMDAndHerdingMatchTheDefinition(t *testing.T) {
	for _, rows := range []int{30, maxTabulated + 1} {
		e := New(randomItems(1, rows, 4, 10), nil)
		sampler := newPairSampler(e.originals(), Options{}.random())
		pool, reference := sampler.draw(t.Context(), 25), sampler.draw(t.Context(), 12)
		got := must(e.MMD(t.Context(), pool, reference))
		want := slowMMD(e, pool, reference)
		if math.Abs(got-want) > 1e-9 {
			t.Errorf("MMD %v, want %v", got, want)
		}
		taken := must(e.herd(t.Context(), pool, reference, 6))
		for m := range taken {
			for _, p := range pool {
				instead := slowMMD(e, append(taken[:m:m], p), reference)
				if !slices.Contains(taken[:m], p) && instead < slowMMD(e, taken[:m+1], reference)-1e-9 {
					t.Errorf("step %d took %v, but %v is better", m, taken[m], p)
				}
			}
		}
	}
}
