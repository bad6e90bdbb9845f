package learner

import (
	"context"
)

// Strategy is a way to search for the hypothesis of least score.
type Strategy interface {
	// Name is a short word for flags, results and benchmarks.
	Name() string

	// Accepts returns nil if Search can take p, and otherwise the reason.
	Accepts(p *Problem) error

	// Search gives the hypotheses that it finds to run.Offer and the bounds
	// that it proves to run.Prove. The result is optimal only if they meet, so
	// a search that has tried everything ends with run.Exhausted.
	//
	// When ctx ends, Search returns promptly, with nil or the context's error.
	// Given the same problem and seed, it ends with the same hypothesis.
	Search(ctx context.Context, p *Problem, run *Run) error
}
