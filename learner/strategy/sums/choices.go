package sums

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/loas/loas/learner"
)

// maxValues limits the values of a variable. A direction that has more gets several variables.
const maxValues = 1 << 12

// choices are the variables of a level.
type choices struct {
	variables []variable
	terms     *terms // nil until first needed
}

// A variable is the net weight of a direction on a level.
type variable struct {
	*priceList
	direction int
	gaps      []int64    // by row, at weight 1
	multiples []multiple // those that the price list draws on
}

// A priceList has each weight that some rules add up to, with the least length that takes.
type priceList struct {
	values []value // by rising weight
	zero   int     // the index of weight 0, whose price is 0
	size   int     // how many rules it draws on

	cheapest     []int // the indexes of the others with the least price
	highestPrice int64
}

type value struct {
	weight, price int64
	rules         *ruleList
}

// ruleList is a linked list of indexes into a variable's multiples.
type ruleList struct {
	multiple int
	rest     *ruleList
}

// newChoices returns the variables of a level, with the values whose price is below the limit.
func newChoices(p *learner.Problem, m *model, level int, limit int64, meter *learner.Meter) *choices {
	c := &choices{}
	known := map[string]*priceList{} // most directions have the same weights and lengths
	for i, d := range m.directions {
		barred := func(m multiple) bool { return !p.Candidates[m.candidate].Allows(level) }
		multiples := slices.DeleteFunc(slices.Clone(d.multiples), barred)
		for len(multiples) > 0 && !meter.Stopped() {
			var key []byte
			for _, m := range multiples {
				key = binary.AppendVarint(key, m.factor)
				key = binary.AppendVarint(key, p.Candidates[m.candidate].Length)
			}
			meter.Spend(int64(100 + 5*len(key)))
			list := known[string(key)]
			if list == nil {
				list = newPriceList(p, multiples, limit, meter)
				known[string(key)] = list
			}
			if len(list.values) > 1 {
				v := variable{priceList: list, direction: i, gaps: d.gaps, multiples: multiples[:list.size]}
				c.variables = append(c.variables, v)
			}
			multiples = multiples[list.size:]
		}
	}
	return c
}

// newPriceList solves the knapsack for every weight, over as many of the multiples as maxValues allows.
func newPriceList(p *learner.Problem, multiples []multiple, limit int64, meter *learner.Meter) *priceList {
	list := &priceList{values: []value{{}}}
	var spare []value
	for list.size < len(multiples) && len(list.values) <= maxValues/2 {
		m := multiples[list.size]
		length := p.Candidates[m.candidate].Length
		merged := spare[:0]
		without := list.values
		for _, v := range list.values {
			with := value{weight: v.weight + m.factor, price: v.price + length}
			for len(without) > 0 && without[0].weight < with.weight {
				merged = append(merged, without[0])
				without = without[1:]
			}
			taken := len(without) > 0 && without[0].weight == with.weight
			if with.price >= limit || taken && without[0].price <= with.price {
				continue
			}
			if taken {
				without = without[1:]
			}
			with.rules = &ruleList{multiple: list.size, rest: v.rules}
			merged = append(merged, with)
		}
		spare = list.values
		list.values = append(merged, without...)
		list.size++
		meter.Spend(int64(15 * len(list.values)))
	}
	list.zero = list.atLeast(0)
	least := min(list.leastPrice(span{0, list.zero - 1}), list.leastPrice(span{list.zero + 1, len(list.values) - 1}))
	for i, v := range list.values {
		list.highestPrice = max(list.highestPrice, v.price)
		if v.price == least && i != list.zero {
			list.cheapest = append(list.cheapest, i)
		}
	}
	return list
}

// A span is a range of indexes into a price list, with both ends.
type span struct{ low, high int }

func (s span) has(i int) bool { return s.low <= i && i <= s.high }

func (l *priceList) leastPrice(s span) int64 {
	least := learner.Infinite
	for i := s.low; i <= s.high; i++ {
		least = min(least, l.values[i].price)
	}
	return least
}

// nearest returns the index in a span whose weight is nearest to a real one.
func (l *priceList) nearest(weight float64, s span) int {
	i := s.low
	for i < s.high && 2*weight > float64(l.values[i].weight)+float64(l.values[i+1].weight) {
		i++
	}
	return i
}

// atLeast returns the index of the first value with this weight or more.
func (l *priceList) atLeast(weight int64) int {
	i, _ := slices.BinarySearchFunc(l.values, weight, func(v value, w int64) int { return cmp.Compare(v.weight, w) })
	return i
}

// A setting gives a variable of a level the value with some index. The others have weight 0.
type setting struct{ level, variable, value int }

// hypothesis returns the rules that some settings stand for.
func (m *model) hypothesis(settings []setting) learner.Hypothesis {
	var h learner.Hypothesis
	for _, s := range settings {
		v := &m.levels[s.level].variables[s.variable]
		for r := v.values[s.value].rules; r != nil; r = r.rest {
			h = append(h, learner.Rule{Candidate: v.multiples[r.multiple].candidate, Level: s.level})
		}
	}
	return h
}
