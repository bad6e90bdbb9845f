package explain

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/examples/recipes"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/sheet"
	"github.com/loas/loas/oracle"
)

// must wraps a call that a test expects to succeed.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readItems(text string) *table.Items {
	items, _, err := sheet.ReadItems(context.Background(), "items.csv", strings.NewReader(text), sheet.ItemOptions{})
	return must(items, err)
}

// recipeExplainer explains the network of user 4.
func recipeExplainer(t testing.TB) *Explainer {
	items := readItems(recipes.Items)
	columns, rows := Encode(items)
	const spec = "onnx:../../oracle/internal/onnx/testdata/recipes-u4.onnx"
	model := must(oracle.Open(t.Context(), spec, oracle.Config{Columns: columns, Items: rows}))
	t.Cleanup(func() { model.Close() })
	return New(items, model)
}

// randomItems has the columns x0, x1 and so on, with whole numbers below values.
func randomItems(seed uint64, rows, width, values int) *table.Items {
	random := rand.New(rand.NewPCG(seed, 0))
	columns := make([]table.Column, width)
	for j := range columns {
		columns[j].Name = fmt.Sprint("x", j)
		for range rows {
			columns[j].Numbers = append(columns[j].Numbers, float64(random.IntN(values)))
		}
	}
	return must(table.NewItems(nil, columns))
}

// weighing scores an item by its first columns.
func weighing(weights ...float64) oracle.Oracle {
	return oracle.ByScore(oracle.ScoreFunc(func(item oracle.Item) (score float64) {
		for j, w := range weights {
			score += w * item[j]
		}
		return score
	}))
}

// paperOptions ask for the paper's model, which is also the quickest.
func paperOptions(choice FeatureChoice, components int) Options {
	return Options{Fit: table.Options{Model: table.Lexicographic, Levels: 3}, Features: Features{choice, components}}
}

func columnNames(items *table.Items) (names []string) {
	for _, c := range items.Columns() {
		names = append(names, c.Name)
	}
	return names
}

// cellsKey is the same for a pair, its mirror image and any pair with the same cells.
func cellsKey(items *table.Items, p table.Pair) string {
	sides := make([]string, 2)
	for _, c := range items.Columns() {
		sides[0] += cellText(c, p.First) + ","
		sides[1] += cellText(c, p.Second) + ","
	}
	slices.Sort(sides)
	return strings.Join(sides, "|")
}

func checkHeldOut(t *testing.T, x *Explanation) {
	t.Helper()
	seen := map[string]bool{}
	for _, p := range slices.Concat(x.Train, x.Test) {
		key := cellsKey(x.Items, p)
		if seen[key] {
			t.Fatalf("the pair %s is used twice", key)
		}
		seen[key] = true
	}
	if len(x.Test) == 0 || x.Confusion.Total() != len(x.Test) {
		t.Errorf("measured on %d of %d test pairs", x.Confusion.Total(), len(x.Test))
	}
}
