package topdown_test

import (
	"testing"

	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/strategytest"

	"example.com/topdown"
)

func TestTopdown(t *testing.T) {
	strategytest.Check(t, topdown.Strategy{}, strategytest.Config{})
}

func BenchmarkSearch(b *testing.B) {
	strategytest.Benchmark(b, topdown.Strategy{}, auto.Strategy{})
}
