package bnb

import (
	"cmp"
	"slices"

	"github.com/loas/loas/learner/bitset"
)

// A node is a set of open orderings on the path being searched. Its memory is reused.
type node struct {
	depth int
	whole bitset.Set // the open orderings, in the board's columns
	key   fingerprint
	// without has, for each move on the path, what would be open if that move were left out.
	without []bitset.Set

	view *view
	open bitset.Set // in the view's columns
	tie  int64      // the penalty if no move follows

	// The moves that are still of use, and what each does here.
	rows  []int32 // in the view
	costs []int64 // its length and what it decides wrongly
	gains []int64 // what it decides rightly, less its length
	alone []int64 // the node's score with no other move; empty until it is needed

	reaches  []reach // by family; empty until they are needed
	branches []branch
	siblings siblings
	packed   view // for when the node has a view of its own
}

// A branch is a move that may go on top at a node.
type branch struct {
	row, index int32 // in the view, and in the node's rows
	cost, gain int64
	atLeast    int64 // a bound on the node's score if it does
}

// node returns the node at a depth. Those above it exist already.
func (s *searcher) node(depth int) *node {
	if depth == len(s.path) {
		n := &node{depth: depth, whole: s.board.NewSet(), open: s.board.NewSet()}
		for range depth {
			n.without = append(n.without, s.board.NewSet())
		}
		s.path = append(s.path, n)
	}
	return s.path[depth]
}

// resized returns a slice of length n with any content, in the old memory if that is enough.
func resized[E int32 | int64 | uint64](s []E, n int) []E { return slices.Grow(s[:0], n)[:n] }

// expand weighs the given moves on n's open orderings.
//
// A move whose gain is not positive is dropped for the whole subtree. Taking it out of a list
// saves its length, and can lose only what it decides rightly, which shrinks with the open set.
func (s *searcher) expand(n *node, rows []int32) {
	v := n.view
	kept, costs, gains := resized(n.rows, len(rows)), resized(n.costs, len(rows)), resized(n.gains, len(rows))
	v.Wrong.Weigh(costs, rows, n.open)
	v.Decided.Weigh(gains, rows, n.open)
	traits, count := v.traits, 0
	for i, row := range rows {
		t := &traits[row]
		cost := costs[i] + int64(t.length)
		gain := gains[i] - cost
		kept[count], costs[count], gains[count] = row, cost, gain
		count += int(uint64(-gain)>>63) | int(t.forced) // a branch here would mispredict
	}
	n.rows, n.costs, n.gains = kept[:count], costs[:count], gains[:count]
	n.alone, n.reaches = n.alone[:0], n.reaches[:0]
	n.tie = v.Weight(n.open, v.TieFails)
	s.spend(len(rows) * (2*v.Words() + 6))
}

// allows reports whether a move may stand on the top one of so many levels.
func (s *searcher) allows(v *view, row int32, height int) bool {
	return s.uniform || s.board.Moves[v.moves[row]].Levels.Has(s.levels-height)
}

// mayBeEmpty reports whether the top one of so many levels can do without a move.
func (s *searcher) mayBeEmpty(height int) bool { return !s.board.Forced[s.levels-height] }

// listBranches sets n.branches to the moves that could bring n's score below limit from the top of
// so many levels. It returns a bound for all the others.
//
// With below a bound on n's score with one level less, a move on top scores at least below less
// its gain: the rest of the list alone scores at least below, and the move can save it no more
// than what it decides rightly. And of two moves that decide the same, only the cheaper counts.
func (s *searcher) listBranches(n *node, height int, below, limit int64) (others int64) {
	others = unbounded
	v, branches, lastTwins := n.view, n.branches[:0], int32(-1)
	costs, gains := n.costs[:len(n.rows)], n.gains[:len(n.rows)]
	for i, row := range n.rows {
		b := branch{row, int32(i), costs[i], gains[i], max(costs[i], below-gains[i])}
		switch {
		case !s.allows(v, row, height):
		case b.atLeast >= limit:
			others = min(others, b.atLeast)
		case v.traits[row].twins != lastTwins:
			branches, lastTwins = append(branches, b), v.traits[row].twins
		case b.cost < branches[len(branches)-1].cost:
			branches[len(branches)-1] = b
		}
	}
	n.branches = branches
	s.spend(4 * len(n.rows))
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
