package scorecard

import (
	"context"
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
)

// polish changes one rule at a time for as long as that lowers the score.
func (d *integerCard) polish(ctx context.Context) {
	const maxPasses = 12
	costs := make([]int64, len(d.costs))
	values := make([]int64, len(d.costs))
	improved := true
	for pass := 0; improved && pass < maxPasses; pass++ {
		improved = false
		for i := range d.rules {
			for _, r := range d.variations(d.rules[i]) {
				if ctx.Err() != nil {
					return
				}
				old := d.rules[i]
				body.Evaluate(d.table, r.Body, values)
				copy(costs, d.costs)
				body.AddCosts(costs, -old.Weight, old.Divisor, d.values[i])
				body.AddCosts(costs, r.Weight, r.Divisor, values)
				d.rules[i] = r
				if score := d.scoreOf(costs); score < d.score {
					d.score = score
					improved = true
					d.costs, costs = costs, d.costs
					d.values[i], values = values, d.values[i]
				} else {
					d.rules[i] = old
				}
			}
		}
	}
}

// variations are r with no weight or a nearby one, without one of its tests, or
// with a threshold moved by a place or two.
func (d *integerCard) variations(r body.Rule) []body.Rule {
	var all []body.Rule
	add := func(b body.Body, weight int64) {
		v := body.Rule{Body: b, Weight: weight, Divisor: r.Divisor, Level: 1}
		repeats := b != r.Body && slices.ContainsFunc(d.rules, func(other body.Rule) bool { return other.Body == b })
		if v != r && !repeats && max(weight, -weight) <= d.weightLimit(v) && d.table.Allows(b) {
			all = append(all, v)
		}
	}
	for _, weight := range [...]int64{0, r.Weight - 1, r.Weight + 1, r.Weight - 2, r.Weight + 2} {
		add(r.Body, weight)
	}
	for i, t := range r.Body.Tests() {
		rest := r.Body.Without(i)
		add(rest, r.Weight)
		if !t.Op.IsThreshold() {
			continue
		}
		tests := d.columns[t.Column].tests
		at := slices.IndexFunc(tests, func(other body.Test) bool { return other.Op == t.Op && other.Value >= t.Value })
		for _, other := range tests[max(at-2, 0):min(at+3, len(tests))] {
			if b, ok := rest.With(other); ok && other.Op == t.Op {
				add(b, r.Weight)
			}
		}
	}
	return all
}
