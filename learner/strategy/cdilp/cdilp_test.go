package cdilp_test

import (
	"testing"

	"github.com/loas/loas/learner/strategy/cdilp"
	"github.com/loas/loas/learner/strategytest"
)

func TestMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, cdilp.Strategy{}, strategytest.Config{Tasks: 500})
}
