// Package cdilp is a baseline: conflict-driven inductive logic programming,
// after the published idea behind ILASP 3 and 4 (Law, 2022).
//
// It keeps a set of coverage constraints, each a condition that any hypothesis
// must meet to cover one example. It proposes the best hypothesis under them,
// finds an example that the proposal counted on but does not cover, and learns a
// constraint for it that the proposal violates. A proposal with no such example
// is optimal.
package cdilp

import (
	"context"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/cnf"
	"github.com/loas/loas/solver/sat"
)

// Strategy is the conflict-driven search. It is exact on every problem.
type Strategy struct{}

// Name returns "cdilp".
func (Strategy) Name() string { return "cdilp" }

// Accepts takes every problem.
func (Strategy) Accepts(*learner.Problem) error { return nil }

// Search finds and proves an optimal hypothesis.
func (Strategy) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	solver := sat.New()
	space, err := cnf.NewSpace(ctx, &solver.Formula, p)
	if err != nil {
		return err
	}
	checker := p.NewChecker()
	refuter := space.NewRefuter()
	meter := run.NewMeter(ctx)
	checker.SetMeter(meter)
	refuter.SetMeter(meter)
	next := 0 // examples take turns, so that none waits for those ahead of it
	return space.Minimize(ctx, solver, run, meter, func(proposal bool) error {
		if !proposal {
			return nil
		}
		h := space.Hypothesis(solver.Value)
		score, err := checker.Score(ctx, h)
		if err != nil {
			return err
		}
		run.Offer(h, score)
		for range p.Orderings {
			i := next
			next = (next + 1) % len(p.Orderings)
			if !solver.Value(space.Covered[i]) {
				continue
			}
			switch verdict, err := checker.Check(ctx, h, i); {
			case err != nil:
				return err
			case !verdict.Covered:
				return refuter.Refute(ctx, h, i, verdict)
			}
		}
		return nil
	})
}
