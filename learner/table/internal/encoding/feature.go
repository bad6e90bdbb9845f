package encoding

import (
	"math"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/naming"
)

// Feature is a column as integers: scaled numbers, or indexes of categories.
type Feature struct {
	Encoding
	Categorical bool
	Values      []int32 // by item; body.Absent for an empty cell
}

// Identifies reports whether the column only names its items, so that a rule
// about it could say nothing of any other item.
func (f *Feature) Identifies() bool {
	const fewCategories = 10
	if len(f.Categories) <= fewCategories {
		return false
	}
	filled := 0
	for _, v := range f.Values {
		if v != body.Absent {
			filled++
		}
	}
	return filled == len(f.Categories)
}

// SetNumbers caps the numbers that are outside clingo's range under the
// feature's scale. It returns the row of the first, or -1.
func (f *Feature) SetNumbers(numbers []float64) (outside int) {
	outside = -1
	f.Values = make([]int32, len(numbers))
	for i, x := range numbers {
		if math.IsNaN(x) {
			f.Values[i] = body.Absent
			continue
		}
		n := f.Integer(x)
		if !FitsClingo(n) && outside < 0 {
			outside = i
		}
		f.Values[i] = int32(min(max(n, -math.MaxInt32), math.MaxInt32))
	}
	return outside
}

// IsCapped reports whether a number's integer is at the end of clingo's range.
func IsCapped(v int32) bool { return v == math.MaxInt32 || v == -math.MaxInt32 }

// SetCategories sorts the categories, so that the order of the rows changes
// neither their names nor the theory.
func (f *Feature) SetCategories(cells []string) {
	index := map[string]int32{"": body.Absent}
	var names []string
	for _, cell := range cells {
		if _, seen := index[cell]; !seen {
			index[cell] = 0
			names = append(names, cell)
		}
	}
	slices.Sort(names)
	f.Categorical = true
	f.Categories = make([]Category, len(names))
	for i, term := range naming.Constants(names, "c", naming.IsConstant) {
		f.Categories[i] = Category{Name: names[i], Term: term}
		index[names[i]] = int32(i)
	}
	f.Values = make([]int32, len(cells))
	for i, cell := range cells {
		f.Values[i] = index[cell]
	}
}

// MatchCategories reads cells as the categories that a theory knows: those of
// its encoding and those that it tests. Others are added under new names.
func (f *Feature) MatchCategories(cells, tested []string) {
	f.Categorical = true
	f.Categories = slices.Clone(f.Categories)
	index := map[string]int32{"": body.Absent}
	terms := map[string]bool{}
	for i, k := range f.Categories {
		index[k.Name] = int32(i)
		terms[k.Term] = true
	}
	add := func(name string) {
		term := name
		if !naming.IsConstant(name) || terms[name] {
			term = syntax.Str(name).String()
		}
		index[name] = int32(len(f.Categories))
		f.Categories = append(f.Categories, Category{Name: name, Term: term})
	}
	for _, name := range tested {
		if _, seen := index[name]; !seen {
			add(name)
		}
	}
	known := f.categoryIndex()
	f.Values = make([]int32, len(cells))
	for i, cell := range cells {
		if _, seen := index[cell]; !seen {
			if k, ok := known.Find(cell); ok {
				index[cell] = int32(k)
			} else {
				add(cell)
			}
		}
		f.Values[i] = index[cell]
	}
}

// Features are the encoded columns of one table.
type Features []Feature

// Index returns the position of the column with this name, or -1.
func (fs Features) Index(column string) int {
	return slices.IndexFunc(fs, func(f Feature) bool { return f.Name == column })
}

// Encodings returns the encoding of each column.
func (fs Features) Encodings() List {
	list := make(List, len(fs))
	for i, f := range fs {
		list[i] = f.Encoding
	}
	return list
}

// Table returns so many items as a search sees them.
func (fs Features) Table(items int, rich bool) *body.Table {
	table := &body.Table{Items: items, Rich: rich}
	for _, f := range fs {
		c := body.Column{
			Values:     f.Values,
			Categories: len(f.Categories),
			Ignored:    f.Identifies(),
			Zero:       f.Integer(0) == 0 && f.Number(0) == 0,
			Least:      math.MaxInt32,
			Greatest:   body.Absent,
		}
		for _, v := range f.Values {
			if v == body.Absent {
				c.HasEmpty = true
				continue
			}
			c.Least = min(c.Least, v)
			c.Greatest = max(c.Greatest, v)
		}
		table.Columns = append(table.Columns, c)
	}
	return table
}
