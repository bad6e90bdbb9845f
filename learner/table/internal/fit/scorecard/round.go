package scorecard

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loas/loas/internal/integer"
	"github.com/loas/loas/learner/table/internal/body"
)

// MaxWeight is the greatest size of a weight.
const MaxWeight = 50

// integerCard is a card with integer weights, and what is needed to change it cheaply.
type integerCard struct {
	*chain
	rules  []body.Rule
	values [][]int64 // by rule, then item
	costs  []int64   // by item
	score  int64
}

// round tries many scales for the terms' weights, from coarse to fine, and
// polishes the coarsest that is about as good as any.
func (c *chain) round(ctx context.Context, terms []term) Card {
	d := &integerCard{chain: c, costs: make([]int64, c.table.Items)}
	widest := 0.0
	for _, t := range terms {
		values := make([]int64, c.table.Items)
		body.Evaluate(c.table, t.body, values)
		d.values = append(d.values, values)
		widest = max(widest, math.Abs(t.weight)*max(1, slices.Max(t.values)-slices.Min(t.values)))
	}
	var tried, precise []Card
	growth := 1.05
	for scale := 1 / widest; widest > 0 && scale*widest < 1e7; scale *= growth {
		rules, ok := c.scaled(terms, scale)
		if !ok {
			break
		}
		if len(tried) == 0 || !slices.Equal(rules, tried[len(tried)-1].Rules) {
			d.set(rules)
			card := Card{Rules: rules, Score: d.score}
			tried = append(tried, card)
			if !d.losesPrecision() {
				precise = append(precise, card)
			}
		}
		if ctx.Err() != nil {
			growth = c.hurriedGrowth(len(terms))
		}
	}
	if len(tried) == 0 {
		d.set(nil)
		return Card{Score: d.score}
	}
	best := slices.MinFunc(tried, func(a, b Card) int { return cmp.Compare(a.Score, b.Score) })
	// A finer scale that wins by less than chance would is not worth its digits.
	margin := int64(math.Sqrt(float64(best.Score)*c.meanPenalty) / 8)
	if i := slices.IndexFunc(precise, func(t Card) bool { return t.Score <= best.Score+margin }); i >= 0 {
		best = precise[i]
	}
	d.set(best.Rules)
	d.polish(ctx)
	return d.card()
}

// hurriedGrowth is the ratio between scales once the search has been stopped.
// Each scale takes a pass over the data, so a large table gets only a few.
func (c *chain) hurriedGrowth(terms int) float64 {
	const largePass = 1_000_000
	if len(c.pairs)+terms*c.table.Items > largePass {
		return 8
	}
	return 2
}

// losesPrecision reports whether division drops enough to tie new items that differ.
func (d *integerCard) losesPrecision() bool {
	const enoughPoints = 30
	divides := slices.ContainsFunc(d.rules, func(r body.Rule) bool { return r.Divisor > 1 })
	return divides && standardDeviation(d.costs) < enoughPoints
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
			size := max(c.columns[column].span, c.largest[column]/2)
			for math.Abs(10*weight) < float64(c.weightLimit(r))+0.5 && 40*r.Divisor <= size {
				weight *= 10
				r.Divisor *= 10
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

func (d *integerCard) set(rules []body.Rule) {
	d.rules = slices.Clone(rules)
	clear(d.costs)
	for i, r := range rules {
		body.AddCosts(d.costs, r.Weight, r.Divisor, d.values[i])
	}
	d.score = d.scoreOf(d.costs)
}

func (d *integerCard) scoreOf(costs []int64) int64 {
	var score int64
	for _, r := range d.rules {
		if r.Weight != 0 {
			score += int64(r.Body.Length())
		}
	}
	for _, p := range d.pairs {
		// The pairs come in no order, so this is written to compile without branches.
		penalty := int64(p.Penalty)
		if sign(costs[p.Second]-costs[p.First]) == int64(p.Label) {
			penalty = 0
		}
		score += penalty
	}
	return score
}

// sign is -1, 0 or 1. A shift by 63 gives -1 for a negative number, and 0 for any other.
func sign(n int64) int64 { return n>>63 - (-n)>>63 }

// card writes the rules as simply as their ranking allows.
func (d *integerCard) card() Card {
	influence := map[body.Rule]float64{}
	var rules []body.Rule
	var common int64
	for i, r := range d.rules {
		if r.Weight == 0 {
			continue
		}
		for r.Weight%10 == 0 && r.Divisor > 1 {
			r.Weight /= 10
			r.Divisor /= 10
		}
		influence[r] = math.Abs(float64(r.Weight)) / float64(r.Divisor) * standardDeviation(d.values[i])
		common = integer.GCD(common, r.Weight)
		if r.Divisor > 1 {
			common = 1
		}
		rules = append(rules, r)
	}
	slices.SortStableFunc(rules, func(a, b body.Rule) int { return cmp.Compare(influence[b], influence[a]) })
	for i := range rules {
		rules[i].Weight /= common
	}
	return Card{Rules: rules, Score: d.score}
}
