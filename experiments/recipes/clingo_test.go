package recipes

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	dataset "github.com/loas/loas/examples/recipes"
	"github.com/loas/loas/experiments/explain"
	"github.com/loas/loas/experiments/grid"
	"github.com/loas/loas/internal/clingotest"
	"github.com/loas/loas/internal/sharedtest"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/sheet"
)

// The second computation in these tests shares no code with the first: clingo costs each item, and
// the measures are counted from their definitions.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func records(text string, separator rune) [][]string {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma = separator
	return must(r.ReadAll())
}

// clingoLabels returns a theory's operator, <, = or >, between two ids of a table.
func clingoLabels(t *testing.T, itemsCSV, theory string) func(first, second string) string {
	rows := records(itemsCSV, ',')
	program := theory + "\n1 { pick(I) : item(I) } 1.\n#show pick/1.\n"
	for _, row := range rows[1:] {
		program += fmt.Sprintf("item(%s).\n", row[0])
		for j, cell := range row {
			if name := rows[0][j]; name == "category" && cell != "" {
				program += fmt.Sprintf("category(%s) :- pick(%s).\n", cell, row[0])
			} else if j > 0 && cell != "" {
				program += fmt.Sprintf("value(%s,%s) :- pick(%s).\n", name, cell, row[0])
			}
		}
	}
	costs := map[string][]int{}
	out := clingotest.Run(t, program, "--opt-mode=enum", "--models=0")
	model := regexp.MustCompile(`pick\((\w+)\)\n(?:Optimization: (.*))?`)
	for _, match := range model.FindAllStringSubmatch(out, -1) {
		costs[match[1]] = nil
		for _, cost := range strings.Fields(match[2]) {
			costs[match[1]] = append(costs[match[1]], must(strconv.Atoi(cost)))
		}
	}
	if len(costs) != len(rows)-1 {
		t.Fatalf("clingo costed %d of %d items", len(costs), len(rows)-1)
	}
	operators := map[int]string{-1: "<", 0: "=", 1: ">"}
	return func(first, second string) string { return operators[slices.Compare(costs[first], costs[second])] }
}

// wantMeasures checks agreement, one-against-rest accuracy, precision and recall, named in that order.
func wantMeasures(t *testing.T, o grid.Outcome, truth, predicted []string, names ...grid.Measure) {
	t.Helper()
	var want [4]float64
	n := float64(len(truth))
	for _, class := range []string{"<", "=", ">"} {
		var both, actual, said float64
		for i := range truth {
			if truth[i] == class {
				actual++
			}
			if predicted[i] == class {
				said++
			}
			if truth[i] == class && predicted[i] == class {
				both++
			}
		}
		want[0] += both / n
		want[1] += (n - (actual - both) - (said - both)) / n / 3
		want[2] += both / max(said, 1) / 3
		want[3] += both / max(actual, 1) / 3
	}
	for i, m := range names {
		if got := o.Values[m.Name]; !(math.Abs(got-want[i]) < 1e-12) {
			t.Errorf("%s is %v, but %v through clingo", m.Name, got, want[i])
		}
	}
}

func TestMeasuresOfRecordedTheoriesAgreeWithClingo(t *testing.T) {
	dir := filepath.Join(sharedtest.Dir(t), "recipes")
	read := func(path string) string { return string(must(os.ReadFile(filepath.Join(dir, path)))) }
	index := records(read("recorded/index.tsv"), '\t')
	tested := 0
	for _, row := range index[1:] {
		name := row[0]
		itemsFile := row[slices.Index(index[0], "items")]
		testFile := row[slices.Index(index[0], "test_set")]
		if testFile == "" {
			continue
		}
		tested++
		t.Run(name, func(t *testing.T) {
			itemsCSV := read(itemsFile)
			theory := read("recorded/" + name + ".out")
			pairsCSV := read(testFile)
			if strings.HasPrefix(name, "noties") {
				pairsCSV = regexp.MustCompile(`(?m)^.*,=,.*\n`).ReplaceAllString(pairsCSV, "")
			}
			items, _, err := sheet.ReadItems(t.Context(), itemsFile, strings.NewReader(itemsCSV), sheet.ItemOptions{})
			if err != nil {
				t.Fatal(err)
			}
			source := strings.NewReader(pairsCSV)
			pairs, _, err := sheet.ReadPairs(t.Context(), testFile, source, items, sheet.PairOptions{})
			if err != nil {
				t.Fatal(err)
			}
			parsed := must(table.ReadTheory(t.Context(), name, strings.NewReader(theory)))
			ranking := must(parsed.Apply(t.Context(), items))
			var o grid.Outcome
			record(&o, ranking.Confusion(pairs))

			label := clingoLabels(t, itemsCSV, theory)
			var truth, predicted []string
			for _, pair := range records(pairsCSV, ',')[1:] {
				truth = append(truth, pair[2])
				predicted = append(predicted, label(pair[0], pair[1]))
			}
			wantMeasures(t, o, truth, predicted, agreement, fidelity, precision, recall)
		})
	}
	if tested < 13 {
		t.Errorf("only %d recorded theories have a test set", tested)
	}
}

func TestGroundTruthAgreesWithClingo(t *testing.T) {
	clingotest.Path(t)
	s := testSurvey(t, Users()...)
	for _, u := range s.users {
		o := must(s.run(t.Context(), classifierSettings()[1], u))
		theory := strings.Join(o.Theory, "\n")
		reference := ""
		for feature, rating := range u.ratings {
			if !strings.Contains(theory, "value("+feature+",") {
				continue
			}
			if feature == "difficulty" {
				rating = 11 - rating
			}
			if m := 5 - rating; m > 0 {
				reference += fmt.Sprintf(":~ value(%[1]s,V).[V@%d, %[1]s]\n", feature, m)
			} else {
				reference += fmt.Sprintf(":~ value(%[1]s,V).[-V@%d, %[1]s]\n", feature, -(m - 1))
			}
		}
		byTheory := clingoLabels(t, dataset.Items, theory)
		byReference := clingoLabels(t, dataset.Items, reference)
		var own, truth, predicted []string
		for _, p := range u.test {
			first, second := s.items.ID(p.First), s.items.ID(p.Second)
			own = append(own, p.Label.String())
			truth = append(truth, byReference(first, second))
			predicted = append(predicted, byTheory(first, second))
		}
		wantMeasures(t, o, own, predicted, agreement, fidelity, precision, recall)
		wantMeasures(t, o, truth, predicted, truthAgreement, truthAccuracy, truthPrecision, truthRecall)
	}
}

func TestSamplesAreThePapers(t *testing.T) {
	dir := filepath.Join(sharedtest.Dir(t), "recipes")
	items := testSurvey(t).items
	for path, pairs := range map[string][]explain.Pair{
		"recorded/nopca-45-u15.las": paperSample(45), "recorded/nopca-105-u15.las": paperSample(105),
		"recorded/nopca-190-u15.las": paperSample(190), "tests/nn-105-u4.csv": paperTest(),
	} {
		var ours []string
		for _, p := range pairs {
			ours = append(ours, items.ID(p.First)+","+items.ID(p.Second))
		}
		text := string(must(os.ReadFile(filepath.Join(dir, path))))
		theirs := regexp.MustCompile(`item\d+,item\d+`).FindAllString(text, -1)
		if !slices.Equal(ours, theirs) {
			t.Errorf("the pairs of %s differ from ours", path)
		}
	}
}
