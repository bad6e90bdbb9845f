package heldout

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
)

var options = learner.Options{Strategy: auto.Strategy{}, Threads: 1}

func parse(t *testing.T, text string) *learner.Task {
	t.Helper()
	task, err := learner.Parse("task.las", text)
	if err != nil {
		t.Fatal(err)
	}
	return task
}

// randomTask orders examples of which several are equal, and names only some of them.
func randomTask(t *testing.T, random *rand.Rand) *learner.Task {
	var text strings.Builder
	const examples = 40
	for i := range examples {
		fmt.Fprintf(&text, "#pos(e%d, {}, {}, {v(%d).}).\n", i, random.IntN(30))
	}
	for i := range 20 + random.IntN(60) {
		fmt.Fprintf(&text, "#brave_ordering(o%d@1, e%d, e%d).\n", i, random.IntN(examples), random.IntN(examples))
	}
	return parse(t, text.String())
}

func TestNoFoldLearnsFromWhatItIsTestedOn(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 1))
		task, count := randomTask(t, random), 2+random.IntN(5)
		folds, err := Split(task, count, seed)
		if err != nil {
			t.Fatal(err)
		}
		tested := map[string]bool{}
		for fold := range count {
			training, test := folds.Tasks(fold)
			if len(test.Examples) == 0 || len(training.Examples)+len(test.Examples) != len(task.Examples) {
				t.Fatalf("seed %d: fold %d has %d examples, and %d are left",
					seed, fold, len(test.Examples), len(training.Examples))
			}
			held := map[string]bool{}
			for _, e := range test.Examples {
				held[e.ID], held[e.Context.String()] = true, true
			}
			for _, e := range training.Examples {
				if held[e.Context.String()] {
					t.Fatalf("seed %d: %s equals an example of fold %d", seed, e.ID, fold)
				}
			}
			for _, o := range task.Orderings {
				isLearned, isTested := slices.Contains(training.Orderings, o), slices.Contains(test.Orderings, o)
				if isLearned != (!held[o.First] && !held[o.Second]) || isTested != (held[o.First] && held[o.Second]) {
					t.Fatalf("seed %d: fold %d misplaces %s", seed, fold, o.ID)
				}
				if isTested {
					tested[o.ID] = true
				}
			}
		}
		if len(tested)+folds.untested() != len(task.Orderings) {
			t.Fatalf("seed %d: %d tested and %d untested of %d",
				seed, len(tested), folds.untested(), len(task.Orderings))
		}
	}
}

// A rule for each item can learn the order by heart, which says nothing of other items.
func TestMemorisingEarnsNothing(t *testing.T) {
	text := "#modeo(1, item(const(i)), (positive)). #constant(i, 1..8). #weight(1). #maxp(8).\n"
	for i := 1; i <= 8; i++ {
		text += fmt.Sprintf("#pos(e%d, {}, {}, {item(%d).}).\n", i, i)
		for j := 1; j < i; j++ {
			text += fmt.Sprintf("#brave_ordering(e%d, e%d).\n", j, i)
		}
	}
	folds, err := Split(parse(t, text), 2, 1)
	if err != nil {
		t.Fatal(err)
	}
	v, err := folds.Validate(t.Context(), options)
	if err != nil || v.Orderings != 12 || v.Covered != 0 || v.Untested != 16 {
		t.Fatalf("got %+v, %v", v, err)
	}
}

func birds(from, to int) string {
	text := "#modeh(flies). #modeb(1, bird). #modeb(1, heavy).\n"
	for i := from; i < to; i++ {
		text += fmt.Sprintf("#pos(b%d, {flies}, {}, {bird. n(%d).}). #pos(c%d, {}, {flies}, {n(%d).}).\n", i, i, i, i)
	}
	return text
}

func TestFoldsOfATaskThatLearnsRules(t *testing.T) {
	folds, err := Split(parse(t, birds(0, 10)), 4, 1)
	if err != nil {
		t.Fatal(err)
	}
	v, err := folds.Validate(t.Context(), options)
	if err != nil || v.Examples != 20 || v.CoveredExamples != 20 || v.Agreement != nil {
		t.Fatalf("got %+v, %v", v, err)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	v, err = folds.Validate(stopped, options)
	if err != nil || v.Coverage != nil || len(v.Folds) != 4 || v.Folds[0].HeldOut != nil {
		t.Fatalf("when stopped, got %+v, %v", v, err)
	}
}

func TestATestFileMayBeAWholeTask(t *testing.T) {
	const shared = "#const k = 1. wing(k).\n"
	odd := "#neg(odd, {flies}, {}, {bird. heavy.})."
	test, err := NewTest(parse(t, shared+birds(0, 3)), parse(t, shared+birds(2, 5)+odd))
	if err != nil {
		t.Fatal(err)
	}
	m, err := test.Measure(t.Context(), []string{"flies :- bird, wing(1)."})
	if err != nil || test.Seen != 2 || m.Examples != 7 || !slices.Equal(m.Uncovered, []string{"odd"}) {
		t.Fatalf("got %+v with %d seen, %v", m, test.Seen, err)
	}
}
