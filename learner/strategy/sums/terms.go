package sums

import (
	"cmp"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
)

// A term is a variable with a value other than 0.
type term struct {
	variable, value int
	weight, price   int64
}

// terms are all those of a level, cheapest first.
type terms struct {
	all        []term
	classes    []priceClass
	ofVariable [][]int32
	lowering   []bitset.Set // by row, those that lower its gap
	moving     []bitset.Set // by row, those that change it
}

// A priceClass is the terms of one price, which end before some index.
type priceClass struct {
	price int64
	end   int
}

func newTerms(variables []variable, rows int, meter *learner.Meter) *terms {
	t := &terms{ofVariable: make([][]int32, len(variables))}
	for v, variable := range variables {
		for i, value := range variable.values {
			if i != variable.zero {
				t.all = append(t.all, term{variable: v, value: i, weight: value.weight, price: value.price})
			}
		}
	}
	slices.SortStableFunc(t.all, func(a, b term) int { return cmp.Compare(a.price, b.price) })
	for i, term := range t.all {
		t.ofVariable[term.variable] = append(t.ofVariable[term.variable], int32(i))
		if i+1 == len(t.all) || t.all[i+1].price > term.price {
			t.classes = append(t.classes, priceClass{price: term.price, end: i + 1})
		}
	}
	meter.Spend(int64(100 * len(t.all)))
	t.lowering = make([]bitset.Set, rows)
	t.moving = make([]bitset.Set, rows)
	return t
}

// prepare fills in the sets of a row when they are first needed.
func (t *terms) prepare(row int32, variables []variable, meter *learner.Meter) {
	t.lowering[row] = bitset.New(len(t.all))
	t.moving[row] = bitset.New(len(t.all))
	for i, term := range t.all {
		change := term.weight * variables[term.variable].gaps[row]
		if change < 0 {
			t.lowering[row].Add(i)
		}
		if change != 0 {
			t.moving[row].Add(i)
		}
	}
	meter.Spend(int64(4 * len(t.all)))
}

// within returns how many terms have at most this price.
func (t *terms) within(price int64) int {
	n := 0
	for _, class := range t.classes {
		if class.price > price {
			break
		}
		n = class.end
	}
	return n
}

func (st *stage) termList() *terms {
	if st.terms == nil {
		st.terms = newTerms(st.variables, len(st.rows), st.meter)
	}
	return st.terms
}
