package scorecard

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/rule"
)

// selector chooses terms by least squares. For their summed utility u it
// minimises u'Lu - 2u'target, plus the price of their costs.
type selector struct {
	*space
	graph  graph
	target []float64 // by item
	// A share of the error, apart, is measured one column at a time, against
	// columnTargets. That keeps one column from standing in for another.
	apart         float64
	columnTargets [][]float64
	price         float64 // of each term
	shapePrice    float64 // of each unit of cost beyond that of a plain term
	maxRules      int

	pool    []*entry
	known   map[body.Term]*entry
	scratch []float64
}

// entry is a candidate with its products under the selector's graph.
type entry struct {
	*candidate
	index    int // in the pool
	square   float64
	onTarget float64
	// Only an entry that has been chosen has these.
	image    []float64 // L × values
	products []float64 // with the entries of the pool
}

// selection is some terms with their best weights.
type selection struct {
	terms     []*entry
	factor    cholesky
	projected []float64 // their products with the target, over the factor
	weights   []float64
	objective float64
}

// offer adds candidates to the pool, and returns their entries.
func (s *selector) offer(candidates []*candidate) []*entry {
	if s.known == nil {
		s.known = map[body.Term]*entry{}
	}
	entries := make([]*entry, len(candidates))
	for i, c := range candidates {
		if s.known[c.Term] == nil {
			e := &entry{candidate: c, index: len(s.pool), square: s.graph.square(c.values)}
			e.onTarget = floats.Dot(c.values, s.target)
			if s.apart > 0 {
				e.onTarget += s.apart * (floats.Dot(c.values, s.columnTargets[c.columns[0]]) - e.onTarget)
			}
			s.known[c.Term] = e
			s.pool = append(s.pool, e)
		}
		entries[i] = s.known[c.Term]
	}
	return entries
}

// offerTerms adds the terms that the pool lacks.
func (s *selector) offerTerms(terms []body.Term) {
	s.offer(s.candidates(slices.DeleteFunc(terms, func(t body.Term) bool { return s.known[t] != nil })))
}

func (s *selector) charge(e *entry) float64 { return s.price + s.shapePrice*(e.cost-1) }

// surcharge is the price of what a card's terms do only together.
func (s *selector) surcharge(c card) float64 { return s.shapePrice * s.reversalCost(c) }

// products returns those of a chosen entry with each of the pool.
func (s *selector) products(chosen *entry) []float64 {
	if chosen.image == nil {
		chosen.image = s.graph.times(chosen.values)
	}
	for _, e := range s.pool[len(chosen.products):] {
		product := floats.Dot(chosen.image, e.values)
		if e.columns[0] != chosen.columns[0] {
			product *= 1 - s.apart
		}
		chosen.products = append(chosen.products, product)
	}
	return chosen.products
}

func (s *selector) solve(terms []*entry) *selection {
	x := &selection{terms: terms, projected: make([]float64, len(terms))}
	x.factor = decompose(len(terms), func(i, j int) float64 { return s.products(terms[j])[terms[i].index] })
	for i, e := range terms {
		x.projected[i] = e.onTarget
		x.objective += s.charge(e)
	}
	x.factor.forward(x.projected)
	x.objective -= floats.Dot(x.projected, x.projected)
	x.weights = slices.Clone(x.projected)
	x.factor.backward(x.weights)
	x.objective += s.surcharge(x.card())
	return x
}

// without drops a term, and any that then have a forbidden sign.
func (s *selector) without(x *selection, i int) *selection {
	for i >= 0 {
		x = s.solve(slices.Delete(slices.Clone(x.terms), i, i+1))
		i = x.card().wrongSign()
	}
	return x
}

func (x *selection) card() card {
	c := card{weights: x.weights}
	for _, e := range x.terms {
		c.terms = append(c.terms, e.candidate)
	}
	return c
}

// extend adds the best term but for the banned one, even if it does not pay its
// price. It returns nil if there is none to add.
func (s *selector) extend(x *selection, banned *entry) *selection {
	const independent = 1e-9 // the least share of a term that the others must leave unexplained
	var best *entry
	var bestGain float64
	current := x.card()
	rests, pulls := s.leftBy(x)
	overlap := make([]float64, len(x.terms))
	for at, e := range s.pool {
		rest, pull := rests[at], pulls[at]
		if rest <= independent*e.square || e == banned {
			continue
		}
		gain := pull*pull/rest - s.charge(e)
		if best != nil && gain <= bestGain+s.tolerance() || pull*e.sign < 0 || !s.hasRoom(current.terms, e.candidate) {
			continue
		}
		// The new weight moves the others, which must keep their signs.
		for i, chosen := range x.terms {
			overlap[i] = s.products(chosen)[at]
		}
		x.factor.solve(overlap)
		floats.AddScaledTo(overlap, x.weights, -pull/rest, overlap)
		next := card{terms: append(current.terms, e.candidate), weights: append(overlap, pull/rest)}
		gain -= s.surcharge(next)
		if next.wrongSign() < 0 && (best == nil || gain > bestGain+s.tolerance()) {
			best = e
			bestGain = gain
		}
	}
	if best == nil {
		return nil
	}
	return s.solve(append(slices.Clone(x.terms), best))
}

