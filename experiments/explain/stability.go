package explain

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/table"
)

// resample fits theories of the same model to parts of the training pairs, and
// counts for each rule those in which it recurs. If ctx ends, it counts the
// theories that were finished.
func (x *Explanation) resample(ctx context.Context, opts Options) error {
	if opts.Resamples == 0 || len(x.Rules) == 0 {
		return nil
	}
	fitting := opts.Fit
	// Starting from the theory itself would make every rule look stable.
	fitting.Start = nil
	fitting.Model = x.Fit.Model
	fitting.Curve = false
	fitting.Threads = 1
	fitting = withEffort(fitting, briefEffort)
	own := effects(x.Fit, x.Items.Len())
	others := make([][]effect, opts.Resamples)
	err := parallel.For(ctx, opts.threads(), opts.Resamples, func(_, k int) error {
		part := slices.Clone(x.Train)
		opts.random(forResampling, k).Shuffle(len(part), func(i, j int) { part[i], part[j] = part[j], part[i] })
		fit, err := table.Fit(ctx, x.Items, part[:len(part)-len(part)/3], fitting)
		if err == nil && ctx.Err() == nil {
			others[k] = effects(fit, x.Items.Len())
		}
		return err
	})
	for _, other := range others {
		if other == nil {
			continue
		}
		x.Resamples++
		for i, rule := range own {
			if slices.ContainsFunc(other, rule.resembles) {
				x.Rules[i].Recurs++
			}
		}
	}
	return err
}

// An effect is what a rule does, however it is worded: a penalty for women and
// a reward for men have the same.
type effect struct {
	columns []string
	costs   []float64 // by item
}

func effects(fit *table.Result, items int) []effect {
	result := make([]effect, len(fit.Theory.Rules))
	for i, r := range fit.Theory.Rules {
		result[i] = effect{r.Columns(), make([]float64, items)}
		for item := range items {
			result[i].costs[item] = float64(fit.Ranking.RuleCost(i, item))
		}
	}
	return result
}

// resembles allows for another weight, a nearby threshold or a minor condition.
func (e effect) resembles(other effect) bool {
	const leastCorrelation = 0.6
	shared := slices.ContainsFunc(e.columns, func(name string) bool { return slices.Contains(other.columns, name) })
	return shared && stat.Correlation(e.costs, other.costs, nil) >= leastCorrelation
}
