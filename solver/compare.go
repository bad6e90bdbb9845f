package solver

import (
	"context"

	"github.com/loas/loas/ground"
)

// Side is one of two sets of answer sets to compare, level by level from the
// highest. It returns the Minimizer for a level, given that of the level above,
// or nil for the first. A caller that keeps its Minimizers and returns them
// again has their answer sets and proofs reused.
type Side func(level int, above *Minimizer) *Minimizer

// Side returns the Side with these objectives and assumptions, which keeps nothing.
func (s *Solver) Side(objectives []*Objective, assumptions ...ground.Lit) Side {
	return func(level int, above *Minimizer) *Minimizer {
		if above == nil {
			return s.NewMinimizer(objectives[level], assumptions...)
		}
		return above.Then(objectives[level])
	}
}

// Fixed returns a Minimizer whose bounds have met at value, for a side whose
// costs are known. It has no Solver, no Best and no Then.
func Fixed(value int64) *Minimizer { return &Minimizer{lower: value, upper: value} }

// Pair is an answer set of each side; that of a Fixed side is nil.
type Pair struct{ Low, High ground.Model }

// FindCheaper looks for an answer set of low that costs less than one of high,
// or no more if orEqual is set, over one or more levels. The objectives of high
// must be negated. Each side must have an answer set.
//
// The sides are independent, so there is such a pair exactly if the best of low
// beats the worst of high. But neither is needed: each side improves a little in
// turn, and the search ends with the first pair that will do, or as soon as the
// two lower bounds rule one out.
func FindCheaper(ctx context.Context, levels int, low, high Side, orEqual bool) (pair Pair, found bool, err error) {
	var a, b *Minimizer
	for level := range levels {
		a = low(level, a)
		b = high(level, b)
		// This window is on low's cost less high's. A tie is left to the next level.
		difference := window{enough: -1, useless: 1}
		if level == levels-1 && orEqual {
			difference.enough = 0
		} else if level == levels-1 {
			difference.useless = 0
		}
		if err := closeIn(ctx, a, b, difference); err != nil {
			return Pair{}, false, err
		}
		if a.upper+b.upper <= difference.enough {
			return Pair{a.best, b.best}, true, nil
		}
		if a.lower+b.lower >= difference.useless {
			break
		}
	}
	return Pair{}, false, nil
}

// closeIn works on two Minimizers until the bounds on the sum of their
// objectives meet, or leave the window. The one that has had fewer turns goes next.
func closeIn(ctx context.Context, a, b *Minimizer, sum window) error {
	for {
		lower := a.lower + b.lower
		upper := a.upper + b.upper
		if lower >= upper || upper <= sum.enough || lower >= sum.useless {
			return nil
		}
		if a.lower >= a.upper || b.lower < b.upper && b.turns < a.turns {
			a, b = b, a
		}
		own := window{enough: sum.enough - b.upper, useless: sum.useless - b.lower}
		if err := a.takeTurn(ctx, own); err != nil {
			return err
		}
	}
}
