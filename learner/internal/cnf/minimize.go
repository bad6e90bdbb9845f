package cnf

import (
	"context"
	"errors"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/solver/sat"
)

// workPerCheck is roughly the cost of comparing two examples on one level.
const workPerCheck = 10

// Minimize searches the models of solver, which holds s, for the least score, and
// tells run of its bounds. review sees each model. For a proposal it must offer
// run a better hypothesis, or add a clause that the model violates.
func (s *Space) Minimize(
	ctx context.Context, solver *sat.Solver, run *learner.Run, review func(proposal bool) error,
) error {
	solver.Meter = run.Spend
	optimizer := solver.NewOptimizer(s.Score, s.Counts...)
	reviewWork := int64(len(s.p.Orderings)+len(s.p.Candidates)) * int64(len(s.p.Levels)) * workPerCheck
	for !run.Closed() {
		event, err := optimizer.Step(ctx, run.Target())
		if errors.Is(err, sat.ErrOutOfWork) {
			return nil
		}
		if err != nil {
			return err
		}
		run.Prove(optimizer.Lower())
		if event == sat.Sketch || event == sat.Proposal {
			if err := review(event == sat.Proposal); err != nil {
				return err
			}
			if !run.Spend(reviewWork) {
				return nil
			}
		}
	}
	return nil
}
