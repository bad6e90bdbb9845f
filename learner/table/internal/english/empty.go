package english

import (
	"math"
	"slices"

	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/rule"
)

// emptyCell says which number an empty cell scores as. Its points alone would
// mislead, since a slope's are counted from an origin that the reader does not see.
func (w Wording) emptyCell(column string, rules []rule.Rule, points float64) string {
	e := w.Encodings.Of(column)
	unit := e.Span(1)
	var knots []float64
	for _, r := range rules {
		for _, knot := range []*float64{r.From, r.To} {
			if knot != nil {
				knots = append(knots, *knot)
			}
		}
		if r.Times == "" && r.Conditions[0].Op != rule.Empty {
			knots = append(knots, r.Conditions[0].Number-unit, r.Conditions[0].Number+unit)
		}
	}
	if knots == nil {
		knots = []float64{0}
	}
	// The number is a knot, or lies on a straight stretch beside one.
	numbers := slices.Clone(knots)
	for _, knot := range knots {
		for _, side := range []float64{-unit, unit} {
			if rise := w.pointsAt(rules, knot+side) - w.pointsAt(rules, knot); rise != 0 {
				numbers = append(numbers, knot+side*math.Round((points-w.pointsAt(rules, knot))/rise))
			}
		}
	}
	nearest := numbers[0]
	for _, x := range numbers {
		if math.Abs(points-w.pointsAt(rules, x)) < math.Abs(points-w.pointsAt(rules, nearest)) {
			nearest = x
		}
	}
	text := "an empty cell scores as " + e.Format(nearest)
	below, above := w.pointsAt(rules, nearest-unit), w.pointsAt(rules, nearest+unit)
	if rest := points - w.pointsAt(rules, nearest); math.Abs(rest) > max(math.Abs(above-below), 1e-9) {
		text += " with " + countPoints(signed(rest))
	}
	return text
}

// pointsAt sums the points that the rules of one column's shape give to a number.
func (w Wording) pointsAt(rules []rule.Rule, x float64) float64 {
	var sum float64
	for _, r := range rules {
		sum += w.rate(r) * valueAt(r, x)
	}
	return sum
}

func valueAt(r rule.Rule, x float64) float64 {
	if r.Times != "" {
		return encoding.Amount(r, x)
	}
	c := r.Conditions[0]
	passesThreshold := c.Op == rule.AtLeast && x >= c.Number || c.Op == rule.AtMost && x <= c.Number
	if passesThreshold || c.Op == rule.Is && x == c.Number {
		return 1
	}
	return 0
}
