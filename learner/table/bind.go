package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/table/internal/naming"
)

// bind encodes the columns that the rules mention, as the theory expects them.
func (t *Theory) bind(items *Items) (features featureSet, notes []string, err error) {
	features = featureSet{}
	for _, name := range t.columns() {
		column, ok := items.findColumn(name)
		if !ok {
			return nil, nil, missingColumn(name)
		}
		f, more, err := t.encode(name, items, column, len(t.categoriesOf(name)) > 0)
		if err != nil {
			return nil, nil, err
		}
		features[name], notes = f, append(notes, more...)
	}
	return features, notes, nil
}

func missingColumn(name string) error {
	return fmt.Errorf("the theory uses the column %q, which the items do not have", name)
}

// findColumn goes by the column's name, then its ASP name, then its folded name.
func (t *Items) findColumn(name string) (int, bool) {
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		if c.Name == name {
			return i, true
		}
		names[i] = c.Name
	}
	if i := slices.Index(atomsOf(names), name); i >= 0 {
		return i, true
	}
	return naming.NewIndex(names).Find(name)
}

// encode gives a column of items the encoding of the theory's column name.
func (t *Theory) encode(name string, items *Items, column int, categorical bool) (f *feature, notes []string, err error) {
	c := items.columns[column]
	f = &feature{encoding: t.encodingOf(name)}
	if categorical && t.ownScales {
		f.matchCategories(c.texts(), t.categoriesOf(name))
		return f, nil, nil
	} else if categorical {
		f.setCategories(c.texts())
		return f, nil, nil
	}
	numbers, err := c.numbers(items)
	if err != nil {
		return nil, nil, err
	}
	if !t.ownScales {
		f.scale = newScale(numbers)
	}
	if row := f.setNumbers(numbers); row >= 0 {
		return nil, nil, fmt.Errorf("column %q: the value %s of %q is beyond clingo's 32-bit integers at the theory's scale",
			c.Name, formatNumber(numbers[row]), items.ID(row))
	}
	if !t.ownScales {
		notes = f.unscaledNotes(c.Name)
		f.scale = scale{} // the theory's numbers are scaled already
	} else if row := slices.IndexFunc(numbers, f.visiblyRounds); row >= 0 {
		notes = append(notes, fmt.Sprintf("the theory takes column %q in steps of %s, so it rounds values such as %s of %q",
			c.Name, formatNumber(f.span(1)), formatNumber(numbers[row]), items.ID(row)))
	}
	// Where less is better, an empty cell would quietly be the best of all.
	charged := slices.ContainsFunc(t.Rules, func(r Rule) bool { return r.Times == name && r.Weight > 0 })
	if row := slices.Index(f.values, absent); row >= 0 && charged {
		notes = append(notes, fmt.Sprintf("an empty cell in column %q, such as that of %q, costs as little as a 0", c.Name, items.ID(row)))
	}
	return f, notes, nil
}

func (s scale) unscaledNotes(column string) []string {
	if s.Decimals == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the theory has no scale for column %q, so it sees each value times %s", column, formatNumber(s.shift(1)))}
}

// visiblyRounds passes over rounding beyond the sixth significant digit.
func (s scale) visiblyRounds(x float64) bool {
	return len(s.Pins) == 0 && math.Abs(s.shift(x)) < 1e6 && s.Decimals < 6 && !s.exact(x)
}

// findCategory goes by the category's name, then its ASP name, then its folded
// name. It returns -1 for one that no item has.
func (e encoding) findCategory(name string) int {
	if i := slices.IndexFunc(e.Categories, func(k category) bool { return k.Name == name }); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(e.Categories, func(k category) bool { return k.Term == name }); i >= 0 {
		return i
	}
	if i, ok := e.categoryIndex().Find(name); ok {
		return i
	}
	return -1
}

func (e encoding) categoryIndex() *naming.Index {
	names := make([]string, len(e.Categories))
	for i, k := range e.Categories {
		names[i] = k.Name
	}
	return naming.NewIndex(names)
}

// matchCategories reads cells as the categories that the theory knows: those of
// its encoding and those that it tests. Others are added under new names.
func (f *feature) matchCategories(cells, tested []string) {
	f.categorical, f.Categories = true, slices.Clone(f.Categories)
	exact, terms := map[string]int32{"": absent}, map[string]bool{}
	for i, k := range f.Categories {
		exact[k.Name], terms[k.Term] = int32(i), true
	}
	add := func(name string) {
		term := name
		if !naming.IsConstant(name) || terms[name] {
			term = syntax.Str(name).String()
		}
		exact[name] = int32(len(f.Categories))
		f.Categories = append(f.Categories, category{name, term})
	}
	for _, name := range tested {
		if _, seen := exact[name]; !seen {
			add(name)
		}
	}
	known := f.categoryIndex()
	f.values = make([]int32, len(cells))
	for i, cell := range cells {
		if _, seen := exact[cell]; !seen {
			if k, ok := known.Find(cell); ok {
				exact[cell] = int32(k)
			} else {
				add(cell)
			}
		}
		f.values[i] = exact[cell]
	}
}

func (c Column) texts() []string {
	if c.Categorical() {
		return c.Categories
	}
	texts := make([]string, len(c.Numbers))
	for i, x := range c.Numbers {
		if !math.IsNaN(x) {
			texts[i] = formatNumber(x)
		}
	}
	return texts
}

func (c Column) numbers(items *Items) ([]float64, error) {
	if !c.Categorical() {
		return c.Numbers, nil
	}
	numbers := make([]float64, len(c.Categories))
	for i, cell := range c.Categories {
		x, err := strconv.ParseFloat(cell, 64)
		if cell == "" {
			x = math.NaN()
		} else if err != nil || math.IsInf(x, 0) {
			return nil, fmt.Errorf("column %q: the theory needs a number, but %q has %q", c.Name, items.ID(i), cell)
		}
		numbers[i] = x
	}
	return numbers, nil
}
