package oracle

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/loas/loas/oracle/internal/onnx"
)

// field is one value in a row of a model's inputs.
type field struct {
	input  onnx.Input
	column int
	codes  []float64 // by category; nil for a numeric column
	empty  float64   // what an empty cell becomes
}

// matchColumns gives a column to each value that the model takes: by name if all its inputs are
// named after columns, and otherwise in the table's order, once for an item or twice for a pair.
func matchColumns(model *onnx.Model, columns []Column) (fields []field, itemsPerRow int, err error) {
	var named []field
	var unmatched []string
	taken := map[int]string{} // by column: the input named after it
	for _, input := range model.Inputs {
		found := columnsNamed(input.Name, columns)
		switch {
		case input.Unused: // a column that a pipeline drops need not be in the table
			named = append(named, slices.Repeat([]field{{input: input}}, input.Width)...)
		case input.Width > 1 || len(found) == 0:
			unmatched = append(unmatched, input.Name)
		case len(found) > 1:
			return nil, 0, fmt.Errorf("the model's input %q could be the column %q or %q; rename one",
				input.Name, columns[found[0]].Name, columns[found[1]].Name)
		default:
			if other, twice := taken[found[0]]; twice {
				return nil, 0, fmt.Errorf("the model's inputs %q and %q both match the column %q",
					other, input.Name, columns[found[0]].Name)
			}
			taken[found[0]] = input.Name
			named = append(named, field{input: input, column: found[0]})
		}
	}
	if len(unmatched) == 0 {
		return named, 1, nil
	}
	for _, input := range model.Inputs {
		for range input.Width {
			fields = append(fields, field{input: input, column: len(fields) % len(columns)})
		}
	}
	if len(taken) > 0 || !namesAllowOrder(fields, columns) {
		return nil, 0, fmt.Errorf("the model takes columns by name, and the table has none for %s; its columns are %s",
			shortList(unmatched), columnNames(columns))
	}
	if len(fields) != len(columns) && len(fields) != 2*len(columns) {
		return nil, 0, fmt.Errorf("the model takes %d inputs, but the table has %d feature columns (%s), "+
			"so it must take %d for one item or %d for a pair",
			len(fields), len(columns), columnNames(columns), len(columns), 2*len(columns))
	}
	return fields, len(fields) / len(columns), nil
}

var notInNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\pL\pN_]`) })

// exportedName is what scikit-learn's exporter makes of a column's name.
func exportedName(name string) string {
	name = notInNames().ReplaceAllString(name, "_")
	if name != "" && '0' <= name[0] && name[0] <= '9' {
		return "_" + name
	}
	return name
}

// columnsNamed returns the columns that match a name most closely.
func columnsNamed(name string, columns []Column) []int {
	for _, matches := range []func(column string) bool{
		func(column string) bool { return column == name },
		func(column string) bool { return exportedName(column) == name },
		func(column string) bool { return strings.EqualFold(exportedName(column), exportedName(name)) },
	} {
		var found []int
		for c, column := range columns {
			if matches(column.Name) {
				found = append(found, c)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// namesAllowOrder reports whether the inputs' names are no reason to doubt the table's order. That is
// so for a lone input, for blocks of values, for x0, x1, x2, and for age_a, pay_a, age_b, pay_b.
func namesAllowOrder(fields []field, columns []Column) bool {
	const digits = "0123456789"
	first := fields[0].input.Name
	stem := strings.TrimRight(first, digits)
	start, _ := strconv.Atoi(first[len(stem):])
	blocks := true
	numbered := true
	afterColumns := len(fields) == 2*len(columns)
	for i, f := range fields {
		name := strings.ToLower(f.input.Name)
		blocks = blocks && f.input.Width > 1
		numbered = numbered && f.input.Name == stem+strconv.Itoa(start+i)
		afterColumns = afterColumns && strings.Contains(name, strings.ToLower(exportedName(columns[f.column].Name)))
	}
	return len(fields) == 1 || blocks || numbered || afterColumns
}

func columnNames(columns []Column) string {
	var names []string
	for _, column := range columns {
		names = append(names, column.Name)
	}
	return shortList(names)
}

func shortList(names []string) string {
	if len(names) > 12 {
		names = slices.Concat(names[:10], []string{"...", names[len(names)-1]})
	}
	return strings.Join(names, ", ")
}

// prepare works out how the cells of a column become the values that the input takes.
func (f *field) prepare(model *onnx.Model, column Column, items []Item) error {
	f.empty = math.NaN()
	switch {
	case f.input.Unused:
		return nil
	case f.input.Text():
		return f.prepareText(model, column)
	}
	f.codes = column.codes()
	if f.codes == nil && f.input.Boolean() {
		f.codes = booleanCodes(column.Categories)
	}
	if len(f.codes) != len(column.Categories) {
		return fmt.Errorf("the model takes numbers, but the column %q holds text such as %q; put the codes that the "+
			"model was trained on in the table, or export its encoder with it", column.Name, column.Categories[0])
	}
	values := f.codes
	if values == nil {
		for _, item := range items {
			values = append(values, item[f.column])
		}
	}
	// Larger integers are not exact in the table.
	const largestInteger = 1 << 53
	for _, value := range values {
		switch {
		case math.IsNaN(value):
		case f.input.Integer() && (value != math.Trunc(value) || math.Abs(value) > largestInteger):
			return fmt.Errorf("the model takes whole numbers, but the column %q holds %v", column.Name, value)
		case f.input.Boolean() && value != 0 && value != 1:
			return fmt.Errorf("the model takes true or false, but the column %q holds %v", column.Name, value)
		}
	}
	return nil
}

func booleanCodes(categories []string) []float64 {
	var codes []float64
	for _, category := range categories {
		code := slices.Index([]string{"false", "true"}, strings.ToLower(category))
		if code < 0 {
			return nil
		}
		codes = append(codes, float64(code))
	}
	return codes
}

func (f *field) prepareText(model *onnx.Model, column Column) error {
	if column.Categories == nil {
		return fmt.Errorf("the model takes text, but the column %q is read as numbers; use --categorical %[1]q",
			column.Name)
	}
	spellings := modelSpellings(f.input.Categories)
	someKnown := false
	for _, category := range column.Categories {
		spelling, known := spellings[category]
		if !known {
			spelling = category
		}
		someKnown = someKnown || known
		f.codes = append(f.codes, model.Code(spelling))
	}
	if !someKnown && len(f.input.Categories) > 0 {
		return fmt.Errorf("the model knows none of the values in the column %q (%s); it knows %s",
			column.Name, shortList(column.Categories), shortList(f.input.Categories))
	}
	f.empty = model.Code("")
	if _, known := spellings[""]; known {
		f.empty = model.Code(spellings[""])
	} else if spellings["nan"] == "nan" { // a data frame's empty cell, as onnxruntime receives it
		f.empty = model.Code("nan")
	}
	return nil
}

// modelSpellings maps the text of a cell to the model's category. Reading a table drops the spaces
// around a cell and the ".0" after a whole number, so such categories also answer to their short form.
func modelSpellings(categories []string) map[string]string {
	wholeWithZeros := regexp.MustCompile(`^(\d+)\.00?$`)
	longForms := map[string][]string{}
	for _, category := range categories {
		short := wholeWithZeros.ReplaceAllString(strings.TrimSpace(category), "$1")
		longForms[short] = append(longForms[short], category)
	}
	spellings := map[string]string{}
	for short, forms := range longForms {
		if len(forms) == 1 {
			spellings[short] = forms[0]
		}
	}
	for _, category := range categories {
		spellings[category] = category
	}
	return spellings
}

// value is what the model gets for an item. It is not ok if the input has no way to say "empty".
func (f *field) value(item Item) (value float64, ok bool) {
	cell := item[f.column]
	whole := f.input.Integer() || f.input.Boolean()
	switch {
	case f.input.Unused:
		return 0, true
	case math.IsNaN(cell):
		return f.empty, !whole
	case f.codes != nil:
		return f.codes[int(cell)], true
	case whole:
		return math.Round(cell), true // a local explanation may have added noise
	}
	return cell, true
}
