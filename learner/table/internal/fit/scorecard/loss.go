package scorecard

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// The stand-in for the score is the likelihood that a pair's label is a
// logistic function of its difference in cost, or now and then a slip. Slips
// bound the loss of a hopeless pair, as counting wrong pairs does. A tie is
// half a vote for each side.
const (
	slip = 0.08
	// Differences are looked up in steps, out to where the curves are flat.
	stepsPerUnit = 32
	reach        = 12 * stepsPerUnit
)

// knot is a pair's loss near one difference in cost. The curvature is the
// expected one, which unlike the true one is never negative.
type knot struct {
	loss, slope, slopeChange, curvature float64
}

// curves holds knots by label, then by difference.
var curves = sync.OnceValue(func() *[3][2*reach + 1]knot {
	var knots [3][2*reach + 1]knot
	for step := range 2*reach + 1 {
		logistic := 1 / (1 + math.Exp(float64(reach-step)/stepsPerUnit))
		chance := slip + (1-2*slip)*logistic
		rise := (1 - 2*slip) * logistic * (1 - logistic)
		ratio := rise / (chance * (1 - chance))
		first, second := -math.Log(chance), -math.Log(1-chance)
		for label, loss := range [3]float64{second, (first+second)/2 - math.Ln2, first} {
			k := &knots[label][step]
			k.loss, k.slope, k.curvature = loss, (chance-float64(label)/2)*ratio, rise*ratio
			if step > 0 {
				before := &knots[label][step-1]
				before.slopeChange = (k.slope - before.slope) * stepsPerUnit
			}
		}
	}
	return &knots
})

// measure sets the loss and its derivatives at the terms' weights.
func (c *chain) measure(m *model) {
	costs := c.costs
	clear(costs)
	var loss float64
	for _, t := range m.terms {
		floats.AddScaled(costs, t.weight*stepsPerUnit, t.values)
		loss += ridge * t.weight * t.weight / 2
	}
	clear(m.slope)
	knots, slopes, curvature, weights := curves(), m.slope, m.curvature[:len(c.pairs)], c.weights[:len(c.pairs)]
	for i, p := range c.pairs {
		position := costs[p.Second] - costs[p.First] + reach
		step := int(position)
		past := (position - float64(step)) / stepsPerUnit
		if uint(step) >= 2*reach {
			step, past = min(max(step, 0), 2*reach), 0
		}
		k, w := &knots[p.Label+1][step], weights[i]
		change := past * k.slopeChange
		loss += w * (k.loss + past*(k.slope+change/2))
		slope := w * (k.slope + change)
		slopes[p.Second] += slope
		slopes[p.First] -= slope
		curvature[i] = w * k.curvature
	}
	m.loss = loss
	c.spent += int64(12*len(c.pairs) + len(m.terms)*len(costs))
}

// price is the loss that so many literals must save. It grows with the pairs,
// since in a great many even a rule of no consequence saves something.
func (d *data) price(literals int) float64 {
	return float64(literals) * (1.5 + math.Sqrt(float64(len(d.pairs)))/30)
}
