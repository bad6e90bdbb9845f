package maxsat_test

import (
	"path/filepath"
	"testing"

	"github.com/loas/loas/internal/sharedtest"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/maxsat"
	"github.com/loas/loas/learner/strategytest"
)

func TestMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, maxsat.Strategy{}, strategytest.Config{Tasks: 1000})
}

func TestEagerMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, maxsat.Strategy{Eager: true}, strategytest.Config{Tasks: 300, Seed: 1})
}

func TestSlicedMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, maxsat.Strategy{Sliced: true}, strategytest.Config{Tasks: 500, Seed: 2})
}

func TestProvesTheRecordedTasksOf45Pairs(t *testing.T) {
	for name, ilaspScore := range map[string]int64{"nopca-45-u15": 10, "pca8-45-u15": 10, "noties-45-u15": 5} {
		path := filepath.Join(sharedtest.Dir(t), "recipes", "recorded", name+".las")
		task, err := learner.ReadFiles(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		result, err := learner.Learn(t.Context(), task, learner.Options{Strategy: maxsat.Strategy{}})
		if err != nil || result.Status != learner.Optimal || result.Score != ilaspScore {
			t.Errorf("%s: got %+v, %v", name, result, err)
		}
	}
}
