package oracle

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/loas/loas/oracle/internal/onnx"
)

var pipelines = flag.String("pipelines", "internal/onnx/testdata/pipelines", "a folder that pipelines.py wrote")

// readTable returns the named columns of the table that goes with the pipelines.
func readTable(t *testing.T, names ...string) Config {
	t.Helper()
	file, err := os.Open(filepath.Join(*pipelines, "items.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	config := Config{Items: make([]Item, len(records)-1)}
	for _, name := range names {
		column := Column{Name: name}
		for i, record := range records[1:] {
			cell := record[slices.Index(records[0], name)]
			value, err := strconv.ParseFloat(cell, 64)
			if cell == "" {
				value = math.NaN()
			} else if err != nil {
				if !slices.Contains(column.Categories, cell) {
					column.Categories = append(column.Categories, cell)
				}
				value = float64(slices.Index(column.Categories, cell))
			}
			config.Items[i] = append(config.Items[i], value)
		}
		config.Columns = append(config.Columns, column)
	}
	return config
}

func TestPipelinesMatchOnnxruntime(t *testing.T) {
	content, err := os.ReadFile(filepath.Join(*pipelines, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var expected map[string]struct {
		Columns []string
		Outputs []float64
	}
	if err := json.Unmarshal(content, &expected); err != nil || len(expected) < 50 {
		t.Fatalf("%d models, %v", len(expected), err)
	}
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			model, err := onnx.Load(t.Context(), filepath.Join(*pipelines, name+".onnx"))
			if err != nil {
				t.Fatal(err)
			}
			if len(model.Inputs) > 1 {
				slices.Reverse(want.Columns) // they must be found by name
			}
			config := readTable(t, want.Columns...)
			table, err := newONNXTable(model, config)
			if err != nil {
				t.Fatal(err)
			}
			var got []float64
			err = table.each(t.Context(), config.Items, func(output []float64) { got = append(got, output...) })
			if err != nil || len(got) != len(want.Outputs) {
				t.Fatalf("%d outputs, want %d: %v", len(got), len(want.Outputs), err)
			}
			for i := range got {
				if !scalar.EqualWithinAbsOrRel(got[i], want.Outputs[i], 5e-6, 5e-6) {
					t.Fatalf("output %d is %v, want %v", i, got[i], want.Outputs[i])
				}
			}
			if model.OutputWidth > 1 && model.Classes == nil {
				t.Error("the names of its classes were not found")
			}
		})
	}
}

func TestONNXInputNames(t *testing.T) {
	// The model's inputs are test_score, age and gender, and it rewards the first.
	for _, name := range []string{"test score", "Test-Score", "test_score"} {
		model := open(t, models+"misread/named.onnx", numeric("gender", name, "unused", "age"))
		wantLabels(t, model, []Pair{{Item{0, 60, 0, 30}, Item{1, 59, 9, 50}}}, First)
	}
	for want, columns := range map[string][]Column{
		"none for test_score;":              numeric("gender", "score", "age"),
		"none for test_score, age, gender;": numeric("a", "b", "c"),
		`"test score" or "test-score"`:      numeric("gender", "test score", "test-score", "age"),
	} {
		_, err := Open(t.Context(), models+"misread/named.onnx", Config{Columns: columns})
		wantError(t, err, want)
	}
}

func TestInputsGoByPositionOnlyIfTheirNamesAllowIt(t *testing.T) {
	for _, c := range []struct {
		inputs      []string
		itemsPerRow int // zero if refused
	}{
		{[]string{"x0", "x1"}, 1},
		{[]string{"x1", "x0"}, 0},
		{[]string{"in1", "in2", "in3", "in4"}, 2},
		{[]string{"age_a", "pay_a", "age_b", "pay_b"}, 2},
		{[]string{"age_a", "age_b", "pay_a", "pay_b"}, 0},
		{[]string{"age", "AGE"}, 0},
	} {
		model := &onnx.Model{}
		for _, name := range c.inputs {
			model.Inputs = append(model.Inputs, onnx.Input{Name: name, Width: 1})
		}
		_, got, err := matchColumns(model, numeric("age", "pay"))
		if (err != nil) != (c.itemsPerRow == 0) || err == nil && got != c.itemsPerRow {
			t.Errorf("%q: %d items in a row, %v", c.inputs, got, err)
		}
	}
}

func TestONNXWithAnOutputForEachClass(t *testing.T) {
	pairs := []Pair{{Item{1, 67, 53}, Item{1, 57, 50}}, {Item{0, 40, 30}, Item{1, 45, 30}}}
	for _, name := range []string{"zipmap_columns.onnx", "zipmap_default.onnx"} {
		wantLabels(t, open(t, models+"misread/"+name, numeric("gender", "test score", "age")), pairs, First, Second)
	}
}

func TestONNXCellsThatDoNotFit(t *testing.T) {
	withColumn := func(changed Column, cell float64) Config {
		config := readTable(t, "age", "test score", "income", "rooms", "colour", "city")
		config.Items = config.Items[:1]
		c := slices.IndexFunc(config.Columns, func(column Column) bool { return column.Name == changed.Name })
		config.Columns[c] = changed
		config.Items[0][c] = cell
		return config
	}
	for _, c := range []struct {
		model  string
		config Config
		want   string
	}{
		{"onehot", withColumn(Column{Name: "colour"}, 1), `--categorical "colour"`},
		{"onehot", withColumn(Column{"colour", []string{"RED"}}, 0), `none of the values in the column "colour"`},
		{"onehot_strict", withColumn(Column{"colour", []string{"red", "pink"}}, 1), `the category "pink"`},
		{"onehot_integers", withColumn(Column{Name: "rooms"}, 2.5), `whole numbers, but the column "rooms" holds 2.5`},
		{"onehot_integers", withColumn(Column{Name: "rooms"}, math.NaN()), `"rooms" is empty`},
		{"raw_scores3", readTable(t, "age", "test score", "rooms"), "not probabilities"},
	} {
		model, err := Open(t.Context(), "onnx:"+filepath.Join(*pipelines, c.model+".onnx"), c.config)
		if err == nil {
			_, err = model.Compare(t.Context(), []Pair{{c.config.Items[0], c.config.Items[0]}})
		}
		wantError(t, err, c.want)
	}
}

func TestModelSpellings(t *testing.T) {
	spellings := modelSpellings([]string{" Private", "2.0", "a", " a", " b", "b "})
	for cell, want := range map[string]string{"Private": " Private", "2": "2.0", "a": "a", "b": ""} {
		if spellings[cell] != want {
			t.Errorf("%q is read as %q, want %q", cell, spellings[cell], want)
		}
	}
}
