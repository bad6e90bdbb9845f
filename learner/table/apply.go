package table

import (
	"context"
	"fmt"
	"math"
)

// Apply returns the ranking that the theory puts on items, which need only the
// columns that the rules mention.
func (t *Theory) Apply(ctx context.Context, items *Items) (*Ranking, error) {
	if t.general != nil {
		return t.ground(ctx, items)
	}
	features, notes, err := t.bind(items)
	if err != nil {
		return nil, err
	}
	r := newRanking(t, items.Len())
	r.Notes = notes
	for i, rule := range t.Rules {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		costs, overflow := rule.costs(features, items.Len())
		if overflow >= 0 {
			return nil, fmt.Errorf("rule %d gives %q a cost beyond clingo's 32-bit integers", i+1, items.ID(overflow))
		}
		r.ruleCosts = append(r.ruleCosts, costs)
		for item, cost := range costs {
			r.Costs(item)[r.ruleLevel[i]] += cost
		}
	}
	return r, nil
}

// featureSet holds features under the column names that rules use.
type featureSet map[string]*feature

// costs also returns the first row where the cost overflows, or -1.
func (r Rule) costs(features featureSet, items int) (costs []int64, overflow int) {
	costs = make([]int64, items)
	for i := range costs {
		costs[i] = int64(r.Weight)
	}
	for _, c := range r.Conditions {
		f := features[c.Column]
		test := c.compile(f.encoding)
		for i, v := range f.values {
			if !test.holds(v) {
				costs[i] = 0
			}
		}
	}
	if r.Times == "" {
		return costs, -1
	}
	for i, v := range features[r.Times].values {
		if v == absent {
			v = 0
		}
		product := costs[i] * int64(v)
		if !fitsClingo(product) {
			return nil, i
		}
		costs[i] = product / r.divisor()
	}
	return costs, -1
}

// valueTest is a condition on a feature's integers.
type valueTest struct {
	low, high int64
	negated   bool
}

func (t valueTest) holds(v int32) bool {
	return (v != absent && t.low <= int64(v) && int64(v) <= t.high) != t.negated
}

// operand is the integer that the condition compares a cell with.
func (c Condition) operand(e encoding) int64 {
	if c.categorical() {
		return int64(e.findCategory(c.Category))
	}
	return e.integer(c.Number)
}

func (c Condition) compile(e encoding) valueTest {
	n := c.operand(e)
	switch c.Op {
	case Present:
		return valueTest{low: math.MinInt64, high: math.MaxInt64}
	case AtLeast:
		return valueTest{low: n, high: math.MaxInt64}
	case AtMost:
		return valueTest{low: math.MinInt64, high: n}
	}
	return valueTest{low: n, high: n, negated: c.Op == IsNot || c.Op == NotEqual}
}
