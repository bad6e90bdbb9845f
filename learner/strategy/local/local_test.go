package local_test

import (
	"slices"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/generate"
	"github.com/loas/loas/learner/strategy/local"
	"github.com/loas/loas/learner/strategytest"
)

func TestIsHonestAndFindsMostOptima(t *testing.T) {
	tally, err := strategytest.Verify(t.Context(), local.Strategy{}, strategytest.Config{Heuristic: true, Tasks: 500})
	if err != nil {
		t.Fatal(err)
	}
	if tally.Declined > 0 || 100*tally.Solved < 95*tally.Accepted {
		t.Errorf("%+v: want none declined and 95%% solved", tally)
	}
}

func TestReachesTheHiddenTheoryAtAnyThreadCount(t *testing.T) {
	for _, size := range []struct {
		family    string
		orderings int
	}{{"features", 2000}, {"tastes", 500}, {"scorecard", 2000}, {"agent", 150}, {"timetable", 12}} {
		t.Run(size.family, func(t *testing.T) {
			family, err := generate.Lookup(size.family)
			if err != nil {
				t.Fatal(err)
			}
			made := family.Task(size.orderings, 5)
			task, err := made.Parse()
			if err != nil {
				t.Fatal(err)
			}
			var results []*learner.Result
			for _, threads := range []int{1, 3} {
				opts := learner.Options{Strategy: local.Strategy{Patience: 20_000_000}, Threads: threads}
				r, err := learner.Learn(t.Context(), task, opts)
				if err != nil {
					t.Fatal(err)
				}
				results = append(results, r)
			}
			one, many := results[0], results[1]
			if one.Score > made.HiddenScore || !slices.Equal(one.Rules, many.Rules) {
				t.Errorf("one thread gives %v, which scores %d, and three give %v; the hidden theory scores %d",
					one.Rules, one.Score, many.Rules, made.HiddenScore)
			}
		})
	}
}
