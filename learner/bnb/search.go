package bnb

import (
	"context"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
	"github.com/loas/loas/learner/internal/board"
)

// unbounded is above every score, with room to add one.
const unbounded = 2 * learner.Infinite

// shared is what all threads of one search have in common.
type shared struct {
	board     *board.Board
	run       *learner.Run
	levels    int
	uniform   bool // every move may stand on every level
	hasForced bool
	hasher    hasher
	memo      memo
	top       view

	// ceiling limits the searches that are made only to get bounds.
	ceiling int64
}

// A searcher is one thread.
type searcher struct {
	*shared
	ctx     context.Context
	path    []*node
	unpaid  int // work not yet charged to the run
	total   int64
	stopped bool // every value computed since is meaningless

	// Scratch space, never held across a recursive call.
	sums  [3][]int64
	rows  []int32
	tails []tail
	mask  bitset.Set
}

func (sh *shared) newSearcher(ctx context.Context) *searcher {
	moves := len(sh.board.Moves)
	s := &searcher{shared: sh, ctx: ctx, rows: make([]int32, moves), mask: sh.board.NewSet()}
	for i := range s.sums {
		s.sums[i] = make([]int64, moves)
	}
	root := s.node(0)
	root.view = &sh.top
	copy(root.whole, sh.board.All)
	copy(root.open, sh.board.All)
	root.key = sh.hasher.of(root.whole)
	s.expand(root, sh.top.moves)
	return s
}

func (s *searcher) spend(work int) {
	const batch = 1 << 16 // some tens of microseconds
	if s.unpaid += work; s.unpaid >= batch {
		s.settle()
	}
}

func (s *searcher) settle() {
	s.stopped = !s.run.Spend(int64(s.unpaid)) || s.ctx.Err() != nil || s.stopped
	s.total += int64(s.unpaid)
	s.unpaid = 0
}

// solve returns the least score of an expanded node with so many levels if that is below limit,
// and otherwise a lower bound on it that is at least limit.
//
// It solves the node with one level, then two and so on, since each value bounds the next.
func (s *searcher) solve(n *node, height int, limit int64) int64 {
	value := n.tie
	for h := 1; h <= height && !s.stopped; h++ {
		l := limit
		if h < height {
			l = max(limit, s.ceiling)
		}
		if h == 1 {
			value = s.solveOne(n)
			continue
		}
		known := s.memo.get(n.key, h)
		if !known.answers(l) {
			known.value = s.addLevel(n, h, value, l)
			s.remember(n, h, bound{known.value, known.value < l})
		}
		value = known.value
	}
	return value
}

func (s *searcher) remember(n *node, height int, b bound) {
	if !s.stopped {
		s.memo.put(n.key, height, b)
	}
}

// addLevel is solve, given its result for one level less and a limit at least as high.
func (s *searcher) addLevel(n *node, height int, below, limit int64) int64 {
	value := int64(unbounded)
	if s.mayBeEmpty(height) {
		value = below
	}
	value = min(value, s.listBranches(n, height, below, min(value, limit)))
	if height == 2 {
		return s.solveTwo(n, value, limit)
	}
	for i := 0; i < len(n.branches) && !s.stopped; i++ {
		value = min(value, s.try(n, n.branches[i], height, min(value, limit)))
	}
	return value
}

// try is solve for the lists that have a branch on top.
func (s *searcher) try(n *node, b branch, height int, limit int64) int64 {
	if b.atLeast >= limit {
		return b.atLeast
	}
	child := s.node(n.depth + 1)
	s.name(child, n, b.row)
	rest := s.solveChild(child, n, b, height-1, limit-b.cost)
	n.siblings.add(b.row, rest)
	return max(b.atLeast, b.cost+rest)
}

func (s *searcher) solveChild(child, n *node, b branch, height int, limit int64) int64 {
	if known := s.memo.get(child.key, height); known.answers(limit) {
		return known.value
	}
	atLeast := s.boundBySiblings(n, b)
	if atLeast < limit {
		atLeast = s.boundByOmission(child, n, b.row, height, limit)
	}
	if atLeast >= limit {
		s.remember(child, height, bound{value: atLeast})
		return atLeast
	}
	s.enter(child, n, b.row)
	if height > 2 {
		s.pack(child)
	}
	return s.solve(child, height, limit)
}

// name gives child the key of what a move leaves open at n.
func (s *searcher) name(child, n *node, row int32) {
	s.board.Leave(child.whole, n.whole, n.view.moves[row])
	child.key = s.hasher.of(child.whole)
	s.spend(4*len(child.whole) + 64)
}

// enter expands a child that has its key.
func (s *searcher) enter(child, n *node, row int32) {
	child.view, child.open = n.view, slices.Grow(child.open[:0], len(n.open))[:len(n.open)]
	n.view.Leave(child.open, n.open, row)
	s.expand(child, n.rows)
}
