package table_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/learner/table"
)

func TestTiedItemsShareARank(t *testing.T) {
	items, err := table.NewItems(nil, []table.Column{{Name: "rent", Numbers: []float64{9, 5, 1, 5}}})
	if err != nil {
		t.Fatal(err)
	}
	theory, err := table.ReadTheory(t.Context(), "theory", strings.NewReader(":~ value(rent,V).[V@1]"))
	if err != nil {
		t.Fatal(err)
	}
	ranking, err := theory.Apply(t.Context(), items)
	if err != nil {
		t.Fatal(err)
	}
	want := []table.Place{
		{Item: 2, Rank: 1, Rule: 0},
		{Item: 1, Rank: 2, Rule: -1},
		{Item: 3, Rank: 2, Rule: 0},
		{Item: 0, Rank: 4, Rule: -1},
	}
	if got := ranking.Places(); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestScoresAndRanksPointOppositeWays(t *testing.T) {
	column := []float64{1, 2}
	for winner, ranking := range [][]table.Scored{table.ByRank(column), table.ByScore(column)} {
		pairs, _ := table.PairsOf([][]table.Scored{ranking}, 1)
		if len(pairs) != 1 || (pairs[0].First == winner) != (pairs[0].Label == table.First) {
			t.Errorf("item %d should win, but the pairs are %+v", winner, pairs)
		}
	}
}
