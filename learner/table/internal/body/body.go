// Package body is a table and its rules as integers: tests of columns, the bodies
// made of them, and the one evaluator that the searches and saved theories share.
package body

import (
	"cmp"
	"math"
	"slices"

	"github.com/loas/loas/learner/table/rule"
)

// Absent is the value of an empty cell.
const Absent = math.MinInt32

// MaxLength is the most literals in a body.
const MaxLength = 3

// Test is a condition on one column.
type Test struct {
	Column int32
	Op     rule.Op
	Value  int32
	set    string // for OneOf, a byte for each category up to its last; a string, so that tests compare
}

// OneOf returns the test for some categories.
func OneOf(column int, categories []int32) Test {
	if len(categories) == 1 {
		return Test{Column: int32(column), Op: rule.Is, Value: categories[0]}
	}
	var set []byte
	for _, k := range categories {
		set = append(set, make([]byte, max(0, int(k)+1-len(set)))...)
		set[k] = 1
	}
	return Test{Column: int32(column), Op: rule.OneOf, set: string(set)}
}

// Members returns the categories that pass an Is or a OneOf.
func (t Test) Members() []int32 {
	if t.Op == rule.Is {
		return []int32{t.Value}
	}
	var members []int32
	for k := range int32(len(t.set)) {
		if t.Holds(k) {
			members = append(members, k)
		}
	}
	return members
}

// Always and Never are tests that every cell passes and fails, since Absent is the least integer.
var (
	Always = Test{Op: rule.AtLeast, Value: Absent}
	Never  = Test{Op: rule.AtMost, Value: Absent}
)

// Holds reports whether a cell with the value v passes.
func (t Test) Holds(v int32) bool {
	switch t.Op {
	case rule.Is:
		return v == t.Value
	case rule.IsNot:
		return v != t.Value
	case rule.AtLeast:
		return v >= t.Value
	case rule.AtMost:
		return v <= t.Value && v != Absent
	case rule.OneOf:
		return 0 <= v && int(v) < len(t.set) && t.set[v] == 1
	case rule.Empty:
		return v == Absent
	}
	return v != Absent
}

// Body is a conjunction of tests, perhaps with a column whose value scales the
// weight. Equal bodies compare equal, and the zero Body holds for every item.
type Body struct {
	tests [MaxLength]Test // sorted, then zero
	times int32           // column + 1
}

// Value returns the body whose weight is scaled by a column.
func Value(column int) Body { return Body{times: int32(column) + 1} }

// Of returns the body that makes one test.
func Of(t Test) Body { return Body{tests: [MaxLength]Test{t}} }

// Times returns the column that scales the weight, or else NoColumn.
func (b Body) Times() (column int, ok bool) { return int(b.times) - 1, b.times > 0 }

// Tests returns the tests, by column.
func (b *Body) Tests() []Test {
	n := 0
	for n < MaxLength && b.tests[n].Op != 0 {
		n++
	}
	return b.tests[:n]
}

// binds reports whether the body already has a variable for the column.
func (b Body) binds(column int32) bool {
	if b.times == column+1 {
		return true
	}
	return slices.ContainsFunc(b.Tests(), func(t Test) bool { return t.Column == column && t.Op.BindsValue() })
}

// Length counts literals as ASP writes them.
func (b Body) Length() int { return b.Term().Length() }

// Growth returns the number of literals that t would add.
func (b Body) Growth(t Test) int { return t.Op.Literals(t.Op.BindsValue() && b.binds(t.Column)) }

// With adds a test. It fails if the body would be too long, or if the test
// repeats or contradicts what the body says of its column.
func (b Body) With(t Test) (_ Body, ok bool) {
	tests := b.Tests()
	if len(tests) == MaxLength || b.Length()+b.Growth(t) > MaxLength {
		return b, false
	}
	if b.times == t.Column+1 && !t.Op.IsThreshold() {
		return b, false
	}
	for _, old := range tests {
		if old.Column == t.Column && !compatible(old, t) && !compatible(t, old) {
			return b, false
		}
	}
	tests = append(tests, t)
	slices.SortFunc(tests, func(x, y Test) int {
		return cmp.Or(cmp.Compare(x.Column, y.Column), cmp.Compare(x.Op, y.Op), cmp.Compare(x.Value, y.Value))
	})
	return b, true
}

// compatible reports whether two tests of one column are a range, or two exclusions.
func compatible(a, b Test) bool {
	if a.Op == rule.AtLeast && b.Op == rule.AtMost {
		return a.Value <= b.Value
	}
	return a.Op == rule.IsNot && b.Op == rule.IsNot && a.Value != b.Value
}

// And joins two bodies, on the terms of With.
func (b Body) And(other Body) (_ Body, ok bool) {
	if b.times > 0 && other.times > 0 {
		return b, false
	}
	joined := Body{times: b.times + other.times}
	for _, tests := range [2][]Test{b.Tests(), other.Tests()} {
		for _, t := range tests {
			joined, ok = joined.With(t)
			if !ok {
				return b, false
			}
		}
	}
	return joined, true
}
