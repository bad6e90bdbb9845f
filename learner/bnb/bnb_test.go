package bnb_test

import (
	"testing"

	"github.com/loas/loas/learner/bnb"
	"github.com/loas/loas/learner/strategytest"
)

func TestMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, bnb.Strategy{}, strategytest.Config{})
}
