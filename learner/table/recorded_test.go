package table_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/loas/loas/internal/sharedtest"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/sheet"
)

// The recorded tasks, as tables, have the optimum that ILASP found, and its own
// theories score just that.
func TestRecordedScores(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(sharedtest.Dir(t), "recipes", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	ordering := regexp.MustCompile(`#brave_ordering\(\w+@(\d+),(\w+),(\w+),(.)\)`)
	for _, line := range strings.Split(strings.TrimSpace(read("recorded/index.tsv")), "\n")[1:] {
		fields := strings.Split(line, "\t")
		name := fields[0]
		want := fields[2]
		itemsFile := fields[5]
		text := strings.NewReader(read(itemsFile))
		items, _, err := sheet.ReadItems(t.Context(), itemsFile, text, sheet.ItemOptions{})
		if err != nil {
			t.Fatal(err)
		}
		rows := "penalty,first,second,op\n"
		for _, match := range ordering.FindAllStringSubmatch(read("recorded/"+name+".las"), -1) {
			rows += strings.Join(match[1:], ",") + "\n"
		}
		pairs, _, err := sheet.ReadPairs(t.Context(), name, strings.NewReader(rows), items, sheet.PairOptions{})
		if err != nil {
			t.Fatal(err)
		}
		result, err := table.Fit(t.Context(), items, pairs, table.Options{Model: table.Lexicographic})
		if err != nil || !result.Optimal || fmt.Sprint(result.Score) != want {
			t.Fatalf("%s: got %+v, %v; want the score %s", name, result, err, want)
		}
		theory, err := table.ReadTheory(t.Context(), name, strings.NewReader(read("recorded/"+name+".out")))
		if err != nil {
			t.Fatal(err)
		}
		ranking, err := theory.Apply(t.Context(), items)
		if err != nil {
			t.Fatal(err)
		}
		if _, penalty := ranking.Uncovered(pairs); penalty+int64(theory.Length()) != result.Score {
			t.Errorf("%s: ILASP's theory pays %d with length %d, want %s in all", name, penalty, theory.Length(), want)
		}
	}
}
