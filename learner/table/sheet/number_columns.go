package sheet

import (
	"math"
	"slices"
	"strings"

	"github.com/loas/loas/internal/english"
)

// numberColumn is a column's numbers under each decimal mark. Where a mark is
// impossible, the row that shows it is recorded.
type numberColumn struct {
	column             int
	point, comma       []float64
	notPoint, notComma int // rows, or -1
	ambiguous          int // the first row that the marks read differently, or -1
}

// readNumbers fails on any cell that is not a number or missing.
func (g *grid) readNumbers(column int, advice string) (*numberColumn, error) {
	c := &numberColumn{
		column:    column,
		point:     make([]float64, len(g.rows)),
		comma:     make([]float64, len(g.rows)),
		notPoint:  -1,
		notComma:  -1,
		ambiguous: -1,
	}
	name := g.header.cells[column]
	missing := 0
	unitRow := -1 // the first with a number
	var unit string
	for i, r := range g.rows {
		cell := r.cells[column]
		x := reading{point: math.NaN(), comma: math.NaN()}
		if cell != "" {
			x = readNumber(cell)
		}
		c.point[i], c.comma[i] = x.point, x.comma
		switch {
		case cell == "":
			continue
		case !x.valid() && isMissing(cell):
			missing++
			continue
		case !x.valid():
			return nil, g.errorf(r.line, "column %q holds numbers, but this row has %.60q%s", name, cell, advice)
		case unitRow < 0:
			unit = x.unit
			unitRow = i
		case x.unit != unit:
			other := g.rows[unitRow]
			return nil, g.errorf(r.line, "column %q has %q here but %q on line %d; use one unit",
				name, cell, other.cells[column], other.line)
		}
		switch {
		case math.IsNaN(x.point) && c.notPoint < 0:
			c.notPoint = i
		case math.IsNaN(x.comma) && c.notComma < 0:
			c.notComma = i
		case math.Abs(x.point-x.comma) > 0 && c.ambiguous < 0:
			c.ambiguous = i
		}
	}
	if missing > 0 {
		g.notef("column %q has a mark for no value in %s, taken as empty", name, english.Count(missing, "row"))
	}
	return c, nil
}

// usualMark returns the mark that the file's numbers agree on, if any. Columns of text are nil.
func usualMark(columns []*numberColumn) Decimal {
	point := slices.ContainsFunc(columns, func(c *numberColumn) bool { return c != nil && c.notComma >= 0 })
	comma := slices.ContainsFunc(columns, func(c *numberColumn) bool { return c != nil && c.notPoint >= 0 })
	switch {
	case point && !comma:
		return Point
	case comma && !point:
		return Comma
	}
	return ""
}

// values reads the column with the mark that the user chose, or that it must
// have, or else that the rest of the file has.
func (g *grid) values(c *numberColumn, chosen, usual Decimal) ([]float64, error) {
	name := g.header.cells[c.column]
	cell := func(row int) string { return g.rows[row].cells[c.column] }
	switch {
	case c.notPoint >= 0 && c.notComma >= 0:
		return nil, g.errorf(g.rows[c.notPoint].line,
			"column %q has a decimal comma in %q, but a decimal point in %q on line %d",
			name, cell(c.notPoint), cell(c.notComma), g.rows[c.notComma].line)
	case chosen == Point && c.notPoint >= 0, chosen == Comma && c.notComma >= 0:
		row := max(c.notPoint, c.notComma)
		return nil, g.errorf(g.rows[row].line, "column %q has %q, which is not a number with a decimal %s",
			name, cell(row), chosen)
	case chosen == Comma, chosen == "" && c.notComma < 0 && (c.notPoint >= 0 || usual == Comma):
		return c.comma, nil
	case chosen == Point, c.ambiguous < 0, c.notComma >= 0, usual == Point,
		g.separator != ';' && strings.Contains(cell(c.ambiguous), "."):
		return c.point, nil
	}
	return nil, g.errorf(g.rows[c.ambiguous].line,
		"%q in column %q could be %v or %v; say which with --decimal point or --decimal comma",
		cell(c.ambiguous), name, c.point[c.ambiguous], c.comma[c.ambiguous])
}

// onlyNumbers reads a column that must have a number in every row.
func (g *grid) onlyNumbers(column int, chosen Decimal) ([]float64, error) {
	c, err := g.readNumbers(column, "")
	if err != nil {
		return nil, err
	}
	values, err := g.values(c, chosen, "")
	if i := slices.IndexFunc(values, math.IsNaN); i >= 0 {
		return nil, g.errorf(g.rows[i].line, "this row has no number in column %q", g.header.cells[column])
	}
	return values, err
}
