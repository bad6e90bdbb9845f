// Package encoding turns the user's names and numbers into the constants and
// integers that ASP and the searches work with, and turns rules back.
package encoding

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/loas/loas/learner/table/internal/naming"
)

// Encoding says how one column is written as facts. A theory keeps the
// encodings that it was learned with, so that new items get the same.
type Encoding struct {
	Name       string     `json:"name"`
	Atom       string     `json:"atom"`
	Categories []Category `json:"categories,omitempty"`
	Scale
	// Date is set if the numbers are days since 1970.
	Date bool `json:"date,omitempty"`

	// These are new in version 2. Known lists all the categories that the theory
	// was fitted to. Typical stands in for any other, and for an empty cell
	// unless the theory was fitted to some.
	Known   []string `json:"known,omitempty"`
	Typical *Cell    `json:"typical,omitempty"`
}

// Cell is a number or a category.
type Cell struct {
	Number   float64 `json:"number,omitempty"`
	Category string  `json:"category,omitempty"`
}

// Format writes one of the column's numbers as the user would.
func (e Encoding) Format(x float64) string {
	if e.Date {
		return FormatDate(x)
	}
	return FormatNumber(x)
}

// SecondsPerDay turns the number of a date into Unix time.
const SecondsPerDay = 24 * 60 * 60

// FormatDate writes days since 1970 as a date, with the time unless that is midnight.
func FormatDate(days float64) string {
	moment := time.Unix(int64(math.Round(days*SecondsPerDay)), 0).UTC()
	return strings.TrimSuffix(moment.Format(time.DateTime), " 00:00:00")
}

// Category is a value of a categorical column, with the ASP term for it.
type Category struct {
	Name string `json:"name"`
	Term string `json:"term"`
}

// List holds the encodings of some columns.
type List []Encoding

// Of returns a column's encoding. One that is not listed is whole numbers under its own name.
func (l List) Of(column string) Encoding {
	for _, e := range l {
		if e.Name == column {
			return e
		}
	}
	return Encoding{Name: column, Atom: AtomOf(column)}
}

// AtomsOf gives each column its own ASP name.
func AtomsOf(columns []string) []string {
	return naming.Constants(columns, "column", naming.IsIdentifier)
}

// AtomOf returns the ASP name of a column that clashes with no other.
func AtomOf(column string) string { return AtomsOf([]string{column})[0] }

// FindCategory goes by the category's name, then its ASP name, then its folded
// name. It returns -1 for one that no item has.
func (e Encoding) FindCategory(name string) int {
	if i := slices.IndexFunc(e.Categories, func(k Category) bool { return k.Name == name }); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(e.Categories, func(k Category) bool { return k.Term == name }); i >= 0 {
		return i
	}
	if i, ok := e.categoryIndex().Find(name); ok {
		return i
	}
	return -1
}

func (e Encoding) categoryIndex() *naming.Index {
	names := make([]string, len(e.Categories))
	for i, k := range e.Categories {
		names[i] = k.Name
	}
	return naming.NewIndex(names)
}
