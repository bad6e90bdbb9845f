package table_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/sheet"
)

// The first release fitted each NAME.lp to hats.csv, and ranked the hats by it
// in NAME.csv. Never write these files again: they stand for users' saved theories.
func TestVersion1TheoriesRankAsTheyDid(t *testing.T) {
	open := func(name string) *strings.Reader {
		text, err := os.ReadFile(filepath.Join("testdata", "version1", name))
		if err != nil {
			t.Fatal(err)
		}
		return strings.NewReader(string(text))
	}
	for _, name := range []string{"scorecard", "lexicographic", "rich"} {
		theory, err := table.ReadTheory(t.Context(), name, open(name+".lp"))
		if err != nil {
			t.Fatal(err)
		}
		items, _, err := sheet.ReadItems(t.Context(), "hats.csv", open("hats.csv"), sheet.ItemOptions{For: theory})
		if err != nil {
			t.Fatal(err)
		}
		ranking, err := theory.Apply(t.Context(), items)
		if err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(open(name + ".csv")).ReadAll()
		if err != nil || len(rows) != 1+items.Len() {
			t.Fatalf("%s: %d rows, %v", name, len(rows), err)
		}
		for place, item := range ranking.Order() {
			row := rows[1+place] // the rank, the id and the costs
			got := fmt.Sprintf("%s %v", items.ID(item), ranking.Costs(item))
			if want := fmt.Sprintf("%s %v", row[1], row[2:]); got != want {
				t.Errorf("%s: place %d has %s, want %s", name, place+1, got, want)
			}
		}
	}
}
