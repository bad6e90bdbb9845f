// Package maxsat is the exact strategy that takes every problem. It encodes the
// choice of a hypothesis as weighted MaxSAT.
//
// The encoding starts without the orderings. Each model is checked against the
// problem, and the orderings that it wrongly claims to cover are added: the idea
// of ILASP 2i. What is not yet encoded can only make a hypothesis look better,
// so a lower bound for the formula is one for the problem.
//
// A decision list of moderate size gets a stronger encoding, all at once. Its highest
// levels hold only prefixes that no other dominates, and its first cores come from a
// linear relaxation.
package maxsat

import (
	"context"
	"fmt"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/cnf"
	"github.com/loas/loas/learner/strategy/local"
	"github.com/loas/loas/solver/sat"
)

// Strategy is the MaxSAT search. The zero value is ready to use.
type Strategy struct {
	// Eager encodes all orderings at the start, for ablation. Sums of several
	// rules, and many answer sets, are still refined as hypotheses fail on them.
	Eager bool

	// Sliced is for taking turns with other strategies. gini answers a query whole, however long
	// that takes, so the queries go to an engine that can pause in Run.Spend. It also leaves the
	// search for a first good hypothesis to those others.
	Sliced bool
}

// Name returns "maxsat", followed by "-eager" and "-sliced" where those are set.
func (s Strategy) Name() string {
	name := "maxsat"
	if s.Eager {
		name += "-eager"
	}
	if s.Sliced {
		name += "-sliced"
	}
	return name
}

// startPatience is a few milliseconds of local search. Cores only raise the lower bound, so
// without it a search that is stopped would have little to show.
const startPatience = 3_000_000

// maxEager keeps an eager encoding within about 2 GB.
const maxEager = 1 << 25

// Accepts takes every problem that fits in memory.
func (s Strategy) Accepts(p *learner.Problem) error {
	if s.Eager && len(p.Orderings)*len(p.Candidates)*len(p.Levels) > maxEager {
		return fmt.Errorf("orderings times candidates times levels is over %d", maxEager)
	}
	return nil
}

// Search finds and proves an optimal hypothesis.
func (s Strategy) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	if !s.Sliced && p.IsMatrix() {
		if err := (local.Strategy{Patience: startPatience}).Search(ctx, p, run); err != nil {
			return err
		}
	}
	if run.Closed() {
		return nil
	}
	if !s.Sliced && !s.Eager && isSmallList(p) {
		return searchList(ctx, p, run, relaxationWork)
	}
	solver := &sat.Solver{Sliced: s.Sliced}
	space, err := cnf.NewSpace(ctx, &solver.Formula, p)
	if err != nil {
		return err
	}
	r := &refiner{
		p:        p,
		run:      run,
		solver:   solver,
		space:    space,
		checker:  p.NewChecker(),
		refuter:  space.NewRefuter(),
		encoded:  make([]bool, len(p.Orderings)),
		failures: make([]int, len(p.Orderings)),
	}
	meter := run.NewMeter(ctx)
	r.checker.SetMeter(meter)
	r.refuter.SetMeter(meter)
	for i := 0; s.Eager && i < len(p.Orderings); i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		r.encodeRoughly(i)
	}
	return space.Minimize(ctx, solver, run, meter, func(proposal bool) error {
		if p.MultiWC && !proposal {
			return nil // it may hold hundreds of rules, and teaches nothing about short hypotheses
		}
		return r.review(ctx)
	})
}
