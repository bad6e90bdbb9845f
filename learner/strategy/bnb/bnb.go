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
	"github.com/loas/loas/learner/strategy/internal/decisionlist"
	"github.com/loas/loas/learner/strategy/local"
)

// pacing says when a search changes its ways.
type pacing struct {
	quick         int64 // the work that a quick search takes at most,
	quickDescents int64 // or on a large table, as many times the work of one descent
	long          int64 // the work from which it is worth raising the lower bound on the way
}

// Strategy is the search. It returns the same hypothesis at any number of threads. Under a work
// budget it uses only one, so that the budget ends it at the same point on every run.
type Strategy struct{}

// Name returns "bnb".
func (Strategy) Name() string { return "bnb" }

// Accepts takes the problems that are decision lists.
func (Strategy) Accepts(p *learner.Problem) error { return decisionlist.Accepts(p) }

// Search finds an optimal hypothesis, starting from the best one that the run has.
func (Strategy) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	const someMilliseconds, overASecond = 4_000_000, 1_300_000_000
	return search(ctx, p, run, pacing{quick: someMilliseconds, quickDescents: 16, long: overASecond})
}

// search starts on one thread. Most problems are quick, and for them neither a second thread nor a
// longer local search would repay its start. The memo makes it cheap to begin again with both.
func search(ctx context.Context, p *learner.Problem, run *learner.Run, pace pacing) error {
	sh, err := newShared(ctx, p, run)
	if err != nil {
		return err
	}
	table := sh.table
	start, _ := run.Best()
	searchers := []*searcher{sh.newSearcher(ctx)}
	sh.descend(table.ListOf(start))
	descent := int64(len(table.Moves)*table.Words()) * int64(sh.levels*sh.levels) / decisionlist.WordsPerWork
	quick := max(pace.quick, min(pace.quickDescents*descent, local.DefaultPatience))
	solved := false
	mayGoOn := searchers[0].within(quick, func() { solved = solveRoot(searchers, pace.long) })
	if solved || !mayGoOn {
		return ctx.Err()
	}
	// A longer search repays a better hypothesis to beat.
	if err := (local.Strategy{Patience: max(quick, 1)}).Search(ctx, p, run); err != nil {
		return err
	}
	for len(searchers) < run.RepeatableThreads() {
		searchers = append(searchers, sh.newSearcher(ctx))
	}
	solveRoot(searchers, pace.long)
	return ctx.Err()
}
