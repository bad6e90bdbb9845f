package ground_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
)

func Example() {
	ctx := context.Background()
	task, err := syntax.ParseTask(ctx, "trips.las", `
		long(L) :- leg(L,D), D > 5.
		#pos(a, {}, {}, {leg(1,3). leg(2,9).}).
		#pos(b, {}, {}, {leg(1,7). leg(2,7).}).
		1 ~ :~ leg(L,D).[D@1, L]
		1 ~ :~ long(L).[1@1, L]`)
	check(err)
	a, b := task.Examples[0].Context, task.Examples[1].Context
	g, err := ground.Compile(ctx, task.Background, a, b)
	check(err)
	queries, err := g.Queries(ctx, []syntax.Weak{task.Candidates[0].Rule, task.Candidates[1].Rule})
	check(err)

	evaluator := queries.NewEvaluator()
	costs := make([]int64, queries.Len())
	for _, context := range []syntax.Program{a, b} {
		instance, err := g.Ground(ctx, context)
		check(err)
		check(evaluator.Costs(ctx, instance, nil, costs)) // facts alone need no model
		atoms, err := instance.NewDisplay().AppendShown(ctx, nil, nil)
		check(err)
		fmt.Println(atoms, costs)
	}
	// Output:
	// [long(2) leg(1,3) leg(2,9)] [12 1]
	// [long(1) long(2) leg(1,7) leg(2,7)] [14 2]
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
