package refine_test

import (
	"flag"
	"testing"

	"github.com/loas/loas/learner/strategy/refine"
	"github.com/loas/loas/learner/strategytest"
)

var seed = flag.Uint64("seed", 0, "draw other random tasks")

func TestAgainstExhaustiveSearch(t *testing.T) {
	strategytest.CheckRules(t, refine.Strategy{}, strategytest.Config{Tasks: 500, Seed: *seed})
}

func TestThinnedOptionsAgainstExhaustiveSearch(t *testing.T) {
	refine.AlwaysThin(t)
	strategytest.CheckRules(t, refine.Strategy{}, strategytest.Config{Tasks: 1000, Seed: *seed + 1})
}

func TestLocalSearchAgainstExhaustiveSearch(t *testing.T) {
	refine.AlwaysExchange(t)
	strategytest.CheckRules(t, refine.Strategy{}, strategytest.Config{Tasks: 500, Seed: *seed + 2})
}
