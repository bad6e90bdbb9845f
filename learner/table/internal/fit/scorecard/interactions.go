package scorecard

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/loas/loas/learner/table/internal/body"
)

// factor is one side of an interaction.
type factor struct {
	term             body.Term
	column           int
	centred, squares []float64
	products         []product
}

// factors returns the tests and slopes of the columns. Numbers with empty cells
// have none, since one rule could not make up for those cells.
func (s *space) factors(columns []int) []factor {
	const mostCategories = 8
	var factors []factor
	add := func(column int, t body.Term) {
		f := factor{term: t, column: column, centred: s.values(t)}
		floats.AddConst(-stat.Mean(f.centred, nil), f.centred)
		f.squares = floats.MulTo(make([]float64, len(f.centred)), f.centred, f.centred)
		factors = append(factors, f)
	}
	for _, column := range columns {
		var tests []body.Test
		switch c := &s.columns[column]; {
		case c.Categories == 2 && !c.HasEmpty:
			tests = s.categoryTests(column, 1)
		case c.Categories > 0:
			tests = s.categoryTests(column, mostCategories)
		case !c.HasEmpty:
			tests = s.steps(column)
			if len(tests) > 4 {
				tests = []body.Test{tests[1], tests[len(tests)/2], tests[len(tests)-2]}
			}
			if slope := s.slope(column); slope.Scaled() {
				add(column, slope)
			}
		}
		for _, test := range tests {
			add(column, body.Passing(test))
		}
	}
	return factors
}

// product is a test with another factor.
type product struct {
	term  body.Term
	other *factor
	size  float64 // the square of its centred values, times its cost
}

// withProducts gives each test its products. Their sizes only steer which are offered, so one set of degrees serves.
func (s *space) withProducts(factors []factor, degrees []float64) []factor {
	spread := make([]float64, len(degrees))
	for i := range factors {
		a := &factors[i]
		if a.term.Scaled() {
			continue
		}
		floats.MulTo(spread, a.squares, degrees)
		for j, b := range factors {
			if a.column == b.column || !b.term.Scaled() && (j < i || !s.table.Rich) {
				continue
			}
			if size := floats.Dot(spread, b.squares); size > 0 {
				term := b.term.With(a.term.Tests[0])
				a.products = append(a.products, product{term: term, other: &factors[j], size: size * s.cost(term)})
			}
		}
	}
	return factors
}

// offerInteractions offers the products of two factors that best follow the residual.
func (s *selector) offerInteractions(x *selection, factors []factor) {
	const mostProducts = 10
	residual := s.residual(x)
	degrees := s.graph.degrees(s.table.Items)
	pull := make([]float64, len(residual))
	spread := make([]float64, len(residual))
	var found []ranked
	for _, a := range factors {
		floats.MulTo(pull, a.centred, residual)
		for _, p := range a.products {
			along := floats.Dot(pull, p.other.centred)
			found = append(found, ranked{term: p.term, gain: along * along / p.size})
		}
	}
	var terms []body.Term
	for _, t := range strongest(found, mostProducts) {
		terms = append(terms, s.withOpposites(t)...)
	}
	// A chosen ramp, step or set may be right for only some of the items.
	found = found[:0]
	for _, e := range x.terms {
		if e.Length() >= body.MaxLength || s.columns[e.columns[0]].HasEmpty || !s.table.Rich {
			continue
		}
		floats.MulTo(pull, e.values, residual)
		floats.MulTo(spread, e.values, degrees)
		floats.Mul(spread, e.values)
		for _, a := range factors {
			if a.term.Scaled() || slices.Contains(e.columns, a.column) {
				continue
			}
			if size := floats.Dot(spread, a.squares); size > 0 {
				along := floats.Dot(pull, a.centred)
				found = append(found, ranked{term: e.With(a.term.Tests[0]), gain: along * along / size})
			}
		}
	}
	for _, t := range strongest(found, mostProducts/2) {
		terms = append(terms, s.withOpposites(t)...)
	}
	s.offerTerms(terms)
}
