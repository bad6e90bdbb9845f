package main

import (
	"testing"

	"github.com/loas/loas/learner/strategytest"
)

func TestPropose(t *testing.T) {
	strategytest.Check(t, propose{}, strategytest.Config{Tasks: 300})
}

func TestClimb(t *testing.T) {
	strategytest.Check(t, climb{}, strategytest.Config{Tasks: 300, Heuristic: true})
}
