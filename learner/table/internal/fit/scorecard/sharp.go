package scorecard

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/learner/table/internal/body"
)

// sharpCard looks for a rule with small whole weights that every label follows, but for lapses: labels
// that are wrong however far apart their items are. The logistic loss takes those for a gentle slope.
// It fails unless the rule misses no more pairs than each rival, and those look like lapses.
func (r *run) sharpCard(ctx context.Context, distilled, refined []card, rivals []Card) (_ Card, ok bool) {
	// With fewer pairs, some whole weights miss few of them by chance.
	const leastPairs = 200
	all := r.searches[0]
	if len(all.pairs) < leastPairs {
		return Card{}, false
	}
	least := int64(math.MaxInt64)
	for _, rival := range rivals {
		least = min(least, all.table.Penalty(rival.Rules, all.pairs))
	}
	if least == 0 {
		return Card{}, false
	}
	sharpen := func(i int, s *search) card { return s.sharpen(ctx, s.straightened(distilled[i]), refined[i]) }
	inWholeWeights := func(s *search, c card) body.Theory { return s.theory(c, c.rates(), 0) }
	first := sharpen(0, all)
	rules := inWholeWeights(all, first).Rules
	if len(rules) == 0 || len(rules) > all.maxRules || all.table.Penalty(rules, all.pairs) > least {
		return Card{}, false
	}
	if all.missesClosePairs(first) {
		return Card{}, false
	}
	cards := r.each(func(i int, s *search) card {
		if i == 0 {
			return first
		}
		return sharpen(i, s)
	})
	found := r.result(cards, inWholeWeights)
	found.Smaller = all.smaller(first, (*search).inPoints) // its weights are no longer whole
	found.Sharp = true
	return found, true
}

// missesClosePairs is a sign test of whether a card clearly misses more of the closer half of the pairs.
// Lapses would fall evenly on both halves.
func (s *search) missesClosePairs(c card) bool {
	const errors = 3
	costs := s.table.Costs(s.theory(c, c.rates(), 0).Rules)
	utility := c.utility(s.table.Items)
	gap := func(p body.Pair) float64 { return math.Abs(utility[p.First] - utility[p.Second]) }
	byGap := slices.Clone(s.pairs)
	slices.SortStableFunc(byGap, func(a, b body.Pair) int { return cmp.Compare(gap(a), gap(b)) })
	var near, far float64
	for i, p := range byGap {
		switch {
		case costs.Compare(int(p.First), int(p.Second)) == p.Label:
		case i < len(byGap)/2:
			near++
		default:
			far++
		}
	}
	return near-far > errors*math.Sqrt(near+far)
}

// straightened returns a card's terms with a plain slope in place of each number's shape. They have no weight yet.
func (s *search) straightened(c card) card {
	terms := slices.DeleteFunc(slices.Clone(c.terms), (*candidate).Scaled)
	for _, column := range s.leadingColumns(s.maxRules) {
		for _, shape := range s.columns[column].shapes() {
			if shape.Scaled() && shape.Knots() == 0 && len(terms) < s.maxRules {
				terms = append(terms, shape)
			}
		}
	}
	return card{terms: terms, weights: make([]float64, len(terms))}
}

// wholeCard has a whole rate for each term.
type wholeCard struct {
	card
	misses int64
}

// price is in misses. Each doubling of a weight must mend one pair.
func (w wholeCard) price() float64 {
	price := float64(w.misses)
	for _, weight := range w.weights {
		price += math.Log2(1 + math.Abs(weight))
	}
	return price
}

// sharpen returns the terms of one of the starts, with the whole rates of least price.
func (s *search) sharpen(ctx context.Context, starts ...card) card {
	var best card
	least := math.Inf(1)
	for _, start := range starts {
		fitted := s.refitWithLapses(ctx, start)
		for _, whole := range s.roundings(ctx, fitted) {
			whole.misses = s.polish(whole.card, whole.utility(s.table.Items))
			next := card{terms: fitted.terms, weights: slices.Clone(whole.weights)}
			for i, t := range next.terms {
				next.weights[i] *= t.span
			}
			if whole.price() < least && next.wrongSign() < 0 {
				best = next
				least = whole.price()
			}
			if ctx.Err() != nil {
				break
			}
		}
	}
	for i := len(best.terms) - 1; i >= 0; i-- {
		if best.weights[i] == 0 {
			best = best.without(i)
		}
	}
	return best
}

// refitWithLapses is expectation maximisation: each pair counts by the chance that its label is no lapse.
func (s *search) refitWithLapses(ctx context.Context, c card) card {
	const (
		rounds    = 20
		lapseOdds = 0.15 // of a label given at random, against one that the card is sure of
	)
	trusted := *s.comparisons
	trusted.edges = slices.Clone(s.edges)
	weighted := *s
	weighted.comparisons = &trusted
	for round := 0; round < rounds && ctx.Err() == nil; round++ {
		c, _ = weighted.refit(ctx, c)
		utility := c.utility(s.table.Items)
		for i, e := range s.edges {
			likelihood := math.Exp(-logisticLoss(utility[e.first]-utility[e.second], s.targets[i]))
			trusted.edges[i].weight = e.weight * likelihood / (likelihood + lapseOdds)
		}
	}
	return c
}

// roundings returns the few best ways to scale and round a card's rates, in the units of its cells.
func (s *search) roundings(ctx context.Context, c card) []wholeCard {
	const (
		mostWeight = 24
		step       = 0.25
		kept       = 10
	)
	rates := c.rates()
	largest := floats.Norm(rates, math.Inf(1))
	terms := s.inCells(c).terms
	var found []wholeCard
	for top := 1.0; top <= mostWeight && largest > 0 && ctx.Err() == nil; top += step {
		whole := card{terms: terms, weights: make([]float64, len(terms))}
		for i, rate := range rates {
			whole.weights[i] = math.Round(rate / largest * top)
		}
		if len(found) == 0 || !slices.Equal(whole.weights, found[len(found)-1].weights) {
			found = append(found, wholeCard{card: whole, misses: s.misses(whole.utility(s.table.Items))})
		}
	}
	slices.SortStableFunc(found, func(a, b wholeCard) int { return cmp.Compare(a.price(), b.price()) })
	return found[:min(len(found), kept)]
}
