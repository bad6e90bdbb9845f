package table

import (
	"context"
	"errors"

	"github.com/loas/loas/learner/table/internal/body"
)

func (f *fitter) scorecard(context.Context, []Pair, float64, []body.Rule) (*search, error) {
	return nil, errors.New("the scorecard model is not available yet")
}

func (f *fitter) auto(ctx context.Context, pairs []Pair) (*search, error) {
	return f.lexicographic(ctx, pairs, f.Effort, f.start(), f.Curve)
}
