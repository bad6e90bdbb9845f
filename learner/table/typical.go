package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/internal/spelling"
	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/internal/naming"
)

// recordTypicalValues lets the theory stand in for values that it was not fitted to.
func (t *Theory) recordTypicalValues(features encoding.Features, items int) {
	for i := range t.encodings {
		e := &t.encodings[i]
		f := &features[features.Index(e.Name)]
		hasEmpty := slices.Contains(f.Values, body.Absent)
		if !f.Categorical {
			if sorted := (body.Column{Values: f.Values}).Sorted(); !hasEmpty && len(sorted) > 0 {
				e.Typical = &encoding.Cell{Number: f.Number(int64(sorted[len(sorted)/2]))}
			}
			continue
		}
		if hasEmpty {
			e.Known = append(e.Known, "")
		}
		for _, k := range f.Categories {
			e.Known = append(e.Known, k.Name)
		}
		e.Typical = &encoding.Cell{Category: t.middleCategory(features, f, items)}
	}
}

// middleCategory returns that of the middle item, when the items are sorted by
// what the rules about the column give their category on average.
func (t *Theory) middleCategory(features encoding.Features, f *encoding.Feature, items int) string {
	sums := map[int32]float64{}
	counts := map[int32]float64{}
	for _, v := range f.Values {
		counts[v]++
	}
	for _, r := range t.Rules {
		if slices.Contains(r.Columns(), f.Name) {
			costs, _ := features.Costs(r, items)
			for item, cost := range costs {
				sums[f.Values[item]] += float64(cost)
			}
		}
	}
	sorted := slices.SortedFunc(slices.Values(f.Values), func(a, b int32) int {
		return cmp.Or(cmp.Compare(sums[a]/counts[a], sums[b]/counts[b]), cmp.Compare(a, b))
	})
	if middle := sorted[items/2]; middle != body.Absent {
		return f.Categories[middle].Name
	}
	return ""
}

// typicalNumbers puts the typical value into the empty cells, if the theory has one.
func typicalNumbers(e encoding.Encoding, items *Items, numbers []float64) (filled []float64, notes []string) {
	if e.Typical == nil || !slices.ContainsFunc(numbers, math.IsNaN) {
		return numbers, nil
	}
	filled = slices.Clone(numbers)
	var rows []int
	for row, x := range numbers {
		if math.IsNaN(x) {
			filled[row] = e.Typical.Number
			rows = append(rows, row)
		}
	}
	note := fmt.Sprintf("column %q is empty for %s, and counts as a typical value, %s",
		e.Name, items.list(rows), e.Format(e.Typical.Number))
	return filled, []string{note}
}

// list names the first few of these items.
func (t *Items) list(rows []int) string {
	const most = 5
	var ids []string
	for _, row := range rows[:min(len(rows), most)] {
		ids = append(ids, strconv.Quote(t.ID(row)))
	}
	if len(rows) > most {
		ids = append(ids, fmt.Sprintf("and %d more", len(rows)-most))
	}
	return strings.Join(ids, ", ")
}

// knownCategories respells each cell as the category that the theory knows, or
// else as the typical one. It fails if the theory knows none of several.
func knownCategories(e encoding.Encoding, items *Items, cells []string) (known, notes []string, err error) {
	const mostNotes = 10
	if len(e.Known) == 0 || e.Typical == nil {
		return cells, nil, nil
	}
	var values []string
	rowsOf := map[string][]int{}
	for row, cell := range cells {
		if rowsOf[cell] == nil {
			values = append(values, cell)
		}
		rowsOf[cell] = append(rowsOf[cell], row)
	}
	typical := fmt.Sprintf("a typical value, %q", e.Typical.Category)
	index := naming.NewCategoryIndex(e.Known)
	known = make([]string, len(cells))
	matched := false
	for _, value := range values {
		name := e.Typical.Category
		k, found := index.Find(value)
		if found {
			name = e.Known[k]
			matched = matched || value != ""
		}
		for _, row := range rowsOf[value] {
			known[row] = name
		}
		switch rows := items.list(rowsOf[value]); {
		case found && name == value:
		case len(notes) >= mostNotes:
			notes = append(notes, "")
		case found:
			notes = append(notes, fmt.Sprintf("%q in column %q is taken as %q", value, e.Name, name))
		case value == "":
			notes = append(notes, fmt.Sprintf("column %q is empty for %s, and counts as %s", e.Name, rows, typical))
		default:
			notes = append(notes, fmt.Sprintf("column %q has the unknown value %q for %s, which counts as %s%s",
				e.Name, value, rows, typical, spelling.Suggest(value, e.Known)))
		}
	}
	if unknown := slices.IndexFunc(values, func(v string) bool { return v != "" }); !matched && unknown >= 0 {
		return nil, nil, fmt.Errorf("the theory knows no value of column %q, such as %q; it was fitted to %q",
			e.Name, values[unknown], e.Known[:min(len(e.Known), mostNotes)])
	}
	if more := len(notes) - mostNotes; more > 0 {
		others := english.Count(more, "other value")
		notes = append(notes[:mostNotes], fmt.Sprintf("column %q has %s like these", e.Name, others))
	}
	return known, notes, nil
}
