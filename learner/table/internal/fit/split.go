package fit

import (
	"math/rand/v2"

	"github.com/loas/loas/learner/table/internal/body"
)

const (
	folds = 5
	// enoughHeldOut is how many held-out pairs make further folds needless.
	enoughHeldOut = 500
)

type split struct{ training, heldOut []body.Pair }

// splitByPair keeps a pair with its repeats and its mirror image, so that no
// answer leaks into the held-out part. With too few pairs, it holds none out.
func splitByPair(pairs []body.Pair, seed uint64) []split {
	key := func(p body.Pair) [2]int32 { return [2]int32{min(p.First, p.Second), max(p.First, p.Second)} }
	foldOf := map[[2]int32]int{}
	for _, i := range rand.New(rand.NewPCG(seed, foldStream)).Perm(len(pairs)) {
		if _, seen := foldOf[key(pairs[i])]; !seen {
			fold := len(foldOf) % folds
			foldOf[key(pairs[i])] = fold
		}
	}
	if len(foldOf) < 2*folds {
		return []split{{training: pairs}}
	}
	var splits []split
	held := 0
	for fold := 0; fold < folds && held < enoughHeldOut; fold++ {
		var s split
		for _, p := range pairs {
			if foldOf[key(p)] == fold {
				s.heldOut = append(s.heldOut, p)
			} else {
				s.training = append(s.training, p)
			}
		}
		splits = append(splits, s)
		held += len(s.heldOut)
	}
	return splits
}
