package body

import "slices"

// Column is a value for each item: a scaled number, or the index of a category.
type Column struct {
	Values     []int32
	Categories int  // how many there are, or 0 for numbers
	Ignored    bool // no body may mention the column
	Zero       bool // the integer 0 stands for the number 0, and for no other
}

// Table is the items as a search sees them.
type Table struct {
	Items   int
	Columns []Column
	// Rich allows every Body. Otherwise a body is a value, a category, or one
	// of each, as in the paper.
	Rich bool
}

// Allows reports whether the bias has bodies of this form.
func (t *Table) Allows(b Body) bool {
	values, categories := 0, 0
	if column, ok := b.Times(); ok {
		if values++; t.Columns[column].Ignored {
			return false
		}
	}
	for _, test := range b.Tests() {
		switch c := t.Columns[test.Column]; {
		case c.Ignored:
			return false
		case test.Op == Present:
			values++
		case test.Op == Is && c.Categories > 0:
			categories++
		case !t.Rich:
			return false
		}
	}
	return b != Body{} && (t.Rich || values <= 1 && categories <= 1)
}

// Evaluate writes the body's cost under the weight 1, for each item.
func Evaluate[T int64 | float64](t *Table, b Body, out []T) {
	if column, ok := b.Times(); ok {
		for i, v := range t.Columns[column].Values {
			if v == Absent {
				v = 0
			}
			out[i] = T(v)
		}
	} else {
		for i := range out {
			out[i] = 1
		}
	}
	for _, test := range b.Tests() {
		for i, v := range t.Columns[test.Column].Values {
			if !test.Holds(v) {
				out[i] = 0
			}
		}
	}
}

// Tests returns the tests worth making of a column, with thresholds at no more
// than maxCuts places. Those of one Op come together, in rising order.
func (t *Table) Tests(column, maxCuts int) []Test {
	c := t.Columns[column]
	if c.Ignored {
		return nil
	}
	var tests []Test
	add := func(op Op, value int32) { tests = append(tests, Test{int32(column), op, value}) }
	gaps := slices.Contains(c.Values, Absent)
	if c.Categories > 0 {
		for k := range int32(c.Categories) {
			add(Is, k)
		}
		// Of two categories, each is the other's negation.
		if t.Rich && (c.Categories > 2 || gaps) {
			for k := range int32(c.Categories) {
				add(IsNot, k)
			}
		}
		return tests
	}
	if gaps {
		add(Present, 0)
	}
	if !t.Rich {
		return tests
	}
	sorted := slices.DeleteFunc(slices.Clone(c.Values), func(v int32) bool { return v == Absent })
	slices.Sort(sorted)
	// In a column of amounts, "none" and "some" take one literal instead of two.
	if c.Zero && len(sorted) > 2 && sorted[0] == 0 && sorted[1] == 0 && sorted[len(sorted)-1] > 0 {
		if add(Is, 0); sorted[len(sorted)-1] == 1 {
			add(Is, 1)
		} else if !gaps {
			add(IsNot, 0)
		}
	}
	cuts := cuts(sorted, maxCuts)
	for _, at := range cuts {
		add(AtLeast, roundest(sorted[at-1]+1, sorted[at]))
	}
	for _, at := range cuts {
		add(AtMost, roundest(sorted[at-1], sorted[at]-1))
	}
	return tests
}

// cuts returns positions in sorted where the value rises: all of them or, if
// those are too many, the one at the roundest number in each quantile.
func cuts(sorted []int32, most int) []int {
	var all []int
	for i := 1; i < len(sorted); i++ {
		if sorted[i] != sorted[i-1] {
			all = append(all, i)
		}
	}
	if len(all) <= most {
		return all
	}
	chosen := make([]int, most)
	for q := range chosen {
		first, last := all[q*len(all)/most], all[(q+1)*len(all)/most-1]
		chosen[q], _ = slices.BinarySearch(sorted, roundest(sorted[first-1]+1, sorted[last]))
	}
	return chosen
}

// roundest returns the number from low to high that is simplest to say, and of
// several such the middle one.
func roundest(low, high int32) int32 {
	for power := int64(1e9); ; power /= 10 {
		for _, step := range [2]int64{5 * power, power} {
			first, last := -floorDivide(-int64(low), step), floorDivide(int64(high), step)
			if first <= last {
				return int32(floorDivide(first+last, 2) * step)
			}
		}
	}
}

func floorDivide(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}
