package local_test

import (
	"testing"

	"github.com/loas/loas/learner/local"
	"github.com/loas/loas/learner/strategytest"
)

func TestIsHonestAndRepeatable(t *testing.T) {
	strategytest.Check(t, local.Strategy{}, strategytest.Config{Heuristic: true, Tasks: 500})
}
