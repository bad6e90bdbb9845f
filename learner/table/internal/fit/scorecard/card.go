package scorecard

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// card is terms with real weights. A greater sum is better.
type card struct {
	terms   []*candidate
	weights []float64
}

func (c card) utility(items int) []float64 {
	utility := make([]float64, items)
	for i, t := range c.terms {
		floats.AddScaled(utility, c.weights[i], t.values)
	}
	return utility
}

func (c card) cost() float64 {
	var sum float64
	for _, t := range c.terms {
		sum += t.cost
	}
	return sum
}

// wrongSign returns a term that goes against its column's direction, or -1.
func (c card) wrongSign() int {
	for i, t := range c.terms {
		if t.sign*c.weights[i] < 0 {
			return i
		}
	}
	return -1
}

func (c card) without(i int) card {
	return card{
		terms:   slices.Delete(slices.Clone(c.terms), i, i+1),
		weights: slices.Delete(slices.Clone(c.weights), i, i+1),
	}
}

// search finds a card for one set of comparisons.
type search struct {
	*space
	*comparisons
	teacher  teacher
	maxRules int
}

// leadingColumns returns those that matter most to the teacher.
func (s *search) leadingColumns(most int) []int {
	var columns []int
	sizes := make([]float64, len(s.columns))
	for i, effect := range s.teacher.effects {
		if effect != nil {
			columns = append(columns, i)
			sizes[i] = s.edges.square(effect)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	return columns[:min(len(columns), most)]
}

// leastShare, of the whole effect, is too little for anybody to read a rule for.
const leastShare = 2e-4

// distil returns the card that comes closest to the teacher, for its cost. The
// teacher has been validated, so the labels are not consulted again.
func (s *search) distil(ctx context.Context) card {
	const spareColumns = 14
	var x expansion
	s.expand(s.teacher.utility, &x)
	chooser := &selector{
		space:         s.space,
		graph:         x.hessian,
		target:        x.hessian.times(s.teacher.utility),
		apart:         0.2,
		columnTargets: make([][]float64, len(s.columns)),
		maxRules:      s.maxRules,
	}
	s.setPrices(chooser, &x)
	columns := s.leadingColumns(s.maxRules + spareColumns)
	for _, column := range columns {
		if ctx.Err() == nil {
			chooser.columnTargets[column] = x.hessian.times(s.teacher.effects[column])
			chooser.offer(s.columns[column].shapes())
		}
	}
	return chooser.improve(ctx, chooser.solve(nil), func(x *selection) { chooser.offerSets(x, columns) }).card()
}

// setPrices sets what a distilled card pays, in twice the loss, for each thing that its reader must take in.
func (s *search) setPrices(chooser *selector, x *expansion) {
	const (
		usualPrice = 0.06
		// A bend is read as a finding, and the teacher has many that are only noise.
		shapePrice = 0.2
		// A term of a much-smoothed teacher is worth having for this share of its whole effect.
		mostShare = 3e-3
		// Less than this share hardly changes an order.
		leastOrderShare = 1e-3
	)
	whole := floats.Dot(chooser.target, s.teacher.utility)
	price := max(min(usualPrice, mostShare*whole), leastOrderShare*whole)
	if s.squared {
		price = max(x.dispersion()/4, leastShare*whole)
	}
	chooser.price = max(price, leastPrice)
	chooser.shapePrice = max(shapePrice*s.designEffect(s.teacher, x), chooser.price)
}

// shrink returns the card with each smaller number of terms, from none up. Each
// comes as close to the whole card as the next one's terms allow.
func (s *search) shrink(c card) []card {
	utility := c.utility(s.table.Items)
	chooser := &selector{space: s.space, graph: s.edges, target: s.edges.times(utility), price: leastPrice}
	x := chooser.solve(chooser.offer(c.terms))
	var cards []card
	for len(x.terms) > 0 {
		var best *selection
		for i := range x.terms {
			if smaller := chooser.without(x, i); best == nil || smaller.objective < best.objective {
				best = smaller
			}
		}
		x = best
		cards = append(cards, x.card())
	}
	slices.Reverse(cards)
	return cards
}
