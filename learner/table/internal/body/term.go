package body

import (
	"cmp"
	"math"
	"slices"

	"github.com/loas/loas/learner/table/rule"
)

// NoLow and NoHigh are the ends of a ramp that goes on for ever.
const (
	NoLow  = math.MinInt32
	NoHigh = math.MaxInt32
)

// Term is what a weight multiplies. It is 0 for an item that fails a test. For
// others it is 1 or, if it is scaled, the value in the column Times on its ramp.
// Equal terms compare equal.
type Term struct {
	Tests     [MaxLength]Test // sorted, then zero
	Times     int             // or NoColumn
	Low, High int32
}

// Ramp returns the term that follows a column from low to high, and is flat outside them.
func Ramp(column int, low, high int32) Term { return Term{Times: column, Low: low, High: high} }

// Passing returns the term that is 1 for the items that pass a test.
func Passing(test Test) Term { return Ramp(NoColumn, NoLow, NoHigh).With(test) }

// Term returns the body as a term.
func (b Body) Term() Term {
	times, _ := b.Times()
	return Term{Tests: b.tests, Times: times, Low: NoLow, High: NoHigh}
}

// Scaled reports whether a column's value scales the weight.
func (t Term) Scaled() bool { return t.Times != NoColumn }

// Conditions returns the tests, by column.
func (t Term) Conditions() []Test {
	if n := slices.Index(t.Tests[:], Test{}); n >= 0 {
		return t.Tests[:n]
	}
	return t.Tests[:]
}

// With adds a test, for which there must be room.
func (t Term) With(test Test) Term {
	n := len(t.Conditions())
	t.Tests[n] = test
	slices.SortStableFunc(t.Tests[:n+1], func(a, b Test) int { return cmp.Compare(a.Column, b.Column) })
	return t
}

// Without drops the test at index i of Conditions.
func (t Term) Without(i int) Term {
	copy(t.Tests[i:], t.Tests[i+1:])
	t.Tests[MaxLength-1] = Test{}
	return t
}

// Alone drops all the tests.
func (t Term) Alone() Term { return Ramp(t.Times, t.Low, t.High) }

// Knots counts the ends that the ramp has.
func (t Term) Knots() int {
	n := 0
	if t.Low != NoLow {
		n++
	}
	if t.High != NoHigh {
		n++
	}
	return n
}

// Length counts literals as ASP writes them.
func (t Term) Length() int {
	n := 0
	var bound []int32
	if t.Scaled() {
		n++
		bound = append(bound, int32(t.Times))
	}
	if t.Knots() == 1 {
		n++
	}
	for _, test := range t.Conditions() {
		n += test.Op.Literals(slices.Contains(bound, test.Column))
		if test.Op.BindsValue() {
			bound = append(bound, test.Column)
		}
	}
	return n
}

// Columns returns those that the term mentions, in rising order.
func (t Term) Columns() []int {
	var columns []int
	if t.Scaled() {
		columns = append(columns, t.Times)
	}
	for _, test := range t.Conditions() {
		columns = append(columns, int(test.Column))
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// onRamp counts from the low end or, without one, from the high end or from 0.
func (t *Term) onRamp(v int32) int64 {
	clamped := int64(min(max(v, t.Low), t.High))
	switch {
	case v == Absent:
		return 0
	case t.Low != NoLow:
		return clamped - int64(t.Low)
	case t.High != NoHigh:
		return clamped - int64(t.High)
	}
	return clamped
}

// At returns the value of a term of one column, for a cell with the value v.
func (t Term) At(v int32) int64 {
	switch {
	case slices.ContainsFunc(t.Conditions(), func(test Test) bool { return !test.Holds(v) }):
		return 0
	case t.Scaled():
		return t.onRamp(v)
	}
	return 1
}

// Reach returns the largest number that ASP multiplies the term's weight by.
func (t *Table) Reach(term Term) float64 {
	if !term.Scaled() {
		return 1
	}
	c := t.Columns[term.Times]
	reach := max(-term.onRamp(c.Least), term.onRamp(c.Greatest), 1)
	return float64(reach * int64(max(term.Knots(), 1))) // a clamp is written as half of twice its value
}

// RewardSign returns the sign that a reward for the term must have if the
// monotone columns are to keep their directions, or 0 if either will do. It fails
// if neither will.
func (t *Table) RewardSign(term Term) (sign int, ok bool) {
	if term.Scaled() {
		sign = t.Columns[term.Times].Direction
	}
	for _, test := range term.Conditions() {
		c := t.Columns[test.Column]
		if c.Direction == 0 || test.Op == rule.Empty || test.Op == rule.Present {
			continue
		}
		wanted := c.Direction
		switch {
		case term.Scaled():
			return 0, false
		case test.Op == rule.AtLeast, test.Op == rule.Is && test.Value == c.Greatest:
		case test.Op == rule.AtMost, test.Op == rule.Is && test.Value == c.Least:
			wanted = -wanted
		default:
			return 0, false
		}
		if sign == -wanted {
			return 0, false
		}
		sign = wanted
	}
	return sign, true
}

// Rule costs Weight × the term's value / Divisor on a level.
type Rule struct {
	Term
	Weight  int64
	Divisor int64 // at least 1
	Level   int
}

// Theory is rules in reading order.
type Theory struct {
	Rules []Rule
	// A point is a cost of minus 10^Decimals.
	Decimals int
}

// Length counts the literals of all the rules.
func (t Theory) Length() int {
	n := 0
	for _, r := range t.Rules {
		n += r.Length()
	}
	return n
}

// GroupByColumns moves each rule up to the first with the same columns.
func GroupByColumns(rules []Rule) []Rule {
	first := func(r Rule) int {
		return slices.IndexFunc(rules, func(other Rule) bool { return slices.Equal(r.Columns(), other.Columns()) })
	}
	return slices.SortedStableFunc(slices.Values(rules), func(a, b Rule) int { return cmp.Compare(first(a), first(b)) })
}
