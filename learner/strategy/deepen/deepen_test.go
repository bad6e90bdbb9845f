package deepen_test

import (
	"testing"

	"github.com/loas/loas/learner/strategy/deepen"
	"github.com/loas/loas/learner/strategytest"
)

func TestMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, deepen.Strategy{}, strategytest.Config{Tasks: 4000})
}
