package scorecard

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/loas/loas/internal/parallel"
)

// prior says how large a ramp's rise and a category's height are expected to be,
// beside the effect of one standard deviation of a number, and what share of that
// effect's variance lies in the curve and not the slope.
type prior struct{ bend, curve, category float64 }

// The teacher is the average of the fits under each prior with each ridge penalty.
var (
	straight = prior{0.02, 0.001, 1}
	middling = prior{0.8, 0.5, 1}
	priors   = []prior{straight, {0.02, 0.5, 2}, middling, {0.8, 0.5, 2}, {2.5, 0.5, 1.5}}
	ridges   = []float64{30, 10, 3, 1, 0.3, 0.1, 0.03}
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
	// relevance, by set and then by parameter, multiplies the prior's variance.
	relevance [][]float64
	threads   int
}

// ridgeFit is the result of one penalty.
type ridgeFit struct {
	step       int         // in the trainer's ridges
	parameters [][]float64 // by set
	loss       float64     // on held-out pairs
}

// trainTeachers returns a teacher for each set.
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
	teachers := make([]teacher, len(sets))
	for set, parameters := range t.average(t.fit(ctx, opts.Quick)) {
		teachers[set] = t.teacher(parameters, len(s.columns))
	}
	return teachers
}

// fit tries each prior, after a pilot fit has shown which columns matter.
func (t *trainer) fit(ctx context.Context, quick bool) []ridgeFit {
	t.relevance = slices.Repeat([][]float64{slices.Repeat([]float64{1}, t.size)}, len(t.sets))
	start := ridgeFit{parameters: slices.Repeat([][]float64{make([]float64, t.size)}, len(t.sets))}
	if quick {
		t.ridges = []float64{quickRidge}
		return t.path(ctx, straight, start)
	}
	t.ridges = ridges
	pilot := t.path(ctx, middling, start)
	// Each fold has its own relevance, or its held-out pairs would vouch for themselves.
	for set, parameters := range t.average(pilot) {
		t.relevance[set] = t.relevanceTo(t.sets[set].edges, parameters)
	}
	var fits []ridgeFit
	path := pilot
	for i := 0; i < len(priors) && len(path) > 0; i++ {
		path = t.path(ctx, priors[i], nextStart(path))
		fits = append(fits, path...)
	}
	if len(fits) == 0 {
		return pilot // ctx has ended
	}
	return fits
}

// relevanceTo returns a factor for each parameter, which is 1 on average and grows with its block's effect.
// In most tables a few columns matter far more than the rest, and one penalty for all would blunt those few.
func (b *basis) relevanceTo(g graph, parameters []float64) []float64 {
	const least = 0.4 // the pilot may have missed a column
	sizes := make([]float64, len(b.blocks))
	effect := make([]float64, b.items)
	for i := range b.blocks {
		clear(effect)
		b.blocks[i].addTo(effect, parameters)
		sizes[i] = g.square(effect)
	}
	relevance := slices.Repeat([]float64{least}, b.size)
	if usual := stat.Mean(sizes, nil); usual > 0 {
		for i, k := range b.blocks {
			floats.AddConst((1-least)*sizes[i]/usual, relevance[k.offset:][:k.size])
		}
	}
	return relevance
}

// average returns the parameters of each set. Each fit counts by its likelihood
// on the held-out pairs, which is steadier than taking the best.
func (t *trainer) average(fits []ridgeFit) [][]float64 {
	least := leastLoss(fits)
	means := make([][]float64, len(t.sets))
	for set := range means {
		means[set] = make([]float64, t.size)
		var total float64
		for _, f := range fits {
			weight := math.Exp(least - f.loss)
			floats.AddScaled(means[set], weight, f.parameters[set])
			total += weight
		}
		floats.Scale(1/max(total, 1), means[set])
	}
	return means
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
		precisions := func(set int) []float64 {
			own := t.precisions(t.ridges[step], p)
			floats.Div(own, t.relevance[set])
			return own
		}
		precondition := t.preconditioner(precisions(0), previous[0])
		fit := ridgeFit{step: step, parameters: make([][]float64, len(t.sets))}
		err := parallel.For(ctx, t.threads, len(t.sets), func(_, set int) error {
			fit.parameters[set] = t.minimise(ctx, t.sets[set], precisions(set), previous[set], precondition)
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
