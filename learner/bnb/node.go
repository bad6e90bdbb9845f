package bnb

import (
	"cmp"
	"slices"

	"github.com/loas/loas/learner/bitset"
	"github.com/loas/loas/learner/internal/board"
)

// A view is the board's table, or a smaller one with only the moves and orderings that matter
// below some node.
type view struct {
	*board.Table
	moves   []int32 // by row, the move's number on the board
	lengths []int64 // by row
}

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

	// The moves that are still of use, as rows of the view, and their weights on the open orderings.
	rows    []int32
	options []option

	branches []branch
	siblings siblings
	packed   view // for when the node has a view of its own
}

// An option is a move weighed at one node.
type option struct {
	row     int32
	cost    int64 // its length and what it decides wrongly
	gain    int64 // what it decides rightly, less its length
	decided int64
	last    int64 // the node's score if this is the only move
}

// A branch is an option that may go on top.
type branch struct {
	option
	atLeast int64 // a bound on the node's score if it does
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

// expand weighs the given moves on n's open orderings.
//
// A move whose gain is not positive is dropped for the whole subtree. Taking it out of a list
// saves its length, and can lose only what it decides rightly, which shrinks with the open set.
func (s *searcher) expand(n *node, rows []int32) {
	v := n.view
	decided, wrong, fails := s.sums[0][:len(rows)], s.sums[1][:len(rows)], s.sums[2][:len(rows)]
	v.Decided.Weigh(decided, rows, n.open)
	v.Wrong.Weigh(wrong, rows, n.open)
	v.Fails.Weigh(fails, rows, n.open)
	n.tie = v.Weight(n.open, v.TieFails)
	kept, options := slices.Grow(n.rows[:0], len(rows))[:len(rows)], slices.Grow(n.options[:0], len(rows))[:len(rows)]
	count := 0
	for i, row := range rows {
		length := v.lengths[row]
		cost := length + wrong[i]
		kept[count], options[count] = row, option{row, cost, decided[i] - cost, decided[i], length + fails[i]}
		if decided[i] > cost || s.hasForced && s.board.Moves[v.moves[row]].Forced {
			count++
		}
	}
	n.rows, n.options = kept[:count], options[:count]
	s.spend(len(rows) * (3*v.Words() + 8))
}

// pack gives n a view of its own, if shorter rows will repay the copying.
func (s *searcher) pack(n *node) {
	const minWords = 12
	v := n.view
	if v.Words() < minWords || 5*n.open.Count() > 2*64*v.Words() {
		return
	}
	own := &n.packed
	if own.Table == nil {
		own.Table = new(board.Table)
	}
	own.Project(v.Table, n.rows, n.open)
	own.moves, own.lengths = own.moves[:0], own.lengths[:0]
	for i, row := range n.rows {
		own.moves, own.lengths = append(own.moves, v.moves[row]), append(own.lengths, v.lengths[row])
		n.rows[i], n.options[i].row = int32(i), int32(i)
	}
	s.spend(len(n.rows) * 8 * v.Words())
	n.view, n.open = own, append(n.open[:0], own.All...)
}

// allows reports whether a move may stand on the top one of so many levels.
func (s *searcher) allows(v *view, row int32, height int) bool {
	return s.uniform || s.board.Moves[v.moves[row]].Levels.Has(s.levels-height)
}

// mayBeEmpty reports whether the top one of so many levels can do without a move.
func (s *searcher) mayBeEmpty(height int) bool { return !s.board.Forced[s.levels-height] }

// listBranches sets n.branches to the options that could bring n's score below limit from the top
// of so many levels, the most promising first. It returns a bound for all the others.
//
// With below a bound on n's score with one level less, a move on top scores at least below less
// its gain: the rest of the list alone scores at least below, and the move can save it no more
// than what it decides rightly.
func (s *searcher) listBranches(n *node, height int, below, limit int64) (others int64) {
	others, n.branches = unbounded, n.branches[:0]
	for i := range n.options {
		o := &n.options[i]
		if !s.allows(n.view, o.row, height) {
			continue
		}
		if atLeast := max(o.cost, below-o.gain); atLeast < limit {
			n.branches = append(n.branches, branch{*o, atLeast})
		} else {
			others = min(others, atLeast)
		}
	}
	if height > 2 {
		slices.SortFunc(n.branches, func(a, b branch) int {
			if d := (b.gain - b.cost) - (a.gain - a.cost); d != 0 {
				return cmp.Compare(d, 0)
			}
			return int(a.row - b.row)
		})
	}
	n.siblings.clear()
	s.spend(2*len(n.options) + 16*len(n.branches))
	return others
}
