package learner_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
)

func ExampleLearn() {
	task, err := learner.Parse("trips.las", `
		#modeo(1, price(var(n))).  #modeo(1, direct).
		#weight(n).  #weight(-1).
		#pos(a, {}, {}, { direct. price(90). }).
		#pos(b, {}, {}, { price(40). }).
		#pos(c, {}, {}, { price(60). }).
		#pos(d, {}, {}, { direct. price(70). }).
		#brave_ordering(d, a).  #brave_ordering(a, b).  #brave_ordering(b, c).`)
	if err != nil {
		log.Fatal(err)
	}
	result, err := learner.Learn(context.Background(), task, learner.Options{Strategy: auto.Strategy{}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, result.Score)
	for _, rule := range result.Rules {
		fmt.Println(rule)
	}
	// Output:
	// optimal 2
	// :~ direct.[-1@2]
	// :~ price(V1).[V1@1, V1]
}

// A task can be built from Go values, with no text to quote or parse.
func ExampleTask() {
	price := func(amount syntax.Term) syntax.Term { return syntax.Fun("price", amount) }
	task := &learner.Task{Task: syntax.Task{
		Modes:   []syntax.Mode{{Recall: 1, Literal: syntax.Atom(price(syntax.Fun("var", syntax.Fun("n"))))}},
		Weights: []syntax.Term{syntax.Fun("n")},
		MaxP:    new(1),
		Examples: []syntax.Example{
			{ID: "cheap", Context: syntax.Facts(price(syntax.Int(40)))},
			{ID: "dear", Context: syntax.Facts(price(syntax.Int(90)))},
		},
		Orderings: []syntax.Ordering{{First: "cheap", Second: "dear"}},
	}}
	result, err := learner.Learn(context.Background(), task, learner.Options{Strategy: auto.Strategy{}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Rules)
	// Output: [:~ price(V1).[V1@1, V1]]
}

// OnProgress watches the search, and the context ends it with the best theory so far.
func ExampleOptions_progress() {
	task, err := learner.ReadFiles(context.Background(), "testdata/relational/agent_300.las")
	if err != nil {
		log.Fatal(err)
	}
	const goodEnough = 150
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	result, err := learner.Learn(ctx, task, learner.Options{
		Strategy: auto.Strategy{},
		OnProgress: func(p learner.Progress) {
			if p.Score <= goodEnough {
				stop()
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Found(), result.Score <= goodEnough)
	// Output: true true
}

// Costs that are already known need no ASP at all.
func ExampleSolve() {
	problem := &learner.Problem{
		Examples: 3,
		Levels:   []learner.Level{{Priority: 1}},
		Candidates: []learner.Candidate{
			{Length: 1, Costs: []int64{5, 1, 3}},
			{Length: 1, Costs: []int64{1, 2, 3}},
		},
		Orderings: []learner.Ordering{
			{First: 0, Second: 1, Accept: learner.Less},
			{First: 1, Second: 2, Accept: learner.Less, Penalty: 4},
		},
	}
	result, err := learner.Solve(context.Background(), problem, learner.Options{Strategy: auto.Strategy{}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %d %+v\n", result.Status, result.Score, result.Hypothesis)
	// Output: optimal 1 [{Candidate:1 Level:0}]
}

func ExampleScore() {
	task, err := learner.Parse("trips.las", `
		#pos(a, {}, {}, { price(90). }).  #pos(b, {}, {}, { price(40). }).
		#brave_ordering(splurge@3, a, b).`)
	if err != nil {
		log.Fatal(err)
	}
	coverage, err := learner.Score(context.Background(), task, ":~ price(P).[P@1, P]")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(coverage.Score(), coverage.Uncovered)
	// Output: 4 [splurge]
}
