package learner_test

import (
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/strategytest"
)

func TestShortRulesFirstAgainstExhaustiveSearch(t *testing.T) {
	learner.AlwaysTryShortRules(t)
	strategytest.CheckRules(t, auto.Strategy{}, strategytest.Config{Tasks: 400, Seed: 3})
}

func TestSubproblemsAgainstExhaustiveSearch(t *testing.T) {
	learner.AlwaysPause(t)
	strategytest.CheckRules(t, auto.Strategy{}, strategytest.Config{Tasks: 800, Seed: 4})
}
