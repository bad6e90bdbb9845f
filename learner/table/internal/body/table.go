package body

import (
	"github.com/loas/loas/internal/preference"
	"github.com/loas/loas/learner/table/rule"
)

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
	// of each, as in Fossemò et al.
	Rich bool
}

// Pair asks that the sign of Second's cost minus First's be Label.
type Pair struct {
	First, Second int32
	Label         preference.Label
	Penalty       int32 // at least 1
}

// Allows reports whether the bias has bodies of this form.
func (t *Table) Allows(b Body) bool {
	values, categories := 0, 0
	if column, ok := b.Times(); ok {
		values++
		if t.Columns[column].Ignored {
			return false
		}
	}
	for _, test := range b.Tests() {
		switch c := t.Columns[test.Column]; {
		case c.Ignored:
			return false
		case test.Op == rule.Present:
			values++
		case test.Op == rule.Is && c.Categories > 0:
			categories++
		case !t.Rich:
			return false
		}
	}
	return b != Body{} && (t.Rich || values <= 1 && categories <= 1)
}
