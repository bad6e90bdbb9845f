package refine

import "testing"

// AlwaysThin makes the master drop useless options however few there are. The test must not be parallel.
func AlwaysThin(t *testing.T) {
	usual := fewOptions
	fewOptions = 0
	t.Cleanup(func() { fewOptions = usual })
}

// AlwaysExchange makes the local search go first however few options there are. The test must not be parallel.
func AlwaysExchange(t *testing.T) {
	usual := manyOptions
	manyOptions = 0
	t.Cleanup(func() { manyOptions = usual })
}
