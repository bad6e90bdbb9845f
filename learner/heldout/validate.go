package heldout

import (
	"context"
	"fmt"
	"time"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner"
)

// Validation is the outcome of a cross-validation. Its Measure adds up those of the folds.
type Validation struct {
	Measure
	Untested int    `json:"untested_orderings"` // those between two folds
	Folds    []Fold `json:"folds"`
}

// Fold is the theory that was learned without one fold, and how it fares there.
type Fold struct {
	Status  learner.Status `json:"status"`
	Rules   []string       `json:"rules"`
	HeldOut *Measure       `json:"held_out"` // nil if there was no theory, or no time to test it
}

// Validate learns and tests a theory for each fold. If ctx has a deadline, each gets
// an equal share of the time that is left. If ctx ends, it returns what it has.
func (f *Folds) Validate(ctx context.Context, opts learner.Options) (*Validation, error) {
	opts.Theories = 0
	v := &Validation{Measure: Measure{Uncovered: []string{}}, Untested: f.untested()}
	for i := range f.count {
		fold, err := f.validate(ctx, i, opts)
		if err != nil && !cancel.Only(ctx, err) {
			return nil, fmt.Errorf("fold %d: %w", i+1, err)
		}
		v.Folds = append(v.Folds, fold)
		if fold.HeldOut != nil {
			v.add(*fold.HeldOut)
		}
	}
	return v, nil
}

func (f *Folds) validate(ctx context.Context, i int, opts learner.Options) (Fold, error) {
	fold := Fold{Status: learner.Unknown, Rules: []string{}}
	if err := ctx.Err(); err != nil {
		return fold, err
	}
	training, test := f.Tasks(i)
	const forTests = 0.25 // of a share, so that the last theory can still be tested
	learning, release := WithShare(ctx, 1/(float64(f.count-i)+forTests))
	defer release()
	result, err := learner.Learn(learning, training, opts)
	if err != nil {
		return fold, err
	}
	fold.Status = result.Status
	fold.Rules = append(fold.Rules, result.Rules...)
	if result.Found() {
		fold.HeldOut, err = (&Test{task: test, learnsRules: f.task.LearnsRules()}).Measure(ctx, result.Rules)
	}
	return fold, err
}

// WithShare returns a context that ends after a share of the time that ctx has left, if it has a deadline.
func WithShare(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(share*float64(time.Until(deadline))))
}
