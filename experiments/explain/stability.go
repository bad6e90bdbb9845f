package explain

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/table"
)

// refit repeats the fit without each fold or, where there are none, on a random two
// thirds of the training pairs. A fit that had no pairs, or was not finished, is nil.
func (x *Explanation) refit(ctx context.Context, opts Options) ([]*table.Result, error) {
	s := x.sample
	fitting := x.fitting
	// Starting from the theory itself would bring back what a fold leaves out.
	fitting.Start = nil
	fitting.Model = x.Fit.Model
	fitting.Threads = 1
	if fitting.Model == table.Scorecard {
		fitting.Effort = cmp.Or(fitting.Effort, 1) / 2 // which spares it further rounds of folds
	}
	refits := make([]*table.Result, max(opts.Resamples, len(s.folds)))
	err := parallel.For(ctx, opts.threads(), len(refits), func(_, k int) error {
		var part []table.Pair
		own := fitting
		if s.folds != nil {
			part = s.trainingWithout(s.folds[k])
			own.Curve = own.Curve && s.folds[k].test != nil
		} else {
			part = slices.Clone(x.Train)
			opts.random(forResampling, k).Shuffle(len(part), func(i, j int) { part[i], part[j] = part[j], part[i] })
			part = part[:len(part)-len(part)/3]
			own.Curve = false
		}
		if len(part) == 0 {
			return nil
		}
		fit, err := table.FitPreferences(ctx, x.Items, s.preferences(part, x.Scale), own)
		if err == nil && ctx.Err() == nil {
			refits[k] = fit
		}
		return err
	})
	return refits, err
}

// recurrences counts the refits that do much the same as these rules with some of their columns.
func (x *Explanation) recurrences(rules []int, refits []*table.Result) int {
	// This allows for another weight, a nearby threshold or a minor condition.
	const leastCorrelation = 0.6
	columns := x.Fit.Theory.Rules[rules[0]].Columns()
	own := x.costs(x.Fit, rules)
	count := 0
	for _, other := range refits {
		resembles := func(others []int) bool {
			shared := slices.ContainsFunc(other.Theory.Rules[others[0]].Columns(), func(name string) bool {
				return slices.Contains(columns, name)
			})
			return shared && stat.Correlation(own, x.costs(other, others), nil) >= leastCorrelation
		}
		if slices.ContainsFunc(slices.Concat(byEffect(other.Theory), byRule(other.Theory)), resembles) {
			count++
		}
	}
	return count
}

// costs is what some rules do to each item, however they are worded: a penalty for women
// and a reward for men differ by a constant.
func (x *Explanation) costs(fit *table.Result, rules []int) []float64 {
	costs := make([]float64, x.Items.Len())
	for _, rule := range rules {
		for item := range costs {
			costs[item] += float64(fit.Ranking.RuleCost(rule, item))
		}
	}
	return costs
}

// byRule and byEffect group the indexes of a theory's rules.
func byRule(t *table.Theory) (groups [][]int) {
	for i := range t.Rules {
		groups = append(groups, []int{i})
	}
	return groups
}

func byEffect(t *table.Theory) (groups [][]int) {
	for _, effect := range t.Effects() {
		groups = append(groups, effect.Rules)
	}
	return groups
}
