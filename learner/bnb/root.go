package bnb

import (
	"context"
	"sync"

	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/internal/board"
)

// soloWork is the work after which a search is long enough to share among threads.
const soloWork = 1 << 20

// A pass solves the root with one number of levels, on several threads.
//
// The threads race, and so does what they find in the memo, but only bounds depend on that. The
// branches are committed in their order, and a list is read off from exact values alone, so the
// run is offered the same hypotheses in the same order whatever the timing.
type pass struct {
	height   int
	branches []branch
	climber  *board.Climber

	mu        sync.Mutex
	results   []int64 // by branch; negative until it is tried
	committed int
	value     int64 // the least result so far, or bound on one
	limit     int64
}

// searchRoot solves the root with more and more levels, and proves what it can.
func (sh *shared) searchRoot(ctx context.Context, climber *board.Climber, threads int) {
	first := sh.newSearcher(ctx)
	searchers := append(make([]*searcher, 0, threads), first)
	root := first.path[0]
	value := root.tie
	for height := 1; height <= sh.levels && !sh.run.Closed(); height++ {
		for first.total > soloWork && len(searchers) < threads {
			searchers = append(searchers, sh.newSearcher(ctx))
		}
		p := &pass{height: height, climber: climber, value: unbounded, limit: sh.ceiling}
		if height == sh.levels {
			p.limit = sh.target()
		}
		if first.mayBeEmpty(height) {
			p.value = value
		}
		p.value = min(p.value, first.listBranches(root, height, value, min(p.value, p.limit)))
		if !p.run(ctx, root.branches, searchers) {
			return
		}
		value = p.value
		first.remember(root, height, bound{value, value < p.limit})
	}
	first.settle()
	sh.run.Exhausted()
}

// target returns the score to beat, less the board's floor.
func (sh *shared) target() int64 { return min(sh.run.Target(), sh.board.Hard) - sh.board.Floor }

// run tries the branches and reports whether it got through them.
func (p *pass) run(ctx context.Context, branches []branch, searchers []*searcher) bool {
	p.branches, p.results = branches, make([]int64, len(branches))
	for i := range p.results {
		p.results[i] = -1
	}
	for _, s := range searchers {
		s.path[0].siblings.clear()
	}
	p.prove(searchers[0])
	err := parallel.For(ctx, len(searchers), len(branches), func(worker, i int) error {
		s := searchers[worker]
		p.mu.Lock()
		limit := min(p.value, p.limit)
		p.mu.Unlock()
		result := s.try(s.path[0], branches[i], p.height, limit)
		p.mu.Lock()
		defer p.mu.Unlock()
		if !s.stopped {
			p.results[i] = result
			p.commit(s)
		}
		if s.stopped {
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
		if result < min(p.value, p.limit) {
			if p.offer(s, p.branches[p.committed], result); s.stopped {
				return
			}
		}
		p.value = min(p.value, result)
	}
	p.prove(s)
}

// offer gives the run the best list under a branch, improved by local search, if it is a new best.
func (p *pass) offer(s *searcher, b branch, value int64) {
	if value >= s.target() {
		return
	}
	list := s.trace(s.path[0], b, p.height, value)
	if s.stopped {
		return
	}
	// The forced levels above the pass have no move yet.
	var above board.List
	for _, m := range s.board.Empty() {
		if s.board.Level(m) < s.levels-p.height {
			above = append(above, m)
		}
	}
	list, score := p.climber.Descend(s.ctx, append(above, list...), s.run.WorkLeft())
	s.board.Offer(s.run, list, score)
	s.spend(int(p.climber.Work()))
	if p.height == s.levels {
		p.limit = s.target()
	}
}

// prove reports the bound that the last pass has reached.
func (p *pass) prove(s *searcher) {
	if p.height < s.levels {
		return
	}
	bound := min(p.value, p.limit)
	for _, b := range p.branches[p.committed:] {
		bound = min(bound, b.atLeast)
	}
	s.run.Prove(s.board.Floor + bound)
}

// trace returns the first list, in the order of the rows, that has the branch on top and scores
// value, which is the least that such a list can.
func (s *searcher) trace(n *node, top branch, height int, value int64) board.List {
	var list board.List
	for height > 0 && !s.stopped {
		list = append(list, n.view.moves[top.row])
		child := s.node(n.depth + 1)
		s.name(child, n, top.row)
		s.boundByOmission(child, n, top.row, height-1, unbounded)
		s.enter(child, n, top.row)
		n, height, value = child, height-1, value-top.cost
		for height > 0 && s.mayBeEmpty(height) && s.solve(n, height-1, value+1) == value {
			height--
		}
		if height == 0 {
			break
		}
		s.listBranches(n, height, s.solve(n, height-1, max(value+1, s.ceiling)), value+1)
		for _, top = range n.branches {
			if s.try(n, top, height, value+1) == value {
				break
			}
		}
	}
	return list
}
