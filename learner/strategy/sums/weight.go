package sums

import (
	"maps"
	"math/bits"
	"slices"
	"sort"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/solver/sat"
)

// A weight is a variable as literals of a formula.
type weight struct {
	signs
	variable int        // its index on the level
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
	w := weight{variable: variable, signs: noSign}
	lower, higher := list.values[:list.zero], list.values[list.zero+1:]
	if len(lower) > 0 {
		w.negative = f.NewLit()
	}
	if len(higher) > 0 {
		w.positive = f.NewLit()
	}
	f.Add(w.negative.Not(), w.positive.Not())
	pays := w.addPrices(f, slices.Concat(lower, higher))
	w.addSizes(f, -1, lower, pays)
	w.addSizes(f, 1, higher, pays)
	return w
}

// addPrices returns, for each price of the values other than 0, a literal that charges at least that.
func (w *weight) addPrices(f *sat.Formula, values []value) (pays map[int64]sat.Lit) {
	pays = map[int64]sat.Lit{}
	for _, v := range values {
		pays[v.price] = sat.False
	}
	_, w.free = pays[0]
	reached := f.Or(w.negative, w.positive)
	var below int64
	for i, price := range slices.Sorted(maps.Keys(pays)) {
		if i > 0 {
			next := f.NewLit()
			f.Add(next.Not(), reached)
			reached = next
		}
		pays[price] = reached
		if price > 0 {
			w.price = append(w.price, sat.Term{Weight: price - below, Lit: reached})
		}
		below = price
	}
	pays[learner.Infinite] = sat.False
	return pays
}

// addSizes writes the values of one sign as 1 plus a binary number, so that the sign alone moves a sum.
// Each run of leading digits pays the least price of the values that begin with it, and is ruled out
// if there are none. Prices rise in a few steps, so that takes far fewer clauses than there are values.
func (w *weight) addSizes(f *sat.Formula, sign int64, values []value, pays map[int64]sat.Lit) {
	if len(values) == 0 {
		return
	}
	if sign < 0 {
		values = slices.Clone(values)
		slices.Reverse(values)
	}
	number := func(v value) uint64 { return uint64(sign*v.weight - 1) }
	signed := w.times(sign).positive
	w.amount = append(w.amount, sat.Term{Weight: sign, Lit: signed})
	digits := f.NewLits(bits.Len64(number(values[len(values)-1])))
	for i, digit := range digits {
		f.Add(digit.Not(), signed)
		w.amount = append(w.amount, sat.Term{Weight: sign << i, Lit: digit})
	}
	var charge func(values []value, place int, unless []sat.Lit, charged int64)
	charge = func(values []value, place int, unless []sat.Lit, charged int64) {
		least := learner.Infinite
		for _, v := range values {
			least = min(least, v.price)
		}
		if least > charged {
			f.Add(append(unless, pays[least])...)
		}
		if place < 0 || len(values) == 0 {
			return
		}
		zeros := sort.Search(len(values), func(i int) bool { return number(values[i])>>place&1 == 1 })
		charge(values[:zeros], place-1, append(unless, digits[place]), least)
		charge(values[zeros:], place-1, append(unless, digits[place].Not()), least)
	}
	charge(values, len(digits)-1, []sat.Lit{signed.Not()}, 0)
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
