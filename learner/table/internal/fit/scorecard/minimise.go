package scorecard

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// preconditioner divides by roughly the Hessian. It is shared by the folds, as it
// changes only how soon they reach their own optimum.
func (t *trainer) preconditioner(precisions, near []float64) func([]float64) {
	var x expansion
	t.sets[0].expand(t.utility(near), &x)
	if t.gram == nil {
		typical := x.hessian.totalWeight()
		return func(v []float64) {
			for i := range v {
				v[i] /= typical + precisions[i]
			}
		}
	}
	curvature := x.hessian.totalWeight() / t.sets[0].edges.totalWeight()
	return decompose(t.size, func(i, j int) float64 {
		if i == j {
			return curvature*t.gram[i][i] + precisions[i]
		}
		return curvature * t.gram[i][j]
	}).solve
}

// minimise takes conjugate directions (Polak and Ribière), with one Newton step along each.
func (b *basis) minimise(
	ctx context.Context, c *comparisons, precisions, start []float64, precondition func([]float64),
) []float64 {
	const (
		mostSteps = 30
		leastGain = 0.003
	)
	parameters := slices.Clone(start)
	utility := b.utility(parameters)
	direction := make([]float64, b.size)
	var x expansion
	var lastGradient []float64
	var lastNorm float64
	for step := 0; step < mostSteps && ctx.Err() == nil; step++ {
		c.expand(utility, &x)
		gradient := b.project(x.gradient)
		for i, p := range precisions {
			gradient[i] += p * parameters[i]
		}
		scaled := slices.Clone(gradient)
		precondition(scaled)
		norm := floats.Dot(scaled, gradient)
		if norm == 0 {
			break
		}
		if step > 0 {
			floats.Scale(max(0, (norm-floats.Dot(scaled, lastGradient))/lastNorm), direction)
		}
		floats.Sub(direction, scaled)
		lastGradient = gradient
		lastNorm = norm

		change := b.utility(direction)
		curvature := x.hessian.square(change)
		for i, p := range precisions {
			curvature += p * direction[i] * direction[i]
		}
		slope := floats.Dot(gradient, direction)
		floats.AddScaled(parameters, -slope/curvature, direction)
		floats.AddScaled(utility, -slope/curvature, change)
		if slope*slope/curvature < leastGain {
			break
		}
	}
	return parameters
}
