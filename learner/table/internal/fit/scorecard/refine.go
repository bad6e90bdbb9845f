package scorecard

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/learner/table/internal/body"
)

// leastPrice is well above the rounding errors of a selector.
const leastPrice = 1e-8

// demands are what refine asks of a change.
type demands struct {
	evidence   float64 // each unit of cost must gain so many times what chance would
	leastShare float64 // and this share of the card's whole effect
	stall      float64 // a round that leaves more than this share of the loss is the last
}

// refine fits a card to the labels themselves. Unlike the teacher, it can find
// steps, interactions and exact knots.
func (s *search) refine(ctx context.Context, start card, wanted demands) card {
	const (
		mostRounds   = 12
		spareColumns = 6
		mostPaired   = 12 // columns in interactions
	)
	columns := s.leadingColumns(s.maxRules + spareColumns)
	shapes := s.plainShapes(columns)
	factors := s.factors(slices.Concat(columns[:min(len(columns), mostPaired)], s.choosersColumns(mostPaired)))
	current, loss := s.refit(ctx, start)
	chooser := s.selectorAt(current, wanted)
	factors = s.withProducts(factors, chooser.graph.degrees(s.table.Items))
	for round := 0; round < mostRounds && ctx.Err() == nil; round++ {
		from := chooser.solve(chooser.offer(current.terms))
		chooser.offer(shapes)
		passes := 0
		to := chooser.improve(ctx, from, func(x *selection) {
			chooser.offerVariants(x)
			if passes < 2 {
				chooser.offerSets(x, columns)
				chooser.offerInteractions(x, factors)
			}
			passes++
		})
		if to == from {
			break
		}
		before := loss
		accepts := func(x *selection) bool {
			next, nextLoss := s.refit(ctx, x.card())
			dearer := chooser.price*(next.cost()-current.cost()) + chooser.surcharge(next) - chooser.surcharge(current)
			if 2*(loss-nextLoss) <= dearer+chooser.tolerance() {
				return false
			}
			current = next
			loss = nextLoss
			return true
		}
		// Far from the current card the expansion misleads, so single moves come next.
		if !accepts(to) && !slices.ContainsFunc(chooser.singleMoves(from), accepts) {
			break
		}
		chooser = s.selectorAt(current, wanted)
		if math.Abs(loss-before) < (1-wanted.stall)*before && loss <= before {
			break
		}
	}
	current, loss = s.dropCliffs(ctx, current, loss, chooser.price)
	current, loss = s.dropFaintInteractions(ctx, current, loss)
	return s.joinKnots(ctx, current, loss, chooser.price)
}

// plainShapes has slopes, hinges, steps and categories, which a search then varies.
func (s *space) plainShapes(columns []int) []*candidate {
	var shapes []*candidate
	for _, column := range columns {
		for _, c := range s.columns[column].shapes() {
			if !c.Scaled() || c.Knots() < 2 {
				shapes = append(shapes, c)
			}
		}
		var steps []body.Term
		for _, test := range s.steps(column) {
			steps = append(steps, body.Passing(test))
		}
		shapes = append(shapes, s.candidates(steps)...)
	}
	return shapes
}

// choosersColumns returns some that differ only between pairs.
func (s *space) choosersColumns(most int) []int {
	var columns []int
	for i, c := range s.columns {
		if !c.compared && !c.Ignored && len(columns) < most {
			columns = append(columns, i)
		}
	}
	return columns
}

// selectorAt returns a selector for twice the loss, as it is near a card.
func (s *search) selectorAt(c card, wanted demands) *selector {
	var x expansion
	utility := c.utility(s.table.Items)
	s.expand(utility, &x)
	target := x.hessian.times(utility)
	floats.Sub(target, x.gradient)
	whole := floats.Dot(target, utility)
	price := max(wanted.evidence*x.dispersion(), wanted.leastShare*whole, leastPrice*(1+whole))
	if !s.squared {
		// A card that fits every pair has no dispersion left, yet should be short.
		price = max(price, s.edges.totalWeight()/float64(len(s.edges))/4)
	}
	return &selector{
		space: s.space, graph: x.hessian, target: target, price: price, shapePrice: price, maxRules: s.maxRules,
	}
}

// singleMoves returns the selections one move away that look better.
func (s *selector) singleMoves(x *selection) []*selection {
	moves := []*selection{s.extend(x, nil)}
	for i, e := range x.terms {
		smaller := s.without(x, i)
		moves = append(moves, smaller, s.extend(smaller, e))
	}
	return slices.DeleteFunc(moves, func(move *selection) bool { return !s.better(move, x) })
}

// refit returns the weights of least loss, and that loss. It drops a term that comes out with a forbidden sign.
func (s *search) refit(ctx context.Context, c card) (card, float64) {
	for {
		fitted, loss := s.newton(ctx, c)
		wrong := fitted.wrongSign()
		if wrong < 0 {
			return fitted, loss
		}
		c = fitted.without(wrong)
	}
}

func (s *search) newton(ctx context.Context, c card) (card, float64) {
	const (
		mostSteps    = 40
		mostHalvings = 12
		leastGain    = 1e-4
	)
	ridge := 1e-8 // keeps the weights finite where they can fit every pair
	if s.squared {
		ridge = 0
	}
	objective := func(c card) float64 {
		return s.loss(c.utility(s.table.Items)) + ridge*floats.Dot(c.weights, c.weights)/2
	}
	value := objective(c)
	var x expansion
	for step := 0; step < mostSteps && ctx.Err() == nil; step++ {
		s.expand(c.utility(s.table.Items), &x)
		gradient := make([]float64, len(c.terms))
		images := make([][]float64, len(c.terms))
		for i, t := range c.terms {
			gradient[i] = floats.Dot(t.values, x.gradient) + ridge*c.weights[i]
			images[i] = x.hessian.times(t.values)
		}
		direction := slices.Clone(gradient)
		decompose(len(c.terms), func(i, j int) float64 {
			product := floats.Dot(images[i], c.terms[j].values)
			if i == j {
				product += ridge
			}
			return product
		}).solve(direction)
		if !s.squared && floats.Dot(gradient, direction) < leastGain {
			break
		}
		improved := false
		for halving := 0; halving < mostHalvings && !improved; halving++ {
			next := card{terms: c.terms, weights: slices.Clone(c.weights)}
			floats.AddScaled(next.weights, -math.Ldexp(1, -halving), direction)
			if nextValue := objective(next); nextValue < value {
				c = next
				value = nextValue
				improved = true
			}
		}
		if !improved || s.squared {
			break
		}
	}
	return c, value
}
