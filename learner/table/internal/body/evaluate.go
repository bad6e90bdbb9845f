package body

import (
	"iter"
	"slices"

	"github.com/loas/loas/internal/preference"
)

// NoColumn stands for the lack of a column that scales the weight.
const NoColumn = -1

// Evaluate writes the term's value for each item.
func Evaluate[T int64 | float64](t *Table, term Term, out []T) {
	EvaluateTests(t, term, term.Conditions(), out)
}

// EvaluateTests is Evaluate with any number of tests in place of the term's own.
func EvaluateTests[T int64 | float64](t *Table, term Term, tests []Test, out []T) {
	if term.Scaled() {
		for i, v := range t.Columns[term.Times].Values {
			out[i] = T(term.onRamp(v))
		}
	} else {
		for i := range out {
			out[i] = 1
		}
	}
	for _, test := range tests {
		for i, v := range t.Columns[test.Column].Values {
			if !test.Holds(v) {
				out[i] = 0
			}
		}
	}
}

// AddCosts adds weight × value / divisor to each item's cost. Division rounds
// towards zero, as in clingo, so adding again with the weight negated undoes it.
func AddCosts(costs []int64, weight, divisor int64, values []int64) {
	if divisor == 1 {
		for i, v := range values {
			costs[i] += weight * v
		}
		return
	}
	for i, v := range values {
		costs[i] += weight * v / divisor
	}
}

// Costs holds each item's cost on each level of a theory, highest level first.
type Costs struct {
	levels int
	values []int64 // by item, then by level
}

// NewCosts returns costs that are all 0.
func NewCosts(items, levels int) Costs {
	return Costs{levels: levels, values: make([]int64, items*levels)}
}

// Of returns one item's costs.
func (c Costs) Of(item int) []int64 { return c.values[item*c.levels:][:c.levels] }

// Add adds a cost for each item on the level with this index.
func (c Costs) Add(level int, byItem []int64) {
	for item, cost := range byItem {
		c.Of(item)[level] += cost
	}
}

// Compare prefers the item that costs less on the highest level where they differ.
func (c Costs) Compare(first, second int) preference.Label {
	return preference.Label(slices.Compare(c.Of(second), c.Of(first)))
}

// Costs returns what the items cost under rules, which are in reading order.
func (t *Table) Costs(rules []Rule) Costs {
	var levels []int
	for _, r := range rules {
		levels = append(levels, r.Level)
	}
	levels = slices.Compact(levels)
	costs := NewCosts(t.Items, len(levels))
	values := make([]int64, t.Items)
	byItem := make([]int64, t.Items)
	for _, r := range rules {
		Evaluate(t, r.Term, values)
		clear(byItem)
		AddCosts(byItem, r.Weight, r.Divisor, values)
		costs.Add(slices.Index(levels, r.Level), byItem)
	}
	return costs
}

// Penalty sums the penalties of the pairs to which the rules give another label.
func (t *Table) Penalty(rules []Rule, pairs []Pair) int64 {
	var sum int64
	for p := range t.Missed(rules, pairs) {
		sum += int64(p.Penalty)
	}
	return sum
}

// Missed yields the pairs to which the rules give another label.
func (t *Table) Missed(rules []Rule, pairs []Pair) iter.Seq[Pair] {
	costs := t.Costs(rules)
	return func(yield func(Pair) bool) {
		for _, p := range pairs {
			if costs.Compare(int(p.First), int(p.Second)) != p.Label && !yield(p) {
				return
			}
		}
	}
}
