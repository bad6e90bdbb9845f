package sums

import (
	"maps"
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
	// Wide ranges of weights give millions of terms but few prices, so they are sorted by counting.
	next := map[int64]int{} // by price: first the count of terms, then where the next one goes
	for _, variable := range variables {
		for i, value := range variable.values {
			if i != variable.zero {
				next[value.price]++
			}
		}
	}
	end := 0
	for _, price := range slices.Sorted(maps.Keys(next)) {
		start := end
		end += next[price]
		next[price] = start
		t.classes = append(t.classes, priceClass{price: price, end: end})
	}
	t.all = make([]term, end)
	for v, variable := range variables {
		for i, value := range variable.values {
			if i != variable.zero {
				t.all[next[value.price]] = term{variable: v, value: i, weight: value.weight, price: value.price}
				next[value.price]++
			}
		}
	}
	for i, term := range t.all {
		t.ofVariable[term.variable] = append(t.ofVariable[term.variable], int32(i))
	}
	meter.Spend(int64(60 * len(t.all)))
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
