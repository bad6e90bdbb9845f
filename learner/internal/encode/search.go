package encode

import (
	"context"
	"math"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/solver"
)

// workPerCheck is roughly the cost of comparing two examples on one level.
const workPerCheck = 10

// Minimize searches the models of sat, which holds s, for the least score, and
// tells run of its bounds. review sees each model. For a proposal it must offer
// run a better hypothesis, or add a clause that the model violates.
func (s *Space) Minimize(ctx context.Context, sat *solver.Solver, run *learner.Run, review func(proposal bool) error) error {
	optimizer := sat.NewOptimizer(s.Score, s.Counts...)
	optimizer.Metered = run.WorkLeft() < math.MaxInt64/2
	for !run.Closed() && run.Spend(optimizer.Work()) {
		event, err := optimizer.Step(ctx, run.Target())
		if err != nil {
			return err
		}
		run.Prove(optimizer.Lower())
		if event == solver.Sketch || event == solver.Proposal {
			run.Spend(int64(len(s.p.Orderings)+len(s.p.Candidates)) * int64(len(s.p.Levels)) * workPerCheck)
			if err := review(event == solver.Proposal); err != nil {
				return err
			}
		}
	}
	return nil
}
