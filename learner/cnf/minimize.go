package cnf

import (
	"context"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/solver/sat"
)

// workPerCheck is roughly the cost of comparing two examples on one level.
const workPerCheck = 10

// Minimize searches the models of solver, which holds s, for the least score, and
// tells run of its bounds. review sees each model. For a proposal it must offer
// run a better hypothesis, or add a clause that the model violates.
func (s *Space) Minimize(
	ctx context.Context, solver *sat.Solver, run *learner.Run, meter *learner.Meter, review func(proposal bool) error,
) error {
	reviewWork := int64(len(s.p.Orderings)+len(s.p.Candidates)) * int64(len(s.p.Levels)) * workPerCheck
	return Minimize(ctx, solver, solver.NewOptimizer(s.Score, s.Counts...), run, meter, func(proposal bool) error {
		defer meter.Count(reviewWork)
		return review(proposal)
	})
}

// Minimize is Space.Minimize for any encoding of the score, given an optimiser of solver.
func Minimize(
	ctx context.Context, solver *sat.Solver, optimizer *sat.Optimizer, run *learner.Run, meter *learner.Meter,
	review func(proposal bool) error,
) error {
	defer meter.Flush()
	solver.Meter = func(work int64) error {
		meter.Spend(work)
		return meter.Err()
	}
	for !run.Closed() {
		event, err := optimizer.Step(ctx, run.Target())
		if err != nil {
			return err
		}
		run.Prove(optimizer.Lower())
		if event == sat.Intermediate || event == sat.Optimum {
			if err := review(event == sat.Optimum); err != nil {
				return err
			}
		}
	}
	return nil
}
