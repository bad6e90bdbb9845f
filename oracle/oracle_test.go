package oracle

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
)

func numeric(names ...string) (columns []Column) {
	for _, name := range names {
		columns = append(columns, Column{Name: name})
	}
	return columns
}

func open(t *testing.T, spec string, columns []Column) Model {
	t.Helper()
	model, err := Open(t.Context(), spec, Config{Columns: columns})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { model.Close() })
	return model
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

// wantLabels asks from several goroutines at once.
func wantLabels(t *testing.T, o Oracle, pairs []Pair, want ...Label) {
	t.Helper()
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			if got, err := o.Compare(t.Context(), pairs); err != nil || !slices.Equal(got, want) {
				t.Errorf("got %v, %v, want %v", got, err, want)
			}
		})
	}
	group.Wait()
}

func TestByScoreScoresSharedItemsOnce(t *testing.T) {
	a, b := Item{1}, Item{2}
	calls := 0
	o := ByScore(ScoreFunc(func(item Item) float64 { calls++; return item[0] }))
	got, err := o.Compare(t.Context(), []Pair{{a, b}, {b, a}, {a, Item{1}}})
	if err != nil || !slices.Equal(got, []Label{Second, First, Tie}) || calls != 3 {
		t.Errorf("got %v, %v after %d calls", got, err, calls)
	}
	_, err = o.Compare(t.Context(), []Pair{{a, Item{math.NaN()}}})
	wantError(t, err, "not a number")
}

func TestOpenNamesTheKinds(t *testing.T) {
	for _, spec := range []string{"", "model.onnx", "exec: ", "torch:m.pt"} {
		_, err := Open(t.Context(), spec, Config{Columns: numeric("a")})
		wantError(t, err, "onnx:FILE, exec:COMMAND or mlp:PAIRS.csv")
	}
}

const models = "onnx:internal/onnx/testdata/"

func TestONNXOutputs(t *testing.T) {
	// The pairs and items are inputs whose outputs are in expected.json.
	for _, c := range []struct {
		file          string
		first, second Item
		want          Label
	}{
		{"bn13.onnx", Item{0.35, 0.82}, Item{0.33, -1.3}, Tie},
		{"pt_default.onnx", Item{0.04, -0.29}, Item{-0.78, -0.26}, First},
		{"sk_clf.onnx", Item{-1.65, 0.25}, Item{1.22, -0.3}, Second},
		{"sk_bin.onnx", Item{0.59, 0.89}, Item{0.32, -0.82}, First},
		{"sk_bin.onnx", Item{0.73, -0.5}, Item{0.88, -1.07}, Second},
		{"sk_reg.onnx", Item{0.45, 0.47}, Item{0.88, 0.26}, First},
		{"sk_reg.onnx", Item{-0.09, -0.26}, Item{1.06, -2.25}, Second},
		{"sk_reg.onnx", Item{0.78, 0.19, -1.63, -1.2}, Item{0.88, 0.68, -0.64, 0}, Second},
		{"sk_bin.onnx", Item{0.59, 0.89, 0.32, -0.82}, Item{0.73, -0.5, 0.88, -1.07}, First},
		// These were trained on a - 2b + c/2.
		{"more/logistic3.onnx", Item{3, -3}, Item{0, 0}, First},
		{"more/logistic3.onnx", Item{-3, 3}, Item{0, 0}, Second},
		{"more/forest3.onnx", Item{3, -3, 0, 0}, Item{-3, 3, 0, 0}, First},
		// A sigmoid of the difference between two inputs.
		{"more/siamese.onnx", Item{1, 2}, Item{2, 2}, Second},
		{"more/siamese.onnx", Item{1, 2}, Item{2, 1}, Tie},
		// a - b, from inputs that are named b and a.
		{"more/named.onnx", Item{5, 1, 0}, Item{1, 5, 9}, First},
	} {
		t.Run(c.file, func(t *testing.T) {
			model := open(t, models+c.file, numeric("A", "b", "c", "d")[:len(c.first)])
			pairs := slices.Repeat([]Pair{{c.first, c.second}}, 150)
			wantLabels(t, model, pairs, slices.Repeat([]Label{c.want}, 150)...)
		})
	}
}

