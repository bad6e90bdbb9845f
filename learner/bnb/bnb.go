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
)

// Strategy is the search. It returns the same hypothesis at any number of threads. Under a work
// budget it uses only one, so that the budget ends it at the same point on every run.
type Strategy struct{}

// Name returns "bnb".
func (Strategy) Name() string { return "bnb" }

// Accepts takes the problems that are decision lists.
func (Strategy) Accepts(p *learner.Problem) error { return board.Accepts(p) }

// Search finds an optimal hypothesis, starting from the best one that the run has.
func (Strategy) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	b, err := board.New(ctx, p, run)
	if err != nil {
		return err
	}
	run.Prove(min(b.Floor, run.Target()))
	climber := board.NewClimber(b)
	start, _ := run.Best()
	list, score := climber.Descend(ctx, b.ListOf(start), run.WorkLeft())
	b.Offer(run, list, score)
	if !run.Spend(climber.Work()) {
		return nil
	}
	threads := run.Threads
	if run.WorkLeft() < learner.Infinite {
		threads = 1
	}
	newShared(b, run).searchRoot(ctx, climber, threads)
	return ctx.Err()
}

func newShared(b *board.Board, run *learner.Run) *shared {
	sh := &shared{board: b, run: run, levels: len(b.Forced), uniform: true, hasher: newHasher(b.Words())}
	sh.top.Table = &b.Table
	for m, move := range b.Moves {
		sh.top.moves, sh.top.lengths = append(sh.top.moves, int32(m)), append(sh.top.lengths, move.Length)
		sh.hasForced = sh.hasForced || move.Forced
		sh.uniform = sh.uniform && move.Levels.Count() == sh.levels
	}
	sh.ceiling = 2 * sh.target()
	return sh
}
