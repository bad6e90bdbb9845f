package sums

import "math"

// A convexFit has real weights for one level. They minimise a smoothed hinge loss of the rows,
// with a charge on their size that keeps most of them at 0.
type convexFit struct {
	*shared
	variables []variable
	weights   []float64 // by variable
	curvature []float64 // by variable, the most that the loss has along it
	scale     []float64 // by row, the weight of its loss
	margins   []float64 // by row, its gap less the highest that has no loss
}

// sweeps is how often each weight is updated for a sample. The fit goes on from the last one.
const sweeps = 8

func newConvexFit(s *shared, variables []variable, penalties []int64) *convexFit {
	f := &convexFit{
		shared:    s,
		variables: variables,
		weights:   make([]float64, len(variables)),
		curvature: make([]float64, len(variables)),
		scale:     make([]float64, len(s.rows)),
		margins:   make([]float64, len(s.rows)),
	}
	for r, row := range s.rows {
		f.margins[r] = -float64(row.highest(true))
		if row.wants != notZero {
			f.scale[r] = float64(penalties[r])
		}
	}
	for v, variable := range variables {
		for r, gap := range variable.gaps {
			f.curvature[v] += f.scale[r] * float64(gap) * float64(gap)
		}
		s.meter.Count(int64(len(s.rows)))
	}
	return f
}

// sample fits with a random charge, and rounds the weights at a random scale into values.
func (f *convexFit) sample(values []int) {
	charge := math.Exp2(6*f.rng.Float64() - 3)
	for range sweeps {
		for v := range f.variables {
			if !f.proceed(20 + 3*len(f.rows)) {
				return
			}
			f.update(v, charge)
		}
	}
	// At a stretch of 1, the first weight reaches the end of those that one rule gives.
	stretch := math.Inf(1)
	for v, variable := range f.variables {
		if f.weights[v] != 0 {
			ends := []int{variable.cheapest[0], variable.cheapest[len(variable.cheapest)-1]}
			widest := max(-variable.values[ends[0]].weight, variable.values[ends[1]].weight)
			stretch = min(stretch, float64(widest)/math.Abs(f.weights[v]))
		}
	}
	stretch *= 0.6 + 1.4*f.rng.Float64()
	for v, variable := range f.variables {
		if f.weights[v] != 0 {
			values[v] = variable.nearest(f.weights[v]*stretch, span{0, len(variable.values) - 1})
		}
	}
}

// update is a step of coordinate descent.
func (f *convexFit) update(v int, charge float64) {
	variable := &f.variables[v]
	if f.curvature[v] == 0 {
		return
	}
	var slope float64
	for r, gap := range variable.gaps {
		slope += f.scale[r] * float64(gap) * min(max(f.margins[r], 0), 1)
	}
	price := float64(variable.values[variable.cheapest[0]].price)
	free := f.weights[v] - slope/f.curvature[v]
	shrinkage := charge * price * math.Sqrt(f.curvature[v]/float64(len(f.rows))) / f.curvature[v]
	weight := math.Copysign(max(math.Abs(free)-shrinkage, 0), free)
	if weight < 0 && variable.zero == 0 || weight > 0 && variable.zero == len(variable.values)-1 {
		weight = 0
	}
	if step := weight - f.weights[v]; step != 0 {
		for r, gap := range variable.gaps {
			f.margins[r] += step * float64(gap)
		}
	}
	f.weights[v] = weight
}
