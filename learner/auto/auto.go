// Package auto has the default strategy, and the list of all the built-in ones.
package auto

import (
	"context"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bnb"
	"github.com/loas/loas/learner/local"
)

// Strategy picks a search from the shape of the problem.
type Strategy struct{}

// Name returns "auto".
func (Strategy) Name() string { return "auto" }

// Accepts takes every problem.
func (Strategy) Accepts(*learner.Problem) error { return nil }

// Search runs the strategy that suits p, and credits it with the result.
func (Strategy) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	var s learner.Strategy = bnb.Strategy{}
	if s.Accepts(p) != nil {
		s = local.Strategy{}
	}
	run.Credit(s)
	return s.Search(ctx, p, run)
}
