package maxsat_test

import (
	"testing"

	"github.com/loas/loas/learner/maxsat"
	"github.com/loas/loas/learner/strategytest"
)

func TestMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, maxsat.Strategy{}, strategytest.Config{Tasks: 1000})
}

func TestEagerMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, maxsat.Strategy{Eager: true}, strategytest.Config{Tasks: 300, Seed: 1})
}
