package scorecard

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// The surrogate for the score is the likelihood that a pair's label is a
// logistic function of its difference in cost, or now and then noise. Noise
// bounds the loss of a hopeless pair, as counting wrong pairs does. A tie is
// half a vote for each side.
const (
	labelNoise = 0.08
	// Differences are looked up in steps, out to where the lossTable are flat.
	stepsPerUnit = 32
	halfRange    = 12 * stepsPerUnit
)

// lossPoint is a pair's loss near one difference in cost. The curvature is the
// expected one, which unlike the true one is never negative.
type lossPoint struct {
	loss, slope, slopeChange, curvature float64
}

// lossTable holds points by label, then by difference.
var lossTable = sync.OnceValue(func() *[3][2*halfRange + 1]lossPoint {
	var points [3][2*halfRange + 1]lossPoint
	for step := range 2*halfRange + 1 {
		logistic := 1 / (1 + math.Exp(float64(halfRange-step)/stepsPerUnit))
		chance := labelNoise + (1-2*labelNoise)*logistic
		rise := (1 - 2*labelNoise) * logistic * (1 - logistic)
		ratio := rise / (chance * (1 - chance))
		first := -math.Log(chance)
		second := -math.Log(1 - chance)
		for label, loss := range [3]float64{second, (first+second)/2 - math.Ln2, first} {
			point := &points[label][step]
			point.loss = loss
			point.slope = (chance - float64(label)/2) * ratio
			point.curvature = rise * ratio
			if step > 0 {
				before := &points[label][step-1]
				before.slopeChange = (point.slope - before.slope) * stepsPerUnit
			}
		}
	}
	return &points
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
	points := lossTable()
	slopes := m.slope
	curvature := m.curvature[:len(c.pairs)]
	weights := c.weights[:len(c.pairs)]
	for i, p := range c.pairs {
		position := costs[p.Second] - costs[p.First] + halfRange
		step := int(position)
		offset := (position - float64(step)) / stepsPerUnit
		if uint(step) >= 2*halfRange { // a negative step is large as a uint
			step = min(max(step, 0), 2*halfRange)
			offset = 0
		}
		point := &points[p.Label+1][step]
		w := weights[i]
		change := offset * point.slopeChange
		loss += w * (point.loss + offset*(point.slope+change/2))
		slope := w * (point.slope + change)
		slopes[p.Second] += slope
		slopes[p.First] -= slope
		curvature[i] = w * point.curvature
	}
	m.loss = loss
	c.spent += int64(12*len(c.pairs) + len(m.terms)*len(costs))
}

// price is the loss that so many literals must save. It grows with the pairs,
// since in a great many even a rule of no consequence saves something.
func (d *data) price(literals int) float64 {
	return float64(literals) * (1.5 + math.Sqrt(float64(len(d.pairs)))/30)
}
