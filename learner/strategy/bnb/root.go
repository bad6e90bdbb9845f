package bnb

import (
	"context"
	"slices"
	"sync"

	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/internal/decisionlist"
)

// solveRoot solves the root with more and more levels, offering and proving as it goes. It reports
// whether it got to the end.
func solveRoot(searchers []*searcher, longWork int64) bool {
	first := searchers[0]
	root := first.path[0]
	first.prove(first.boundByCover(root, root.open, first.levels))
	below := root.tie
	forecast := int64(0) // of the work of the next pass
	for height := 1; height <= first.levels; height++ {
		if forecast > longWork && !first.raiseBound(min(forecast/64, longWork/4)+1) {
			return false
		}
		if first.run.Closed() {
			return true
		}
		p := &pass{height: height, limit: first.target()}
		for _, s := range searchers {
			s.ceiling = min(ceilingFactor*p.limit, learner.Infinite)
		}
		for h := first.levels; h > height; h-- {
			p.limit = first.limitBelow(h, p.limit)
		}
		began := first.meter.Total()
		if !p.run(searchers, below) {
			return false
		}
		below = p.value
		// With one more level, a good share of the branches each cost what this whole pass did.
		forecast = (first.meter.Total() - began) * int64(len(root.branches)) / 4
	}
	first.run.Exhausted()
	return true
}

// ceilingFactor keeps the searches for bounds from measuring just how bad a hopeless node is,
// which with hard orderings would be far more work than the problem itself.
const ceilingFactor = 3

// raiseBound spends some work on showing that no score is below a rising limit, so that a long
// search has a lower bound to report. It reports whether the search may go on.
func (s *searcher) raiseBound(work int64) bool {
	return s.within(work, func() {
		for limit := max(s.run.LowerBound()-s.table.Floor, 0); ; {
			limit += 1 + max(limit/4, s.target()/64)
			if limit >= s.target() {
				return
			}
			s.ceiling = limit
			value := s.solve(s.path[0], s.levels, limit)
			if s.meter.Stopped() {
				return
			}
			s.prove(value)
		}
	})
}

// A pass solves the root with one number of levels, on several threads.
//
// The threads race, and so does what they find in the memo, but only bounds depend on that. The
// branches are committed in their order, and a list is read off from exact values alone, so the
// run is offered the same hypotheses in the same order whatever the timing.
type pass struct {
	height   int
	branches []branch

	mu        sync.Mutex
	results   []int64 // by branch; negative until it is tried
	committed int
	value     int64 // the least result so far, or a bound on it
	limit     int64
}

// run tries the branches and reports whether it got through them.
func (p *pass) run(searchers []*searcher, below int64) bool {
	first := searchers[0]
	root := first.path[0]
	if p.height <= 2 {
		// solve is much quicker here, but does not say which list it found.
		p.value = first.solve(root, p.height, p.limit)
		if first.meter.Stopped() || p.value >= first.target() {
			return !first.meter.Stopped()
		}
		p.limit = p.value + 1
	}
	p.value = first.begin(root, p.height, below, p.limit)
	first.sortBranches(root)
	p.branches = root.branches
	p.results = slices.Repeat([]int64{-1}, len(root.branches))
	for _, s := range searchers {
		s.path[0].siblings.clear()
	}
	err := parallel.For(first.ctx, len(searchers), len(p.branches), func(worker, i int) error {
		s := searchers[worker]
		p.mu.Lock()
		limit := min(p.value, p.limit)
		p.mu.Unlock()
		result := s.try(s.path[0], &p.branches[i], p.height, limit)
		p.mu.Lock()
		defer p.mu.Unlock()
		if !s.meter.Stopped() {
			p.results[i] = result
			p.commit(s)
		}
		if s.meter.Stopped() {
			return context.Canceled
		}
		return nil
	})
	return err == nil
}

// commit takes in the results that are next in order. A result was computed under a limit no
// lower than the present one, so it is exact if it improves on that.
func (p *pass) commit(s *searcher) {
	for ; p.committed < len(p.results) && p.results[p.committed] >= 0; p.committed++ {
		result := p.results[p.committed]
		if result < min(p.value, p.limit, s.target()) {
			p.offer(s, p.branches[p.committed], result)
			if s.meter.Stopped() {
				return
			}
		}
		p.value = min(p.value, result)
	}
	if p.height == s.levels {
		p.limit = min(p.limit, s.target())
		bound := p.value
		for _, b := range p.branches[p.committed:] {
			bound = min(bound, b.atLeast)
		}
		s.prove(bound)
	}
}

// offer gives the run the best list under a branch, improved by local search.
func (p *pass) offer(s *searcher, b branch, value int64) {
	list := s.trace(s.path[0], b, p.height, value)
	if s.meter.Stopped() {
		return
	}
	// The forced levels above the pass have no move yet.
	inPass := func(move int32) bool { return s.table.Level(move) >= s.levels-p.height }
	above := slices.DeleteFunc(s.table.ListOf(nil), inPass)
	s.descend(append(above, list...))
}

// trace returns the first list, in the order of the moves, that has the branch on top and scores
// value, which is the least that such a list can.
func (s *searcher) trace(n *node, top branch, height int, value int64) decisionlist.List {
	var list decisionlist.List
	for !s.meter.Stopped() {
		list = append(list, top.move)
		child := s.child(n, top.move)
		child.key = s.hasher.of(child.open)
		s.boundByOmission(child, n, top.move, height-1, unbounded)
		s.expand(child, n.moves)
		n = child
		height--
		value -= top.cost
		for height > 0 && s.mayBeEmpty(height) && s.solve(n, height-1, value+1) == value {
			height--
		}
		if height == 0 {
			break
		}
		s.listBranches(n, height, s.solve(n, height-1, value+1), value+1)
		s.sortBranches(n)
		for _, top = range n.branches {
			if s.try(n, &top, height, value+1) == value {
				break
			}
		}
	}
	return list
}
