package table

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/internal/spelling"
	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/internal/naming"
	"github.com/loas/loas/learner/table/rule"
)

// bind encodes the columns that the rules mention, as the theory expects them.
func (t *Theory) bind(ctx context.Context, items *Items) (features encoding.Features, notes []string, err error) {
	for _, name := range t.columns() {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		column, ok := items.findColumn(name)
		if !ok {
			return nil, nil, missingColumn(name)
		}
		f, more, err := t.encode(name, items, column, len(t.categoriesOf(name)) > 0)
		if err != nil {
			return nil, nil, err
		}
		features = append(features, f)
		notes = append(notes, more...)
	}
	return features, notes, nil
}

// bindAll encodes every column, since the theory may look at any of them. Those
// that it is not known to use keep the table's own names and scales.
func (t *Theory) bindAll(ctx context.Context, items *Items) (features encoding.Features, notes []string, err error) {
	features, err = items.encoded(ctx)
	if err != nil {
		return nil, nil, err
	}
	features = slices.Clone(features)
	names := t.columns()
	needed := len(names)
	for _, e := range t.encodings {
		names = append(names, e.Name)
	}
	bound := make([]bool, len(features))
	for i, name := range names {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		column, ok := items.findColumn(name)
		if !ok && i < needed {
			return nil, nil, missingColumn(name)
		}
		if !ok || bound[column] {
			continue
		}
		knowsCategories := len(t.categoriesOf(name)) > 0 || len(t.encodings.Of(name).Categories) > 0
		f, more, err := t.encode(name, items, column, knowsCategories || items.columns[column].Categorical())
		if err != nil {
			return nil, nil, err
		}
		features[column] = f
		bound[column] = true
		notes = append(notes, more...)
	}
	text := t.String()
	for column, f := range features {
		if !bound[column] && strings.Contains(text, f.Atom) {
			notes = append(notes, unscaledNotes(f.Name, f.Scale)...)
		}
	}
	return features, notes, nil
}

func missingColumn(name string) error {
	return fmt.Errorf("the theory uses the column %q, which the items do not have", name)
}

// findColumn goes by the column's name, then its ASP name, then its folded name.
func (t *Items) findColumn(name string) (int, bool) {
	names := columnNames(t.columns)
	if i := slices.Index(names, name); i >= 0 {
		return i, true
	}
	if i := slices.Index(encoding.AtomsOf(names), name); i >= 0 {
		return i, true
	}
	return naming.NewIndex(names).Find(name)
}

// encode gives a column of items the encoding of the theory's column name, with notes.
func (t *Theory) encode(name string, items *Items, column int, categorical bool) (encoding.Feature, []string, error) {
	c := items.columns[column]
	f := encoding.Feature{Encoding: t.encodings.Of(name)}
	switch {
	case !categorical:
		notes, err := t.encodeNumbers(&f, items, c)
		return f, notes, err
	case t.ownScales():
		cells, notes, err := knownCategories(t.withTested(f.Encoding), items, c.texts())
		f.MatchCategories(cells, t.categoriesOf(name))
		if len(f.Known) > 0 {
			return f, notes, err
		}
	default:
		f.SetCategories(c.texts())
	}
	return f, unmatchedNotes(f, t.categoriesOf(name)), nil
}

// unmatchedNotes are for a theory that does not list its categories, and so takes any as it comes.
func unmatchedNotes(f encoding.Feature, tested []string) []string {
	occurs := make([]bool, len(f.Categories))
	for _, v := range f.Values {
		if v != body.Absent {
			occurs[v] = true
		}
	}
	var given, notes []string
	for k, category := range f.Categories {
		if occurs[k] && !slices.Contains(tested, category.Name) {
			given = append(given, category.Name)
		}
	}
	index := naming.NewCategoryIndex(given)
	for _, name := range tested {
		if k := f.FindCategory(name); k >= 0 && occurs[k] {
			continue
		}
		near, found := spelling.Nearest(name, given)
		if k, alike := index.Find(name); alike {
			near, found = given[k], true
		}
		if found {
			notes = append(notes,
				fmt.Sprintf("the theory tests column %q for %q, which %q does not match", f.Name, name, near))
		}
	}
	return notes
}

// withTested also knows the categories that the user has since written into the rules.
func (t *Theory) withTested(e encoding.Encoding) encoding.Encoding {
	for _, name := range t.categoriesOf(e.Name) {
		if len(e.Known) > 0 && !slices.Contains(e.Known, name) {
			e.Known = append(slices.Clip(e.Known), name)
		}
	}
	return e
}

func (t *Theory) encodeNumbers(f *encoding.Feature, items *Items, c Column) (notes []string, err error) {
	numbers, err := c.numbers(items)
	if err != nil {
		return nil, err
	}
	filled := slices.ContainsFunc(numbers, func(x float64) bool { return !math.IsNaN(x) })
	if t.version > 1 && filled && c.Date != f.Date {
		kind := map[bool]string{true: "dates", false: "plain numbers"}
		return nil, fmt.Errorf("column %q holds %s, but the theory was fitted to %s",
			c.Name, kind[c.Date], kind[f.Date])
	}
	numbers, notes = typicalNumbers(f.Encoding, items, numbers)
	if !t.ownScales() {
		f.Scale = encoding.NewScale(numbers)
	}
	if row := f.SetNumbers(numbers); row >= 0 && t.outgrowsClingo() {
		notes = append(notes, outlierNote(items.ID(row)))
	} else if row >= 0 {
		return nil, fmt.Errorf("column %q: the value %s of %q is beyond clingo's 32-bit integers at the theory's scale",
			c.Name, encoding.FormatNumber(numbers[row]), items.ID(row))
	}
	if !t.ownScales() {
		notes = unscaledNotes(c.Name, f.Scale)
		f.Scale = encoding.Scale{} // the theory's numbers are scaled already
	} else if row := slices.IndexFunc(numbers, f.VisiblyRounds); row >= 0 {
		note := fmt.Sprintf("the theory takes column %q in steps of %s, so it rounds values such as %s of %q",
			c.Name, encoding.FormatNumber(f.Span(1)), encoding.FormatNumber(numbers[row]), items.ID(row))
		notes = append(notes, note)
	}
	// Where less is better, an empty cell would quietly be the best of all.
	lessIsBetter := slices.ContainsFunc(t.Rules, func(r rule.Rule) bool { return r.Times == f.Name && r.Weight > 0 })
	if row := slices.Index(f.Values, body.Absent); row >= 0 && lessIsBetter && !t.testsEmptiness(f.Name) {
		notes = append(notes, fmt.Sprintf("an empty cell in column %q, such as that of %q, costs as little as a 0",
			c.Name, items.ID(row)))
	}
	return notes, nil
}

func (t *Theory) testsEmptiness(column string) bool {
	return slices.ContainsFunc(t.Rules, func(r rule.Rule) bool {
		return slices.ContainsFunc(r.Conditions, rule.Condition{Column: column, Op: rule.Empty}.Equal)
	})
}

func unscaledNotes(column string, s encoding.Scale) []string {
	if s.Decimals == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the theory has no scale for column %q, so it sees each value times %s",
		column, encoding.FormatNumber(s.Factor()))}
}

func (c Column) texts() []string {
	if c.Categorical() {
		return c.Categories
	}
	texts := make([]string, len(c.Numbers))
	for i, x := range c.Numbers {
		if !math.IsNaN(x) {
			texts[i] = encoding.FormatNumber(x)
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
