package table

import (
	"math"
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/naming"
)

// encoding says how one column is written as facts. A theory keeps the
// encodings that it was learned with, so that new items get the same.
type encoding struct {
	Name       string     `json:"name"`
	Atom       string     `json:"atom"`
	Categories []category `json:"categories,omitempty"`
	scale
}

type category struct {
	Name string `json:"name"`
	Term string `json:"term"`
}

// feature is a column as integers: scaled numbers, or indexes of categories.
type feature struct {
	encoding
	categorical bool
	values      []int32
}

const absent = body.Absent

// identifies reports whether the column only names its items, so that a rule
// about it could say nothing of any other item.
func (f *feature) identifies() bool {
	const fewCategories = 10
	if len(f.Categories) <= fewCategories {
		return false
	}
	filled := 0
	for _, v := range f.values {
		if v != absent {
			filled++
		}
	}
	return filled == len(f.Categories)
}

func encodeColumns(columns []Column) []feature {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	features := make([]feature, len(columns))
	for i, atom := range atomsOf(names) {
		f := &features[i]
		f.Name, f.Atom = names[i], atom
		if c := columns[i]; c.Categorical() {
			f.setCategories(c.Categories)
		} else {
			f.scale = newScale(c.Numbers)
			f.setNumbers(c.Numbers)
		}
	}
	return features
}

func atomsOf(columns []string) []string {
	return naming.Constants(columns, "column", naming.IsIdentifier)
}

func atomOf(column string) string { return atomsOf([]string{column})[0] }

// setNumbers returns the row of the first number that is outside clingo's
// range under the feature's scale, or -1.
func (f *feature) setNumbers(numbers []float64) (outside int) {
	f.values = make([]int32, len(numbers))
	for i, x := range numbers {
		if math.IsNaN(x) {
			f.values[i] = absent
			continue
		}
		n := f.integer(x)
		if !fitsClingo(n) {
			return i
		}
		f.values[i] = int32(n)
	}
	return -1
}

func fitsClingo(n int64) bool { return -math.MaxInt32 <= n && n <= math.MaxInt32 }

// setCategories sorts the categories, so that the order of the rows changes
// neither their names nor the theory.
func (f *feature) setCategories(cells []string) {
	index := map[string]int32{"": absent}
	var names []string
	for _, cell := range cells {
		if _, seen := index[cell]; !seen {
			index[cell] = 0
			names = append(names, cell)
		}
	}
	slices.Sort(names)
	f.categorical, f.Categories = true, make([]category, len(names))
	for i, term := range naming.Constants(names, "c", naming.IsConstant) {
		f.Categories[i] = category{names[i], term}
		index[names[i]] = int32(i)
	}
	f.values = make([]int32, len(cells))
	for i, cell := range cells {
		f.values[i] = index[cell]
	}
}
