package generate_test

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/generate"
)

// The generators work out the hidden score in Go, and the learner from the text.
func TestHiddenScoreIsTheLearners(t *testing.T) {
	for _, family := range generate.QuickFamilies() {
		sizes := []int{1, family.Sizes[0], 50}
		if family.Sizes[1] >= 300 {
			sizes = append(sizes, 310) // some of these families change their shape at 300
		}
		for seed, size := range sizes {
			generated := family.Task(size, uint64(seed))
			task, err := generated.Parse()
			if err != nil {
				t.Fatal(err)
			}
			coverage, err := learner.Score(t.Context(), task, generated.Hidden)
			if err != nil {
				t.Fatalf("%s: %v", generated.Name, err)
			}
			made := cmp.Or(len(task.Orderings), len(task.Examples))
			if coverage.Score() != generated.HiddenScore || made != size {
				t.Errorf("%s: the hidden theory scores %d at size %d, want %d at %d",
					generated.Name, coverage.Score(), made, generated.HiddenScore, size)
			}
		}
	}
}

// If the hidden theory were outside the space, its score would be no bound.
func TestTheLearnerMatchesTheHiddenTheory(t *testing.T) {
	for _, family := range generate.QuickFamilies() {
		generated := family.Task(min(family.Sizes[0], 20), 7)
		task, err := generated.Parse()
		if err != nil {
			t.Fatal(err)
		}
		result, err := learner.Learn(t.Context(), task, learner.Options{Strategy: auto.Strategy{}})
		if err != nil {
			t.Fatalf("%s: %v", generated.Name, err)
		}
		if result.LowerBound != result.Score || result.Score > generated.HiddenScore {
			t.Errorf("%s: %s with score %d, but the hidden theory scores %d",
				generated.Name, result.Status, result.Score, generated.HiddenScore)
		}
	}
}

func TestTheSeedDecidesTheTask(t *testing.T) {
	for _, family := range generate.QuickFamilies() {
		first := family.Task(30, 1)
		again := family.Task(30, 1)
		other := family.Task(30, 2)
		if *first != *again || first.Text == other.Text {
			t.Errorf("%s does not follow its seed", family.Name)
		}
	}
}

func ExampleLookup() {
	family, err := generate.Lookup("noughts")
	if err != nil {
		panic(err)
	}
	task := family.Task(1000, 1)
	fmt.Println(task.Name, task.Flags(), task.HiddenScore)
	// Output: noughts-1000-s1 [--multi-wc --max-wc-length=4] 12
}
