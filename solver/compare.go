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
// costs are known. Its Best is the given model, which may be nil. It has no Then.
func Fixed(value int64, best ground.Model) *Minimizer {
	return &Minimizer{lower: value, upper: value, best: best}
}

// Pair is an answer set of each side.
type Pair struct{ Low, High ground.Model }

// FindCheaper looks for an answer set of low that costs less than one of high,
// or no more if orEqual is set, over one or more levels. The objectives of high
// must be negated. Each side must have an answer set.
//
// The sides are independent, so there is such a pair exactly if the best of low
// beats the worst of high. But neither is needed: each side improves a little in
// turn, and the search ends with the first pair that will do, or as soon as the
// two lower bounds rule one out.
// A Minimizer that has had the budget, which may be Unlimited, gets no further turn.
func FindCheaper(
	ctx context.Context, budget int64, levels int, low, high Side, orEqual bool,
) (Pair, Outcome, error) {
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
		if answered, err := closeIn(ctx, a, b, difference, budget); !answered {
			return Pair{}, Undecided, err
		}
		if a.upper+b.upper <= difference.enough {
			return Pair{a.best, b.best}, Satisfiable, nil
		}
		if a.lower+b.lower >= difference.useless {
			break
		}
	}
	return Pair{}, Unsatisfiable, nil
}

// closeIn works on two Minimizers until the bounds on the sum of their
// objectives meet, or leave the window. The one that has had fewer turns goes next.
func closeIn(ctx context.Context, a, b *Minimizer, sum window, budget int64) (answered bool, err error) {
	ready := func(m *Minimizer) bool { return m.lower < m.upper && m.spent < budget }
	for {
		lower := a.lower + b.lower
		upper := a.upper + b.upper
		if lower >= upper || upper <= sum.enough || lower >= sum.useless {
			return true, nil
		}
		if !ready(a) || ready(b) && b.turns < a.turns {
			a, b = b, a
		}
		if !ready(a) {
			return false, nil
		}
		own := window{enough: sum.enough - b.upper, useless: sum.useless - b.lower}
		before := a.solver.engine.Work()
		err := a.takeTurn(ctx, own)
		a.spent += a.solver.engine.Work() - before
		if err != nil {
			return false, err
		}
	}
}
