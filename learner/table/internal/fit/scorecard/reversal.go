package scorecard

import (
	"context"
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/rule"
)

// perReversal is the cost of a term that turns a column against its trend for some items, so
// that a longer trip scores better, say. That misleads unless the labels clearly show it.
const perReversal = 6

func (s *space) reversalCost(c card) float64 {
	var cost float64
	for i, t := range c.terms {
		if s.reversesBySlope(c, i) {
			cost += perReversal
		}
		cost += s.reversedStepCost(t, c.weights[i])
	}
	return cost
}

// reversedStepCost is greatest among a column's extreme values, where one odd choice can gain much.
func (s *space) reversedStepCost(t *candidate, weight float64) float64 {
	var cost float64
	for _, test := range t.Conditions() {
		if s.reversesByStep(test, weight) {
			cost += 2 * s.columns[test.Column].tailCost(test.Value)
			if len(t.columns) > 1 {
				cost += perReversal
			}
		}
	}
	return cost
}

func (s *space) reversesByStep(test body.Test, weight float64) bool {
	along := weight * s.columns[test.Column].trend
	return test.Op == rule.AtLeast && along < 0 || test.Op == rule.AtMost && along > 0
}

// dropCliffs drops the plain steps against a trend that do not pay for a reversal. The search
// charges them less, since it builds a jagged shape, which may well pay, one step at a time.
func (s *search) dropCliffs(ctx context.Context, c card, loss, price float64) (card, float64) {
	isCliff := func(c card, i int) bool {
		t := c.terms[i]
		return !t.Scaled() && len(t.columns) == 1 && s.reversesByStep(t.Tests[0], c.weights[i])
	}
	return s.prune(ctx, c, loss, isCliff, func(r removal) bool {
		return 2*(r.lossAfter-r.lossBefore) < price*(r.term.cost+perReversal)
	})
}

// reversesBySlope reports whether a term goes against its column's trend, and somewhere outweighs the other ramps.
func (s *space) reversesBySlope(c card, index int) bool {
	t := c.terms[index]
	if !t.Scaled() {
		return false
	}
	column := &s.columns[t.Times]
	if c.weights[index]*column.trend >= 0 {
		return false
	}
	// The slope changes only at knots.
	for _, other := range c.terms {
		for _, knot := range []int32{other.Low, other.High} {
			at := max(knot, column.Least)
			if other.Times == t.Times && at < column.Greatest && t.risesAt(at) && c.leastRise(t, at, column.trend) < 0 {
				return true
			}
		}
	}
	return false
}

func (t *candidate) risesAt(v int32) bool { return t.Low <= v && v < t.High }

// leastRise is the least slope along the trend, just above a value, that an item which passes a term's tests may have.
func (c card) leastRise(t *candidate, at int32, trend float64) float64 {
	var sum float64
	for i, other := range c.terms {
		if other.Times != t.Times || !other.risesAt(at) {
			continue
		}
		certain, possible := true, true
		for _, test := range other.Conditions() {
			if !slices.Contains(t.Conditions(), test) {
				certain = false
				// Two tests of one column mostly pick different items.
				possible = possible && !slices.Contains(t.columns, int(test.Column))
			}
		}
		if rise := trend * c.weights[i] / other.span; certain || possible && rise < 0 {
			sum += rise
		}
	}
	return sum
}
