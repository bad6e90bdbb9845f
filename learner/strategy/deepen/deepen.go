// Package deepen is an exact search for any problem, strongest where orderings
// are hard or dear and the best hypothesis is short.
//
// It grows a hypothesis one rule at a time. If the hypothesis fails an
// ordering, a larger one either has a rule that pushes that ordering the right
// way, or fails it too. Trying each such rule, and last of all none of them,
// covers every larger hypothesis exactly once. A limit on the score keeps the
// tree finite, and is raised until a solution fits under it.
package deepen

import (
	"context"
	"errors"

	"github.com/loas/loas/learner"
)

// Strategy is the search. Its zero value is ready to use.
type Strategy struct{}

// Name returns "deepen".
func (Strategy) Name() string { return "deepen" }

// Accepts takes every problem.
func (Strategy) Accepts(*learner.Problem) error { return nil }

// Search raises the lower bound round by round.
func (Strategy) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	if run.Closed() {
		return nil
	}
	if err := deepen(ctx, p, run); !errors.Is(err, learner.ErrOutOfWork) {
		return err
	}
	return nil
}

func deepen(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	s, err := newSearch(ctx, p, run)
	if err != nil {
		return err
	}
	defer s.meter.Flush()
	ceiling := highestScore(p)
	step := int64(1)
	lastWork := int64(0)
	for !run.Closed() {
		s.limit = min(run.LowerBound()+step, run.Target()) - 1
		before := s.meter.Total()
		if err := s.visit(0); err != nil {
			return err
		}
		if s.putOff {
			s.putOff = false
			// The checks get at least what it costs to come back to them.
			s.patience = min(max(4*s.patience, s.meter.Total()-before), learner.Infinite)
			continue
		}
		if s.limit >= ceiling {
			run.Exhausted()
		}
		run.Prove(s.limit + 1)
		// Rounds should grow geometrically, so that the last one dominates.
		work := s.meter.Total() - before
		if work < lastWork+lastWork/4 {
			step *= 2
		} else {
			step = max(step/2, 1)
		}
		lastWork = work
	}
	return nil
}

// highestScore is at least the score of every hypothesis that covers the hard orderings.
func highestScore(p *learner.Problem) int64 {
	var level, score int64
	for _, c := range p.Candidates {
		if p.MultiWC {
			level += c.Length
		} else {
			level = max(level, c.Length)
		}
	}
	for range p.Levels {
		score = min(score+level, learner.Infinite/2)
	}
	for _, o := range p.Orderings {
		score += o.Penalty
	}
	return score
}
