package scorecard

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/internal/parallel"
)

// prior says how large a ramp's rise and a category's height are expected to be,
// beside the effect of one standard deviation of a number, and what share of that
// effect's variance lies in the curve and not the slope.
type prior struct{ bend, curve, category float64 }

// The teacher is the average of the fits under each prior with each ridge penalty.
var (
	priors = []prior{{0.02, 0.001, 1}, {0.02, 0.5, 3}, {0.5, 0.5, 1}, {0.5, 0.5, 3}, {1.5, 0.5, 1.5}}
	ridges = []float64{30, 10, 3, 1, 0.3, 0.1, 0.03}
)

const quickRidge = 0.3

// teacher is a dense additive model, which is accurate but too long to read.
type teacher struct {
	utility []float64   // by item
	effects [][]float64 // by column, then by item; nil for a column that it leaves out
}

// trainer fits a teacher to all the pairs, and one to each fold.
type trainer struct {
	*basis
	sets    []*comparisons // all the pairs, then each fold's training pairs
	heldOut []*comparisons // by fold
	gram    [][]float64    // of all the pairs; nil if the parameters are too many
	ridges  []float64
	threads int
}

// ridgeFit is the result of one penalty.
type ridgeFit struct {
	step       int         // in the trainer's ridges
	parameters [][]float64 // by set
	loss       float64     // on held-out pairs
}

// trainTeachers returns a teacher for each set. Each penalty counts by its
// likelihood on the held-out pairs, which is steadier than taking the best.
func trainTeachers(ctx context.Context, s *space, sets, heldOut []*comparisons, opts Options) []teacher {
	const mostFactored = 700 // parameters; beyond that, factoring takes longer than it saves
	t := &trainer{basis: newBasis(s), sets: sets, heldOut: heldOut}
	t.threads = parallel.Worth(opts.Threads, 20*(t.items*len(t.blocks)+len(sets[0].edges)))
	if t.size <= mostFactored {
		t.gram = make([][]float64, t.size)
		_ = parallel.For(ctx, t.threads, len(t.blocks), func(_, i int) error { // path sees the end of ctx
			t.gramRows(sets[0].edges, i, t.gram)
			return nil
		})
	}
	var fits []ridgeFit
	tried := priors
	t.ridges = ridges
	if opts.Quick {
		tried = priors[:1]
		t.ridges = []float64{quickRidge}
	}
	start := ridgeFit{parameters: slices.Repeat([][]float64{make([]float64, t.size)}, len(sets))}
	for _, p := range tried {
		path := t.path(ctx, p, start)
		fits = append(fits, path...)
		if len(path) > 0 {
			start = nextStart(path)
		}
	}
	least := leastLoss(fits)
	teachers := make([]teacher, len(sets))
	for set := range sets {
		mean := make([]float64, t.size)
		var total float64
		for _, f := range fits {
			weight := math.Exp(least - f.loss)
			floats.AddScaled(mean, weight, f.parameters[set])
			total += weight
		}
		floats.Scale(1/max(total, 1), mean)
		teachers[set] = t.teacher(mean, len(s.columns))
	}
	return teachers
}

func (b *basis) teacher(parameters []float64, columns int) teacher {
	t := teacher{utility: b.utility(parameters), effects: make([][]float64, columns)}
	for _, k := range b.blocks {
		if t.effects[k.column] == nil {
			t.effects[k.column] = make([]float64, b.items)
		}
		k.addTo(t.effects[k.column], parameters)
	}
	return t
}

// path weakens the penalty until the held-out loss has clearly turned upwards.
func (t *trainer) path(ctx context.Context, p prior, start ridgeFit) []ridgeFit {
	const clearRise = 1.5
	var fits []ridgeFit
	previous := start.parameters
	for step := start.step; step < len(t.ridges) && ctx.Err() == nil; step++ {
		precisions := t.precisions(t.ridges[step], p)
		precondition := t.preconditioner(precisions, previous[0])
		fit := ridgeFit{step: step, parameters: make([][]float64, len(t.sets))}
		err := parallel.For(ctx, t.threads, len(t.sets), func(_, set int) error {
			fit.parameters[set] = t.minimise(ctx, t.sets[set], precisions, previous[set], precondition)
			return nil
		})
		if err != nil {
			break
		}
		fit.loss = t.heldOutLoss(fit.parameters[1:])
		fits = append(fits, fit)
		if fit.loss > leastLoss(fits)+clearRise {
			break
		}
		previous = fit.parameters
	}
	return fits
}

// nextStart returns the fit from which the next prior's path starts. Stronger penalties were far too strong.
func nextStart(path []ridgeFit) ridgeFit {
	const farWorse = 3
	least := leastLoss(path)
	near := slices.IndexFunc(path, func(f ridgeFit) bool { return f.loss < least+farWorse })
	return path[max(near-1, 0)]
}

func leastLoss(fits []ridgeFit) float64 {
	least := math.Inf(1)
	for _, f := range fits {
		least = min(least, f.loss)
	}
	return least
}

// heldOutLoss is the negative log-likelihood, scaled to the weight of all the pairs.
func (t *trainer) heldOutLoss(byFold [][]float64) float64 {
	var loss, weight float64
	for fold, c := range t.heldOut {
		loss += c.loss(t.utility(byFold[fold]))
		weight += c.edges.totalWeight()
	}
	if weight == 0 {
		return 0
	}
	mean := loss / weight
	if t.sets[0].squared {
		mean = math.Log(max(mean, math.SmallestNonzeroFloat32)) // the noise is of unknown size
	}
	return mean * t.sets[0].edges.totalWeight()
}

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
