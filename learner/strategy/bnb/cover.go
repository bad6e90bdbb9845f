package bnb

import (
	"slices"

	"github.com/loas/loas/learner/bitset"
	"github.com/loas/loas/learner/strategy/internal/decisionlist"
)

// maxFamilies keeps the bound cheap. Further families are joined to these, which only weakens it.
const maxFamilies = 32

// families splits the moves by the orderings that they mend: those that a tie fails and the move
// decides rightly. Moves of different families mend nothing in common. A policy with rules for
// each action has a family for each, and needs a level for each.
type families struct {
	of       []uint8        // by move
	mendable *bitset.Matrix // by family
	all      []int32
}

func findFamilies(table *decisionlist.Table) families {
	mended := table.NewSet()
	mend := func(move int) bitset.Set {
		copy(mended, table.TieFails)
		mended.AndNot(table.Fails.Row(move))
		return mended
	}
	var sets []bitset.Set
	for m := range table.Moves {
		joined := mend(m)
		if joined.Empty() || slices.ContainsFunc(sets, joined.SubsetOf) {
			continue
		}
		sets = slices.DeleteFunc(sets, func(set bitset.Set) bool {
			linked := set.Intersects(joined)
			if linked {
				joined.Or(set)
			}
			return linked
		})
		if len(sets) == maxFamilies {
			sets[m%maxFamilies].Or(joined)
		} else {
			sets = append(sets, joined.Clone())
		}
	}
	f := families{of: make([]uint8, len(table.Moves)), mendable: table.Fails.Blank(max(len(sets), 1)), all: []int32{0}}
	for i, set := range sets {
		copy(f.mendable.Row(i), set)
		f.all = append(f.all[:i], int32(i))
	}
	for m := 0; m < len(table.Moves) && len(sets) > 1; m++ {
		f.of[m] = uint8(max(0, slices.IndexFunc(sets, mend(m).Intersects)))
	}
	return f
}

// A familyBest is the most that any move of a family gains at a node, and the least length among them.
// It holds for the nodes below as well.
type familyBest struct{ gain, length int64 }

func (s *searcher) findBests(n *node) {
	for range s.families.all {
		n.bests = append(n.bests, familyBest{0, unbounded})
	}
	for i, move := range n.moves {
		length := int64(s.traits[move].length)
		if r := &n.bests[s.families.of[move]]; n.gains[i] > r.gain || length < r.length {
			*r = familyBest{max(r.gain, n.gains[i]), min(r.length, length)}
		}
	}
	s.spend(2 * len(n.moves))
}

// boundByCover bounds the score of so many levels on some of the open orderings of n.
//
// Against a tie everywhere, i moves of one family save no more than i times its best gain, and no
// more than all that it can mend less i times its least length. So each further move of a family
// saves no more than the one before, and taking the largest savings first gives the most.
func (s *searcher) boundByCover(n *node, open bitset.Set, height int) int64 {
	count := len(s.families.all)
	if len(n.bests) == 0 {
		s.findBests(n)
	}
	var left, next [maxFamilies]int64
	s.families.mendable.Weigh(left[:count], s.families.all, open)
	for f := range count {
		next[f] = min(n.bests[f].gain, left[f]-n.bests[f].length)
	}
	atLeast := s.table.Weight(open, s.table.TieFails)
	s.spend((count + 2) * (len(open) + 2*height))
	for range height {
		best, saving := 0, int64(0)
		for f := range count {
			if next[f] > saving {
				best, saving = f, next[f]
			}
		}
		if saving == 0 {
			break
		}
		r := n.bests[best]
		atLeast -= saving
		left[best] -= saving + r.length
		next[best] = min(r.gain, left[best]-r.length)
	}
	return atLeast
}
