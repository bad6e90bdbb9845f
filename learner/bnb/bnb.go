// Package bnb is an exact branch-and-bound search for problems with one rule per level in which
// all answer sets of an example cost the same.
//
// Such a hypothesis is a decision list. For the set U of orderings that the levels above left
// open, the least score with k levels is
//
//	f(U, 0) = the penalty of the orderings in U that a tie fails
//	f(U, k) = min(f(U, k-1), min over moves c of length(c) + wrong(c, U) + f(U - decided(c), k-1))
//
// The search remembers values of f and bounds on them, and gets new bounds from sets that differ
// little from U. Each bound has its argument beside it.
package bnb

import (
	"context"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/internal/board"
	"github.com/loas/loas/learner/local"
)

// quickWork is some milliseconds. Most problems need no more, and for them neither a second thread
// nor a longer local search would repay its start.
const quickWork = 12_000_000

// Strategy is the search. It returns the same hypothesis at any number of threads. Under a work
// budget it uses only one, so that the budget ends it at the same point on every run.
type Strategy struct{}

// Name returns "bnb".
func (Strategy) Name() string { return "bnb" }

// Accepts takes the problems that are decision lists.
func (Strategy) Accepts(p *learner.Problem) error { return board.Accepts(p) }

// Search finds an optimal hypothesis, starting from the best one that the run has.
func (Strategy) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	return search(ctx, p, run, quickWork)
}

func search(ctx context.Context, p *learner.Problem, run *learner.Run, quickWork int64) error {
	b, err := board.New(ctx, p, run)
	if err != nil {
		return err
	}
	sh := newShared(ctx, b, run)
	start, _ := run.Best()
	searchers := []*searcher{sh.newSearcher(ctx)}
	sh.descend(b.ListOf(start))
	solved := false
	if !searchers[0].within(quickWork, func() { solved = solveRoot(searchers) }) || solved {
		return ctx.Err()
	}
	patience := min(100*int64(len(b.Moves)*b.Words())*int64(sh.levels*sh.levels), local.DefaultPatience)
	if err := (local.Strategy{Patience: patience}).Search(ctx, p, run); err != nil {
		return err
	}
	for len(searchers) < run.RepeatableThreads() {
		searchers = append(searchers, sh.newSearcher(ctx))
	}
	solveRoot(searchers)
	return ctx.Err()
}

// shared is what all threads of one search have in common.
type shared struct {
	board    *board.Board
	run      *learner.Run
	climber  *board.Climber // for one thread at a time
	hasher   hasher
	families families
	view     *view
	rows     []int32
	memo     memo

	levels    int
	uniform   bool // every move may stand on every level
	hasForced bool
}

func newShared(ctx context.Context, b *board.Board, run *learner.Run) *shared {
	sh := &shared{
		board: b, run: run, hasher: newHasher(b.Words()), families: findFamilies(b),
		levels: len(b.Forced), uniform: true,
	}
	sh.climber = board.NewClimber(b, func(work int64) bool { return run.Spend(work) && ctx.Err() == nil })
	sh.view, sh.rows = wholeView(b, sh.hasher, sh.families)
	shortest := b.Hard
	for _, move := range b.Moves {
		sh.hasForced = sh.hasForced || move.Forced
		sh.uniform = sh.uniform && move.Levels.Count() == sh.levels
		shortest = min(shortest, move.Length)
	}
	if sh.uniform && !sh.hasForced {
		// No list needs a move twice, or more moves than the target can pay for.
		sh.levels = min(sh.levels, len(b.Moves))
		if shortest > 0 {
			sh.levels = int(min(int64(sh.levels), b.Hard/shortest))
		}
	}
	return sh
}

// target returns the score to beat. Like all scores in the search, it leaves out the board's floor.
func (sh *shared) target() int64 { return min(sh.run.Target(), sh.board.Hard) - sh.board.Floor }

func (sh *shared) prove(bound int64) { sh.run.Prove(sh.board.Floor + min(bound, sh.target())) }

// descend offers the run what local search makes of a list.
func (sh *shared) descend(list board.List) {
	list, score := sh.climber.Descend(list)
	if score < sh.board.Hard {
		sh.run.Offer(sh.board.Hypothesis(list), score)
	}
}
