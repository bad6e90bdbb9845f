package bnb

import (
	"cmp"
	"slices"

	"github.com/loas/loas/learner/bitset"
)

// A node is a set of open orderings on the path being searched. Its memory is reused.
type node struct {
	depth int
	open  bitset.Set
	key   fingerprint
	// without has, for each move on the path, what would be open if that move were left out.
	without []bitset.Set

	tie int64 // the penalty if no move follows

	// The moves that are still of use, and what each does here.
	moves []int32
	costs []int64 // its length and what it decides wrongly
	gains []int64 // what it decides rightly, less its length
	alone []int64 // the node's score with no other move; empty until it is needed

	bests    []familyBest // by family; empty until they are needed
	branches []branch
	siblings siblings
}

// A branch is a move that may go on top at a node.
type branch struct {
	move       int32
	index      int32 // in the node's moves
	cost, gain int64
	atLeast    int64 // a bound on the node's score if it does
}

// node returns the node at a depth. Those above it exist already.
func (s *searcher) node(depth int) *node {
	if depth == len(s.path) {
		n := &node{depth: depth, open: s.table.NewSet()}
		for range depth {
			n.without = append(n.without, s.table.NewSet())
		}
		s.path = append(s.path, n)
	}
	return s.path[depth]
}

// resized returns a slice of length n with any content, in the old memory if that is enough.
func resized[E int32 | int64](s []E, n int) []E { return slices.Grow(s[:0], n)[:n] }

// expand weighs the given moves on n's open orderings.
//
// A move whose gain is not positive is dropped for the whole subtree. Taking it out of a list
// saves its length, and can lose only what it decides rightly, which shrinks with the open set.
func (s *searcher) expand(n *node, moves []int32) {
	table := s.table
	kept := resized(n.moves, len(moves))
	costs := resized(n.costs, len(moves))
	gains := resized(n.gains, len(moves))
	table.Wrong.Weigh(costs, moves, n.open)
	table.Decided.Weigh(gains, moves, n.open)
	traits := s.traits
	count := 0
	for i, move := range moves {
		t := &traits[move]
		cost := costs[i] + int64(t.length)
		gain := gains[i] - cost
		kept[count] = move
		costs[count] = cost
		gains[count] = gain
		// The sign bit of -gain says that gain is positive. A branch here would mispredict.
		count += int(uint64(-gain)>>63) | int(t.forced)
	}
	n.moves = kept[:count]
	n.costs = costs[:count]
	n.gains = gains[:count]
	n.alone = n.alone[:0]
	n.bests = n.bests[:0]
	n.tie = table.Weight(n.open, table.TieFails)
	s.spend(len(moves) * (2*table.Words() + 6))
}

// listBranches sets n.branches to the moves that could bring n's score below limit from the top of
// so many levels. It returns a bound for all the others.
//
// With below a bound on n's score with one level less, a move on top scores at least below less
// its gain: the rest of the list alone scores at least below, and the move can save it no more
// than what it decides rightly. And of two moves that decide the same, only the cheaper counts.
func (s *searcher) listBranches(n *node, height int, below, limit int64) (others int64) {
	others = unbounded
	branches := n.branches[:0]
	lastTwins := int32(-1)
	costs, gains := n.costs[:len(n.moves)], n.gains[:len(n.moves)]
	for i, move := range n.moves {
		b := branch{move: move, index: int32(i), cost: costs[i], gain: gains[i]}
		b.atLeast = max(b.cost, below-b.gain)
		switch {
		case !s.allows(move, height):
		case b.atLeast >= limit:
			others = min(others, b.atLeast)
		case s.traits[move].twins != lastTwins:
			branches = append(branches, b)
			lastTwins = s.traits[move].twins
		case b.cost < branches[len(branches)-1].cost:
			branches[len(branches)-1] = b
		}
	}
	n.branches = branches
	s.spend(4 * len(n.moves))
	return others
}

// sortBranches puts the most promising first, and readies n for trying them.
func (s *searcher) sortBranches(n *node) {
	slices.SortFunc(n.branches, func(a, b branch) int {
		if d := (b.gain - b.cost) - (a.gain - a.cost); d != 0 {
			return cmp.Compare(d, 0)
		}
		return int(a.index - b.index)
	})
	n.siblings.clear()
	s.spend(64 * len(n.branches))
}
