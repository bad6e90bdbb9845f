package table_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loas/loas/learner/table"
)

func ExampleFit() {
	items, err := table.NewItems([]string{"bus", "train", "tram", "taxi"}, []table.Column{
		{Name: "Fare", Numbers: []float64{2.5, 7, 3.2, 24}},
		{Name: "Runs on", Categories: []string{"road", "rail", "rail", "road"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	pairs := []table.Pair{
		{First: 2, Second: 1, Label: table.First, Penalty: 5},
		{First: 1, Second: 0, Label: table.First, Penalty: 5},
		{First: 0, Second: 3, Label: table.First, Penalty: 5},
	}
	opts := table.Options{Model: table.Lexicographic, Noun: "rides"}
	result, err := table.Fit(context.Background(), items, pairs, opts)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Score, result.Optimal)
	for _, item := range result.Ranking.Order() {
		fmt.Println(items.ID(item))
	}
	// Output:
	// 2 true
	// tram
	// train
	// bus
	// taxi
}
