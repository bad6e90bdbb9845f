package scorecard

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loas/loas/internal/integer"
	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/rule"
)

// MaxWeight is the greatest size of a weight.
const MaxWeight = 50

// draft is a card with integer weights, and what is needed to change it cheaply.
type draft struct {
	*chain
	rules  []body.Rule
	values [][]int64 // by rule, then item
	costs  []int64   // by item
	score  int64
}

// round tries many scales for the terms' weights, from coarse to fine, and
// polishes the coarsest that is about as good as any.
func (c *chain) round(ctx context.Context, terms []term) Card {
	d := &draft{chain: c, costs: make([]int64, c.table.Items)}
	widest := 0.0
	for _, t := range terms {
		values := make([]int64, c.table.Items)
		body.Evaluate(c.table, t.body, values)
		d.values = append(d.values, values)
		widest = max(widest, math.Abs(t.weight)*max(1, slices.Max(t.values)-slices.Min(t.values)))
	}
	var tried, sharp []Card
	for scale, growth := 1/widest, 1.05; widest > 0 && scale*widest < 1e7; scale *= growth {
		rules, ok := c.scaled(terms, scale)
		if !ok {
			break
		}
		if len(tried) == 0 || !slices.Equal(rules, tried[len(tried)-1].Rules) {
			d.set(rules)
			if tried = append(tried, Card{rules, d.score}); !d.blurred() {
				sharp = append(sharp, Card{rules, d.score})
			}
		}
		if ctx.Err() != nil {
			growth = 2
		}
	}
	if len(tried) == 0 {
		d.set(nil)
		return Card{Score: d.score}
	}
	best := slices.MinFunc(tried, func(a, b Card) int { return cmp.Compare(a.Score, b.Score) })
	// A finer scale that wins by less than chance would is not worth its digits.
	margin := int64(math.Sqrt(float64(best.Score)*c.meanPenalty) / 8)
	if i := slices.IndexFunc(sharp, func(t Card) bool { return t.Score <= best.Score+margin }); i >= 0 {
		best = sharp[i]
	}
	d.set(best.Rules)
	d.polish(ctx)
	return d.card()
}

// blurred reports whether division drops enough to tie new items that differ.
func (d *draft) blurred() bool {
	const enoughPoints = 30
	return slices.ContainsFunc(d.rules, func(r body.Rule) bool { return r.Divisor > 1 }) && spread(d.costs) < enoughPoints
}

// scaled cuts a weight down to its limit, since one that outweighs the others
// orders most pairs the same at any size. It fails once that is true of most.
func (c *chain) scaled(terms []term, scale float64) (rules []body.Rule, ok bool) {
	cut := 0
	for _, t := range terms {
		r := body.Rule{Body: t.body, Divisor: 1, Level: 1}
		weight := scale * t.weight / t.unit
		if column, scaled := t.body.Times(); scaled {
			// A column of large numbers is counted in tens, hundreds and so on.
			for math.Abs(10*weight) < float64(c.weightLimit(r))+0.5 && 40*r.Divisor <= max(c.columns[column].span, c.largest[column]/2) {
				weight, r.Divisor = 10*weight, 10*r.Divisor
			}
		}
		limit := float64(c.weightLimit(r))
		if math.Abs(weight) > limit {
			cut++
		}
		r.Weight = int64(math.Round(max(-limit, min(limit, weight))))
		rules = append(rules, r)
	}
	return rules, 2*cut <= len(terms)
}

// weightLimit keeps a weight small, and within clingo's 32 bits both its product
// with a value and the sum of all the rules.
func (c *chain) weightLimit(r body.Rule) int64 {
	if column, scaled := r.Body.Times(); scaled {
		sharers := (int64(c.maxRules) + r.Divisor - 1) / r.Divisor
		return min(MaxWeight, math.MaxInt32/max(c.largest[column]*sharers, 1))
	}
	return MaxWeight
}

func (d *draft) set(rules []body.Rule) {
	d.rules = slices.Clone(rules)
	clear(d.costs)
	for i, r := range rules {
		body.AddCosts(d.costs, r.Weight, r.Divisor, d.values[i])
	}
	d.score = d.scoreOf(d.costs)
}

func (d *draft) scoreOf(costs []int64) int64 {
	var score int64
	for _, r := range d.rules {
		if r.Weight != 0 {
			score += int64(r.Body.Length())
		}
	}
	for _, p := range d.pairs {
		difference := costs[p.Second] - costs[p.First]
		mismatch := (difference>>63 - -difference>>63) ^ int64(p.Label)
		score += int64(p.Penalty) & -(mismatch&1 | mismatch>>1&1)
	}
	return score
}

// polish changes one rule at a time for as long as that lowers the score.
func (d *draft) polish(ctx context.Context) {
	const maxPasses = 12
	costs, spare := make([]int64, len(d.costs)), make([]int64, len(d.costs))
	for pass, improved := 0, true; improved && pass < maxPasses; pass++ {
		improved = false
		for i := range d.rules {
			for _, r := range d.variations(d.rules[i]) {
				if ctx.Err() != nil {
					return
				}
				old := d.rules[i]
				body.Evaluate(d.table, r.Body, spare)
				copy(costs, d.costs)
				body.AddCosts(costs, -old.Weight, old.Divisor, d.values[i])
				body.AddCosts(costs, r.Weight, r.Divisor, spare)
				d.rules[i] = r
				if score := d.scoreOf(costs); score < d.score {
					d.score, improved = score, true
					d.costs, costs, d.values[i], spare = costs, d.costs, spare, d.values[i]
				} else {
					d.rules[i] = old
				}
			}
		}
	}
}

// variations are r with no weight or a nearby one, without one of its tests, or
// with a threshold moved by a place or two.
func (d *draft) variations(r body.Rule) []body.Rule {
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
		if t.Op != rule.AtLeast && t.Op != rule.AtMost {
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

// card writes the rules as simply as their ranking allows.
func (d *draft) card() Card {
	influence := map[body.Rule]float64{}
	var rules []body.Rule
	var common int64
	for i, r := range d.rules {
		if r.Weight == 0 {
			continue
		}
		for r.Weight%10 == 0 && r.Divisor > 1 {
			r.Weight, r.Divisor = r.Weight/10, r.Divisor/10
		}
		influence[r] = math.Abs(float64(r.Weight)) / float64(r.Divisor) * spread(d.values[i])
		if common = integer.GCD(common, r.Weight); r.Divisor > 1 {
			common = 1
		}
		rules = append(rules, r)
	}
	slices.SortStableFunc(rules, func(a, b body.Rule) int { return cmp.Compare(influence[b], influence[a]) })
	for i := range rules {
		rules[i].Weight /= common
	}
	return Card{rules, d.score}
}
