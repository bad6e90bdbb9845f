package encode

import (
	"context"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/solver"
)

// Minimize searches the models of s for the least score, and tells run of its
// bounds. review sees each model: it must offer its hypothesis to run, or add a
// clause that the model violates.
func Minimize(ctx context.Context, s *solver.Solver, score solver.Sum, run *learner.Run, review func() error) error {
	optimizer := s.NewOptimizer(score)
	for !run.Closed() && run.Spend(optimizer.Work()) {
		event, err := optimizer.Step(ctx, run.Target())
		if err != nil {
			return err
		}
		run.Prove(optimizer.Lower())
		if event == solver.Model || event == solver.Optimum {
			if err := review(); err != nil {
				return err
			}
		}
	}
	return nil
}
