package sums

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/loas/loas/solver/sat"
)

// A weight is a variable as literals of a formula.
type weight struct {
	signs
	variable int        // its index on the level
	has      []sat.Lit  // by value; none holds for 0
	amount   []sat.Term // they add up to the weight
	price    []sat.Term // one step for each price that it reaches
	free     bool       // some weight other than 0 has no price
}

// noWeight is that of a direction with no variable on a level.
var noWeight = weight{signs: noSign}

// signs say whether a number is below 0, or above.
type signs struct{ negative, positive sat.Lit }

var (
	noSign         = signs{sat.False, sat.False}
	alwaysPositive = signs{sat.False, sat.True}
)

func (s signs) times(factor int64) signs {
	switch {
	case factor < 0:
		return signs{s.positive, s.negative}
	case factor > 0:
		return s
	}
	return noSign
}

func newWeight(f *sat.Formula, variable int, list *priceList) weight {
	w := weight{variable: variable, has: f.NewLits(len(list.values) - 1)}
	f.AtMostOne(w.has)
	w.has = slices.Insert(w.has, list.zero, sat.False)
	w.signs = signs{f.Or(w.has[:list.zero]...), f.Or(w.has[list.zero:]...)}
	w.addAmount(f, list, -1)
	w.addAmount(f, list, 1)
	w.addPrice(f, list)
	return w
}

// addAmount writes the weights of one sign as 1 plus a binary number, so that the sign alone moves a sum.
func (w *weight) addAmount(f *sat.Formula, list *priceList, sign int64) {
	var byBit [64][]sat.Lit
	for i, v := range list.values {
		for rest := uint64(max(sign*v.weight-1, 0)); rest != 0; rest &= rest - 1 {
			bit := bits.TrailingZeros64(rest)
			byBit[bit] = append(byBit[bit], w.has[i])
		}
	}
	w.amount = append(w.amount, sat.Term{Weight: sign, Lit: w.times(sign).positive})
	for bit, lits := range byBit {
		if lits != nil {
			w.amount = append(w.amount, sat.Term{Weight: sign << bit, Lit: f.Or(lits...)})
		}
	}
}

func (w *weight) addPrice(f *sat.Formula, list *priceList) {
	byPrice := map[int64][]sat.Lit{}
	for i, v := range list.values {
		byPrice[v.price] = append(byPrice[v.price], w.has[i])
	}
	w.free = len(byPrice[0]) > 1
	prices := slices.Sorted(maps.Keys(byPrice)) // the first is 0
	reached := sat.False
	for i := len(prices) - 1; i > 0; i-- {
		reached = f.Or(append(byPrice[prices[i]], reached)...)
		w.price = append(w.price, sat.Term{Weight: prices[i] - prices[i-1], Lit: reached})
	}
}

// leadingSigns returns, for each level, the signs of the first weight other than 0 down to that level.
func leadingSigns(f *sat.Formula, weights []weight) (leading []signs) {
	first := noSign
	for _, w := range weights {
		first = signs{
			f.Or(first.negative, f.And(first.positive.Not(), w.negative)),
			f.Or(first.positive, f.And(first.negative.Not(), w.positive)),
		}
		f.Add(first.negative.Not(), first.positive.Not()) // it follows, but not by propagation
		leading = append(leading, first)
	}
	return leading
}
