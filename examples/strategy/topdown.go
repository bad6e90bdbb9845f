// Package topdown is an example of a strategy that lives in its own module.
package topdown

import (
	"context"
	"errors"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
)

// Strategy fills the levels from the top, and backs up when it cannot win.
type Strategy struct{}

func (Strategy) Name() string { return "topdown" }

func (Strategy) Accepts(p *learner.Problem) error {
	if !p.IsDecisionList() {
		return errors.New("it needs one rule per level and one answer set per example")
	}
	return nil
}

func (Strategy) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	checker := p.NewChecker()
	// The levels above have left the orderings in open tied, and have cost paid.
	var descend func(h learner.Hypothesis, level int, open bitset.Set, paid int64) (finished bool)
	descend = func(h learner.Hypothesis, level int, open bitset.Set, paid int64) bool {
		if level == len(p.Levels) {
			score, err := checker.Score(ctx, h)
			run.Offer(h, score)
			return err == nil
		}
		try := func(h learner.Hypothesis, outcome learner.Outcome, paid int64) bool {
			for i := range outcome.Wrong.All() {
				if open.Has(i) && p.Orderings[i].Hard() {
					return true
				} else if open.Has(i) {
					paid += p.Orderings[i].Penalty
				}
			}
			rest := open.Clone()
			rest.AndNot(outcome.Decided)
			return paid >= run.Target() || descend(h, level+1, rest, paid) // lower levels only add cost
		}
		going := ctx.Err() == nil && run.Spend(int64(len(p.Candidates)*len(open))) && try(h, p.EmptyOutcome(level), paid)
		for c, outcome := range p.Outcomes(level) {
			if candidate := p.Candidates[c]; going && candidate.Allows(level) {
				going = try(append(h, learner.Rule{Candidate: c, Level: level}), outcome, paid+candidate.Length)
			}
		}
		return going
	}
	if descend(nil, 0, bitset.Full(len(p.Orderings)), 0) {
		run.Exhausted()
	}
	return nil
}
