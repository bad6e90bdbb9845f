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
	ofVariable [][]int32
	lowering   []bitset.Set // by row, those that lower its gap
	moving     []bitset.Set // by row, those that change it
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
	}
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
	n, _ := slices.BinarySearchFunc(t.all, price+1, func(t term, p int64) int { return cmp.Compare(t.price, p) })
	return n
}

func (st *stage) termList() *terms {
	if st.terms == nil {
		st.terms = newTerms(st.variables, len(st.rows), st.meter)
	}
	return st.terms
}