func TestONNXGetsCategoriesAsWritten(t *testing.T) {
	model := open(t, models+"more/siamese.onnx", []Column{{"a", []string{"30", "10"}}, {Name: "b"}})
	wantLabels(t, model, []Pair{{Item{0, 0}, Item{1, 20}}, {Item{0, 0}, Item{1, 19}}}, Tie, First)
}

func TestONNXMisfits(t *testing.T) {
	for _, c := range []struct {
		file    string
		columns []Column
		want    string
	}{
		{"recipes-u4.onnx", numeric("a", "b", "c"), "takes 48 inputs, but the table has 3 feature columns (a, b, c)"},
		{"bn13.onnx", []Column{{Name: "a"}, {"colour", []string{"red"}}}, `"colour" holds text`},
		{"bn13.onnx", numeric("a", "b", "c", "d"), "takes one item and gives 3 outputs"},
		{"more/shapes.onnx", numeric("a", "b"), "must give 1, 2 or 3"},
		{"more/no_zipmap.onnx", numeric("a", "b"), `classes are ["1" "2" "3"]`},
		{"absent.onnx", numeric("a"), "absent.onnx"},
	} {
		_, err := Open(t.Context(), models+c.file, Config{Columns: c.columns})
		wantError(t, err, c.want)
	}
	model := open(t, models+"sk_clf.onnx", numeric("a", "b"))
	_, err := model.Compare(t.Context(), []Pair{{Item{1, 2}, Item{1, 2}}, {Item{1, 2}, Item{1, math.NaN()}}})
	wantError(t, err, `"b" is empty`)
	_, err = model.Compare(t.Context(), []Pair{{Item{1}, Item{1, 2}}})
	wantError(t, err, "1 values for 2 columns")
}

func TestNetworkLearnsAndRepeats(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	colour := Column{"colour", []string{"red", "green", "blue"}}
	config := Config{Columns: append(numeric("price", "constant"), colour), Seed: 7}
	for range 100 {
		config.Items = append(config.Items, Item{1000 * random.Float64(), 0.1, float64(random.IntN(3))})
	}
	config.Items[0][0] = math.NaN()
	worth := func(item Item) float64 { return []float64{0, 500, 0}[int(item[2])] - item[0] }
	var examples []Example
	var unseen []Pair
	for range 300 {
		a, b := config.Items[1+random.IntN(49)], config.Items[1+random.IntN(49)]
		examples = append(examples, Example{Pair{a, b}, higher(worth(a), worth(b))})
		unseen = append(unseen, Pair{config.Items[50+random.IntN(25)], config.Items[75+random.IntN(25)]})
	}
	config.ReadExamples = func(string) ([]Example, error) { return examples, nil }
	model, err := Open(t.Context(), "mlp:pairs.csv", config)
	if err != nil {
		t.Fatal(err)
	}
	labels, _ := model.Compare(t.Context(), unseen)
	right := 0
	for i, p := range unseen {
		if labels[i] == higher(worth(p.First), worth(p.Second)) {
			right++
		}
	}
	if right < 270 {
		t.Errorf("%d of 300 pairs of unseen items are right", right)
	}
	again, err := Train(t.Context(), examples, config)
	if err != nil {
		t.Fatal(err)
	}
	wantLabels(t, again, unseen, labels...)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, examples, config); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
	_, err = Train(t.Context(), nil, config)
	wantError(t, err, "labelled pairs")
}

func TestComponentsAreTheStrongOnesWithUnitVariance(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	config := Config{Columns: numeric("a", "nearly a", "b", "nearly minus b"), Components: true}
	for range 200 {
		a, b := random.Float64(), 100*random.Float64()
		config.Items = append(config.Items, Item{a, a + random.Float64()/10, b, random.Float64() - b})
	}
	in, err := newInputs(config)
	if err != nil || in.width() != 2 {
		t.Fatalf("got %+v, %v", in, err)
	}
	var squares float64
	row := make([]float64, 4)
	scratch := make([]float64, 4)
	for _, item := range config.Items {
		in.encode(row, scratch, Pair{item, item})
		squares += row[0]*row[0] + row[3]*row[3]
	}
	if variance := squares / (2 * 199); math.Abs(variance-1) > 1e-9 {
		t.Errorf("the variance is %g", variance)
	}
}
