package body

import (
	"slices"

	"github.com/loas/loas/internal/preference"
	"github.com/loas/loas/learner/table/internal/lists"
)

// Column is a value for each item: a scaled number, or the index of a category.
type Column struct {
	Values     []int32
	Categories int  // how many there are, or 0 for numbers
	Ignored    bool // no body may mention the column
	Zero       bool // the integer 0 stands for the number 0, and for no other
	Direction  int  // 1 if more must never be worse, -1 if it must never be better

	// These describe the user's whole table, also in a sample of its rows.
	Least, Greatest int32
	HasEmpty        bool
}

// Table is the items as a search sees them.
type Table struct {
	Items   int
	Columns []Column
	// Rich allows every Body. Otherwise a body is a value, a category, or one
	// of each, as in Fossemò et al.
	Rich bool
}

// Pair asks that the sign of Second's cost minus First's be Label.
type Pair struct {
	First, Second int32
	Label         preference.Label
	Penalty       int32 // at least 1
}

// Fold is pairs to fit to, and pairs with items that those do not have.
type Fold struct{ Training, HeldOut []Pair }

// Rows returns the table of only these items.
func (t *Table) Rows(items []int32) *Table {
	rows := &Table{Items: len(items), Rich: t.Rich}
	for _, c := range t.Columns {
		c.Values = lists.Pick(c.Values, items)
		rows.Columns = append(rows.Columns, c)
	}
	return rows
}

// Sorted returns the values of the filled cells, in rising order.
func (c Column) Sorted() []int32 {
	sorted := slices.DeleteFunc(slices.Clone(c.Values), func(v int32) bool { return v == Absent })
	slices.Sort(sorted)
	return sorted
}
