package bnb

import (
	"context"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
	"github.com/loas/loas/learner/strategy/internal/decisionlist"
)

// unbounded is above every score, with room to add one.
const unbounded = 2 * learner.Infinite

// A searcher is one thread.
type searcher struct {
	*shared
	ctx  context.Context
	path []*node

	// ceiling limits the searches that are made only to get bounds.
	ceiling int64

	// Once the meter has stopped, every value computed is meaningless.
	meter *learner.Meter

	// Scratch space, never held across a recursive call.
	sums     []int64
	chosen   []int32
	tails    tails
	mask     bitset.Set
	openTies bitset.Set // in the columns of decidedTies
}

func (sh *shared) newSearcher(ctx context.Context) *searcher {
	s := &searcher{
		shared:   sh,
		ctx:      ctx,
		meter:    sh.run.NewMeter(ctx),
		sums:     make([]int64, len(sh.moves)),
		mask:     sh.table.NewSet(),
		openTies: make(bitset.Set, sh.decidedTies.Words()),
	}
	root := s.node(0)
	copy(root.open, sh.table.All)
	root.key = sh.hasher.of(root.open)
	s.expand(root, sh.moves)
	return s
}

func (s *searcher) spend(words int) { s.meter.Spend(int64(words / decisionlist.WordsPerWork)) }

// within runs a job that is stopped after so much work, and reports whether the search may go on.
func (s *searcher) within(work int64, job func()) bool {
	s.meter.Within(work, job)
	return !s.meter.Stopped()
}

// recall returns the best bound in the memo. More levels never score worse unless one is forced.
func (s *searcher) recall(open fingerprint, height int) bound {
	return s.memo.get(open, height, !s.hasForced)
}

func (s *searcher) remember(n *node, height int, b bound) {
	if !s.meter.Stopped() {
		s.memo.put(n.key, height, b)
	}
}

// solve returns the least score of an expanded node with so many levels if that is below limit,
// and otherwise a lower bound on it that is at least limit.
func (s *searcher) solve(n *node, height int, limit int64) int64 {
	switch height {
	case 0:
		return n.tie
	case 1:
		return s.solveOne(n)
	}
	known := s.recall(n.key, height)
	if known.answers(limit) || s.meter.Stopped() {
		return known.value
	}
	value := s.boundByCover(n, n.open, height)
	if value < limit {
		value = s.branch(n, height, limit)
	}
	s.remember(n, height, bound{value, value < limit})
	return value
}

// branch is solve, by trying the top level empty and then with each move.
func (s *searcher) branch(n *node, height int, limit int64) int64 {
	below := s.solve(n, height-1, s.limitBelow(height, limit))
	value := s.begin(n, height, below, limit)
	if height == 2 {
		return s.solveTwo(n, below, value, limit)
	}
	s.sortBranches(n)
	for i := 0; i < len(n.branches) && !s.meter.Stopped(); i++ {
		value = min(value, s.try(n, &n.branches[i], height, min(value, limit)))
	}
	return value
}

// begin lists n's branches, and returns what solve would if there were none.
func (s *searcher) begin(n *node, height int, below, limit int64) int64 {
	value := unbounded
	if s.mayBeEmpty(height) {
		value = below
	}
	return min(value, s.listBranches(n, height, below, min(value, limit)))
}

// limitBelow returns the limit for solving a node with one level less.
//
// Its exact value, even far above limit, cuts the branches that gain little, here and at the nodes
// nearby. That repays its cost on the lowest levels, and higher up if limit allows many failed
// orderings. Where it allows few, a higher limit multiplies the work by more than it saves.
func (s *searcher) limitBelow(height int, limit int64) int64 {
	const lowLevels, manyFailures = 3, 10
	if height <= lowLevels || limit>>(height-lowLevels)/manyFailures >= s.table.MeanWeight {
		return max(limit, s.ceiling)
	}
	return limit
}

// try is solve for the lists that have a branch on top.
func (s *searcher) try(n *node, b *branch, height int, limit int64) int64 {
	if b.atLeast >= limit {
		return b.atLeast
	}
	levels := s.affordable(height-1, limit-b.cost)
	rest := s.solveChild(n, b, levels, limit-b.cost)
	if levels < height-1 {
		rest = min(rest, int64(levels+1)*s.shortest) // what a longer list would cost at least
	}
	n.siblings.add(b.move, rest)
	return max(b.atLeast, b.cost+rest)
}

// solveChild is solve for what a branch leaves open. It tries the cheapest bounds first.
func (s *searcher) solveChild(n *node, b *branch, height int, limit int64) int64 {
	child := s.child(n, b.move)
	if atLeast := s.boundByCover(n, child.open, height); atLeast >= limit {
		return atLeast
	}
	child.key = s.hasher.of(child.open)
	if known := s.recall(child.key, height); known.answers(limit) {
		return known.value
	}
	atLeast := s.boundBySiblings(n, b)
	if atLeast < limit {
		atLeast = s.boundByOmission(child, n, b.move, height, limit)
	}
	if atLeast >= limit {
		s.remember(child, height, bound{value: atLeast})
		return atLeast
	}
	s.expand(child, n.moves)
	return s.solve(child, height, limit)
}

// child returns the node below n, knowing only what a move leaves open.
func (s *searcher) child(n *node, move int32) *node {
	child := s.node(n.depth + 1)
	s.table.Leave(child.open, n.open, move)
	s.spend(4*len(child.open) + 128)
	return child
}
