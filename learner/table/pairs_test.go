package table

import (
	"math"
	"slices"
	"testing"
)

func TestPairsOf(t *testing.T) {
	pairs, total := PairsOf([][]Scored{{{4, 2}, {5, 2}, {6, 3}}, {{7, 0}}, {{8, 1}, {9, 0}}}, 1)
	want := []Pair{{4, 5, Tie, 0}, {4, 6, Second, 0}, {5, 6, Second, 0}, {8, 9, First, 0}}
	if total != 4 || !slices.Equal(pairs, want) {
		t.Errorf("got %v of %d", pairs, total)
	}
	long := make([]Scored, 10_000)
	for i := range long {
		long[i].Item = i
	}
	pairs, _ = PairsOf([][]Scored{long}, 1)
	if n := len(pairs); math.Abs(float64(n)/MaxImpliedPairs-1) > 0.01 || pairs[n-1].First < 9900 {
		t.Errorf("sampled %d pairs, ending with %v", n, pairs[n-1])
	}
}
