package sums_test

import (
	"slices"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/generate"
	"github.com/loas/loas/learner/strategy/sums"
	"github.com/loas/loas/learner/strategytest"
)

func TestAgainstExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, sums.Strategy{}, strategytest.Config{})
}

// A faulty linear program loses no solution, since its certificates are checked. It shows as work.
func TestProvesItsFamiliesWithinABudget(t *testing.T) {
	tests := []struct {
		family string
		size   int
		want   int64 // from HiGHS
	}{
		{"options", 60, 28},
		{"options", 300, 16},
		{"votes", 28, 550},
		{"coarse", 230, learner.Infinite},
	}
	for _, test := range tests {
		family, err := generate.Lookup(test.family)
		if err != nil {
			t.Fatal(err)
		}
		task, err := family.Task(test.size, 1).Parse()
		if err != nil {
			t.Fatal(err)
		}
		var rules [][]string
		for _, threads := range []int{1, 4} {
			opts := learner.Options{Strategy: sums.Strategy{}, Work: 300_000_000, Threads: threads}
			result, err := learner.Learn(t.Context(), task, opts)
			if err != nil {
				t.Fatal(err)
			}
			if result.Score != test.want || result.LowerBound != test.want {
				t.Errorf("%s-%d: score %d and bound %d, want %d",
					test.family, test.size, result.Score, result.LowerBound, test.want)
			}
			rules = append(rules, result.Rules)
		}
		if !slices.Equal(rules[0], rules[1]) {
			t.Errorf("%s-%d: the threads change the theory: %q", test.family, test.size, rules)
		}
	}
}
