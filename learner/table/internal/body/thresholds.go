package body

import (
	"slices"

	"github.com/loas/loas/learner/table/rule"
)

// Tests returns the tests worth making of a column, with thresholds at no more
// than maxCuts places. Those of one Op come together, in rising order.
func (t *Table) Tests(column, maxCuts int) []Test {
	c := t.Columns[column]
	if c.Ignored {
		return nil
	}
	var tests []Test
	add := func(op rule.Op, value int32) {
		tests = append(tests, Test{Column: int32(column), Op: op, Value: value})
	}
	hasEmpty := slices.Contains(c.Values, Absent)
	if c.Categories > 0 {
		for k := range int32(c.Categories) {
			add(rule.Is, k)
		}
		// Of two categories, each is the other's negation.
		if t.Rich && (c.Categories > 2 || hasEmpty) {
			for k := range int32(c.Categories) {
				add(rule.IsNot, k)
			}
		}
		return tests
	}
	if hasEmpty {
		add(rule.Present, 0)
	}
	if !t.Rich {
		return tests
	}
	sorted := c.Sorted()
	// In a column of amounts, "none" and "some" take one literal instead of two.
	if c.Zero && len(sorted) > 2 && sorted[0] == 0 && sorted[1] == 0 && sorted[len(sorted)-1] > 0 {
		add(rule.Is, 0)
		if sorted[len(sorted)-1] == 1 {
			add(rule.Is, 1)
		} else if !hasEmpty {
			add(rule.IsNot, 0)
		}
	}
	cuts := cuts(sorted, maxCuts)
	for _, at := range cuts {
		tests = append(tests, AtLeast(column, sorted, at))
	}
	for _, at := range cuts {
		tests = append(tests, AtMost(column, sorted, at))
	}
	return tests
}

// AtLeast returns the roundest threshold that the values from sorted[at] up pass, and no others.
func AtLeast(column int, sorted []int32, at int) Test {
	return Test{Column: int32(column), Op: rule.AtLeast, Value: Roundest(sorted[at-1]+1, sorted[at])}
}

// AtMost returns the roundest threshold that the values before sorted[at] pass, and no others.
func AtMost(column int, sorted []int32, at int) Test {
	return Test{Column: int32(column), Op: rule.AtMost, Value: Roundest(sorted[at-1], sorted[at]-1)}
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
		chosen[q], _ = slices.BinarySearch(sorted, Roundest(sorted[first-1]+1, sorted[last]))
	}
	return chosen
}

// Roundest returns the number from low to high that is simplest to say, and of
// several such the middle one.
func Roundest(low, high int32) int32 {
	for power := int64(1e9); ; power /= 10 {
		for _, step := range [2]int64{5 * power, power} {
			first := -floorDivide(-int64(low), step) // rounded up
			last := floorDivide(int64(high), step)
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
