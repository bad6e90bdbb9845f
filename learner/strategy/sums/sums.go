// Package sums is an exact search for problems with several rules on a level.
//
// Candidates whose costs are multiples of each other make one integer variable, their net weight,
// and each weight is priced at its shortest set of rules. Orderings that one sign decides make one row.
//
// The search goes level by level. The weights on a level lose some rows and leave those that tie to
// the levels below, whose answer is remembered. Two methods search a level: one adds a term at a time,
// and the other splits ranges of weights under bounds from linear programming. A rising limit on the
// score gives lower bounds, and annealing from a convex fit gives good hypotheses early.
// Where few variables touch each row, [Clauses] searches the same model as weighted MaxSAT.
//
// Floating point only suggests: every certificate is checked in integers before it cuts anything.
package sums

import (
	"cmp"
	"context"
	"errors"

	"github.com/loas/loas/learner"
)

// Strategy is the search. Its zero value is ready to use.
type Strategy struct{}

// Name returns "sums".
func (Strategy) Name() string { return "sums" }

// Accepts takes problems with several rules on a level and one answer set per example.
func (Strategy) Accepts(p *learner.Problem) error {
	if !p.MultiWC || !p.IsMatrix() {
		return errors.New("it needs --multi-wc and one answer set per example")
	}
	return nil
}

// Search finds and proves an optimal hypothesis.
func (Strategy) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	if run.Closed() {
		return nil
	}
	s, err := newShared(ctx, p, run)
	if err != nil {
		return err
	}
	newSchedule(s).search()
	return cmp.Or(s.err, s.meter.Err())
}

// Annealing is the part of Strategy that finds good hypotheses. It proves nothing, and goes on
// until the work budget is spent or the context ends.
type Annealing struct{}

// Name returns "annealing".
func (Annealing) Name() string { return "annealing" }

// Accepts takes what Strategy does.
func (Annealing) Accepts(p *learner.Problem) error { return Strategy{}.Accepts(p) }

// Search improves the best hypothesis that the run has.
func (Annealing) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	s, err := newShared(ctx, p, run)
	if err != nil {
		return err
	}
	s.meter.Batch /= 16 // the budget may be tiny
	for a := newAnnealer(s); !s.stopped(); {
		a.attempt()
	}
	return cmp.Or(s.err, s.meter.Err())
}
