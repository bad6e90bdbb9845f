package fit

import (
	"slices"
	"testing"

	"github.com/loas/loas/learner/table/internal/body"
)

func TestHeldOutPairsDoNotLeak(t *testing.T) {
	var pairs []body.Pair
	for i := range int32(40) {
		pairs = append(pairs, body.Pair{First: i, Second: i + 1}, body.Pair{First: i + 1, Second: i})
	}
	splits := splitByPair(pairs, 0)
	for _, s := range splits {
		for _, p := range s.heldOut {
			mirror := body.Pair{First: p.Second, Second: p.First}
			if slices.Contains(s.training, p) || slices.Contains(s.training, mirror) {
				t.Fatalf("%v is on both sides", p)
			}
		}
	}
	if len(splits) != folds || len(splits[0].heldOut) != len(pairs)/folds {
		t.Errorf("%d splits, the first holding out %d", len(splits), len(splits[0].heldOut))
	}
}
