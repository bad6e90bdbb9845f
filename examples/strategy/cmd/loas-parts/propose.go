package main

import (
	"context"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/cnf"
	"github.com/loas/loas/solver/sat"
)

// propose asks a SAT solver for the best hypothesis, and refutes it until one stands.
type propose struct{}

func (propose) Name() string { return "propose" }

func (propose) Accepts(*learner.Problem) error { return nil }

func (propose) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	solver := sat.New()
	space, err := cnf.NewSpace(ctx, &solver.Formula, p)
	if err != nil {
		return err
	}
	checker := p.NewChecker()
	refuter := space.NewRefuter()
	return space.Minimize(ctx, solver, run, run.NewMeter(ctx), func(bool) error {
		h := space.Hypothesis(solver.Value)
		for i, claim := range space.Covered {
			verdict, err := checker.Check(ctx, h, i)
			if err != nil {
				return err
			}
			if solver.Value(claim) && !verdict.Covered {
				return refuter.Refute(ctx, h, i, verdict)
			}
		}
		score, err := checker.Score(ctx, h)
		run.Offer(h, score)
		return err
	})
}
