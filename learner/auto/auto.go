// Package auto has the default strategy, and the list of all the built-in ones.
package auto

import (
	"context"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/rules"
	"github.com/loas/loas/learner/strategy/bnb"
	"github.com/loas/loas/learner/strategy/cuts"
	"github.com/loas/loas/learner/strategy/deepen"
	"github.com/loas/loas/learner/strategy/local"
	"github.com/loas/loas/learner/strategy/maxsat"
	"github.com/loas/loas/learner/strategy/refine"
	"github.com/loas/loas/learner/strategy/sums"
)

// Strategy picks a search from the shape of the problem.
type Strategy struct{}

// Name returns "auto".
func (Strategy) Name() string { return "auto" }

// Accepts takes every problem.
func (Strategy) Accepts(*learner.Problem) error { return nil }

// Search gives a decision list of a few levels to bnb. No shape tells which search will end another
// problem first, so those that might work on it side by side and share what they find.
func (Strategy) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	lists := bnb.Strategy{}
	switch {
	case lists.Accepts(p) != nil:
		if largeAndNoisy(p) {
			run.Credit(local.Strategy{})
			if err := (local.Strategy{Patience: turnWork}).Search(ctx, p, run); err != nil {
				return err
			}
		}
		if (sums.Strategy{}).Accepts(p) == nil {
			if work := headStart(p); work > 0 {
				if err := searchBriefly(ctx, p, run, deepen.Strategy{}, work); err != nil {
					return err
				}
			}
			return searchPortfolio(ctx, p, run, turnWork, sumsPortfolio(p))
		}
		return searchPortfolio(ctx, p, run, turnWork, []member{
			{strategy: deepen.Strategy{}, share: 2},
			{strategy: maxsat.Strategy{Sliced: true}, share: 2, firstRound: 4},
			{strategy: local.Strategy{}, share: 2, firstRound: 2, heuristic: true},
		})
	case len(p.Levels) >= manyLevels && (cuts.Strategy{}).Accepts(p) == nil:
		return searchPortfolio(ctx, p, run, turnWork, []member{
			{strategy: lists, share: 2},
			{strategy: cuts.Strategy{}, share: 3, firstRound: 1},
		})
	}
	run.Credit(lists)
	return lists.Search(ctx, p, run)
}

// SearchRules makes it a learner.RuleStrategy.
func (Strategy) SearchRules(ctx context.Context, p *rules.Problem, run *learner.RuleRun) error {
	run.Credit(refine.Strategy{})
	return refine.Strategy{}.SearchRules(ctx, p, run)
}

// QuickSums makes it a learner.SumFinder.
func (Strategy) QuickSums() learner.Strategy { return sums.Annealing{} }

// largeAndNoisy reports whether a proof is so unlikely, and the exact searches so slow to start,
// that a good hypothesis should not wait for them.
func largeAndNoisy(p *learner.Problem) bool {
	const largeMatrix = 20_000_000
	soft := 0
	for _, o := range p.Orderings {
		if !o.Hard() {
			soft++
		}
	}
	return soft*len(p.Candidates) > largeMatrix
}

// headStart is the work that deepen gets before sums. If a few rules solve a problem with many
// candidates and only hard orderings, or with few orderings, deepen has proven them before sums
// is well under way.
func headStart(p *learner.Problem) int64 {
	const (
		manyCandidates = 500
		fewOrderings   = 64 // deepen tests so many at once
		tenthOfASecond = 100_000_000
	)
	isSoft := func(o learner.Ordering) bool { return !o.Hard() }
	switch {
	case len(p.Candidates) >= manyCandidates && !slices.ContainsFunc(p.Orderings, isSoft):
		return tenthOfASecond
	case len(p.Orderings) <= fewOrderings:
		return turnWork
	}
	return 0
}

// manyLevels is where cuts, whose work does not grow with the levels, begins to overtake bnb.
const manyLevels = 7

// turnWork is a few milliseconds: long beside the cost of changing turns, short beside a wait.
const turnWork = 2_000_000
