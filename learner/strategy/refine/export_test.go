package refine

import "testing"

// AlwaysThin makes the master drop useless options however few there are. The test must not be parallel.
func AlwaysThin(t *testing.T) {
	usual := fewOptions
	fewOptions = 0
	t.Cleanup(func() { fewOptions = usual })
}