// leftBy returns, for each entry of the pool, its square and its product with the
// target, once the selection's terms have been taken out of it. The next call overwrites them.
func (s *selector) leftBy(x *selection) (rests, pulls []float64) {
	n := len(s.pool)
	s.scratch = slices.Grow(s.scratch[:0], (len(x.terms)+2)*n)
	row := func(i int) []float64 { return s.scratch[i*n : (i+1)*n] }
	rests, pulls = row(len(x.terms)), row(len(x.terms)+1)
	for at, e := range s.pool {
		rests[at] = e.square
		pulls[at] = e.onTarget
	}
	// This divides the products by the factor, for the whole pool at once.
	for i, chosen := range x.terms {
		overlaps := row(i)
		copy(overlaps, s.products(chosen))
		for j, coefficient := range x.factor[i][:i] {
			floats.AddScaled(overlaps, -coefficient, row(j))
		}
		floats.Scale(1/x.factor[i][i], overlaps)
		floats.AddScaled(pulls, -x.projected[i], overlaps)
		for at, overlap := range overlaps {
			rests[at] -= overlap * overlap
		}
	}
	return rests, pulls
}

// tolerance keeps rounding errors from deciding between equal terms.
func (s *selector) tolerance() float64 { return s.price / 100 }

func (s *selector) better(x, than *selection) bool {
	return x != nil && x.objective < than.objective-s.tolerance()
}

// hasRoom counts a rule for the empty cells of each column of numbers that is used.
func (s *selector) hasRoom(terms []*candidate, next *candidate) bool {
	const mostPerNumber = 3
	rules := 0
	alike := 0
	var withEmpty []int
	for _, t := range append(terms[:len(terms):len(terms)], next) {
		c := &s.columns[t.columns[0]]
		if c.Categories == 0 && c.HasEmpty && !slices.Contains(withEmpty, t.columns[0]) {
			withEmpty = append(withEmpty, t.columns[0])
		}
		if t.Tests[0].Op == rule.Empty {
			continue
		}
		rules++
		if c.Categories == 0 && slices.Equal(t.columns, next.columns) {
			alike++
		}
	}
	return rules+len(withEmpty) <= s.maxRules && (s.apart == 0 || alike <= mostPerNumber)
}

// improve adds, drops and exchanges terms until none of that helps. Before each
// pass, propose may add to the pool.
func (s *selector) improve(ctx context.Context, x *selection, propose func(*selection)) *selection {
	const mostPasses = 12
	for pass := 0; pass < mostPasses && ctx.Err() == nil; pass++ {
		before := x
		propose(x)
		x = s.grow(ctx, x)
		for i := len(x.terms) - 1; i >= 0 && ctx.Err() == nil; i-- {
			if i < len(x.terms) {
				x = s.exchange(x, i)
			}
		}
		if x == before {
			x = s.rebuild(ctx, x)
		}
		if x == before {
			break
		}
	}
	return x
}

// grow adds terms while they pay their price.
func (s *selector) grow(ctx context.Context, x *selection) *selection {
	for ctx.Err() == nil {
		next := s.extend(x, nil)
		if !s.better(next, x) {
			break
		}
		x = next
		s.offerSets(x, x.terms[len(x.terms)-1].columns)
	}
	return x
}

// rebuild looks for two terms of one column that are better replaced together.
func (s *selector) rebuild(ctx context.Context, x *selection) *selection {
	for i, a := range x.terms {
		for _, b := range x.terms[:i] {
			if !slices.ContainsFunc(a.columns, func(c int) bool { return slices.Contains(b.columns, c) }) {
				continue
			}
			smaller := s.without(x, i)
			smaller = s.without(smaller, slices.Index(smaller.terms, b))
			if next := s.grow(ctx, smaller); s.better(next, x) {
				return next
			}
		}
	}
	return x
}

// exchange drops or replaces one term, if that is better.
func (s *selector) exchange(x *selection, i int) *selection {
	smaller := s.without(x, i)
	replaced := s.extend(smaller, x.terms[i])
	if s.better(smaller, x) {
		x = smaller
	}
	if s.better(replaced, x) {
		x = replaced
	}
	return x
}

// residual returns, by item, what the selection leaves of the target.
func (s *selector) residual(x *selection) []float64 {
	residual := slices.Clone(s.target)
	for i, e := range x.terms {
		floats.AddScaled(residual, -x.weights[i], e.image)
	}
	return residual
}
