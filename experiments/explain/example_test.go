package explain_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loas/loas/experiments/explain"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/oracle"
)

func Example() {
	flats, err := table.NewItems(nil, []table.Column{
		{Name: "rooms", Numbers: []float64{1, 2, 3, 1, 2, 3, 1, 2, 3, 4, 4, 4}},
		{Name: "rent", Numbers: []float64{500, 900, 950, 650, 700, 1200, 400, 800, 1000, 1300, 1500, 1100}},
		{Name: "floor", Numbers: []float64{0, 3, 1, 2, 5, 0, 4, 1, 2, 6, 0, 3}},
	})
	if err != nil {
		log.Fatal(err)
	}
	blackBox := oracle.ByScore(oracle.ScoreFunc(func(flat oracle.Item) float64 { return 10_000*flat[0] - flat[1] }))

	x, err := explain.New(flats, blackBox).Global(context.Background(), explain.GlobalOptions{
		Options: explain.Options{Fit: table.Options{Model: table.Lexicographic, Noun: "flats"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, rule := range x.Rules {
		fmt.Println(rule.English)
	}
	fmt.Println("agreement", x.Confusion.Agreement())
	// Output:
	// First, prefer flats with more rooms
	// Then, prefer flats with less rent
	// agreement 1
}
