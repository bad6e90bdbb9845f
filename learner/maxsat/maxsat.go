// Package maxsat is the exact strategy that takes every problem. It encodes the
// choice of a hypothesis as weighted MaxSAT.
//
// The encoding starts without the orderings. Each model is checked against the
// problem, and the orderings that it wrongly claims to cover are added: the idea
// of ILASP 2i. What is not yet encoded can only make a hypothesis look better,
// so a lower bound for the formula is one for the problem.
package maxsat

import (
	"context"

	"github.com/loas/loas/learner"
)

// Strategy is the MaxSAT search. The zero value is ready to use.
type Strategy struct {
	// Eager encodes all orderings at the start, for ablation. Those over many
	// answer sets still have to be refined as they fail.
	Eager bool
}

// Name returns "maxsat" or "maxsat-eager".
func (s Strategy) Name() string {
	if s.Eager {
		return "maxsat-eager"
	}
	return "maxsat"
}

// Accepts takes every problem.
func (Strategy) Accepts(*learner.Problem) error { return nil }

// Search finds and proves an optimal hypothesis.
func (s Strategy) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	return searchLevels(ctx, p, run, s.Eager)
}
