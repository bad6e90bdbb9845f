package sheet

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Decimal is the mark before the fraction in a file's numbers.
type Decimal string

// With the zero Decimal, a reader goes by the numbers that can be read only one way.
const (
	Point Decimal = "point" // 1,234.5
	Comma Decimal = "comma" // 1.234,5
)

func (d Decimal) check() error {
	if d != "" && d != Point && d != Comma {
		return fmt.Errorf("the decimal mark is %s or %s, not %q", Point, Comma, d)
	}
	return nil
}

// reading is a cell's value with each decimal mark, or NaN.
type reading struct {
	point, comma float64
	unit         string // a currency or percent sign
}

func (r reading) valid() bool { return !math.IsNaN(r.point) || !math.IsNaN(r.comma) }

func isNumber(cell string) bool { return readNumber(cell).valid() }

func readNumber(cell string) reading {
	if x, ok := parsePlain(cell); ok && !looksGrouped(cell) {
		if strings.Contains(cell, ".") {
			return reading{point: x, comma: math.NaN()}
		}
		return reading{point: x, comma: x}
	}
	cell = strings.TrimPrefix(strings.ReplaceAll(cell, "−", "-"), "'") // a spreadsheet's mark for text
	sign, cell := cutSign(cell)
	unit, cell := cutUnit(cell)
	if sign == "" {
		sign, cell = cutSign(cell)
	}
	return reading{parseWith(sign, cell, ".", ","), parseWith(sign, cell, ",", "."), unit}
}

// parsePlain is strconv.ParseFloat without its words, underscores and hexadecimals.
func parsePlain(text string) (float64, bool) {
	for i := range len(text) {
		if c := text[i]; (c < '0' || c > '9') && !strings.Contains(".-+eE", text[i:i+1]) {
			return 0, false
		}
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

func looksGrouped(cell string) bool { return len(cell) > 4 && cell[len(cell)-4] == '.' }

func cutSign(cell string) (sign, rest string) {
	if len(cell) > 2 && cell[0] == '(' && cell[len(cell)-1] == ')' { // as accountants write it
		return "-", cell[1 : len(cell)-1]
	}
	if cell != "" && (cell[0] == '-' || cell[0] == '+') {
		return cell[:1], cell[1:]
	}
	return "", cell
}

func cutUnit(cell string) (unit, rest string) {
	if r, size := utf8.DecodeRuneInString(cell); unicode.Is(unicode.Sc, r) {
		return cell[:size], strings.TrimSpace(cell[size:])
	}
	if r, size := utf8.DecodeLastRuneInString(cell); unicode.Is(unicode.Sc, r) || r == '%' {
		return cell[len(cell)-size:], strings.TrimSpace(cell[:len(cell)-size])
	}
	return "", cell
}

// parseWith takes thousands that are set apart by group, a space or an apostrophe.
func parseWith(sign, text, mark, group string) float64 {
	whole, fraction, hasFraction := strings.Cut(text, mark)
	for _, gap := range [...]string{" ", "\u00a0", "\u202f", "'", "’"} {
		whole = strings.ReplaceAll(whole, gap, group)
	}
	groups := strings.Split(whole, group)
	if first := groups[0]; len(groups) > 1 && (first == "" || first[0] == '0' || len(first) > 3 ||
		slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 })) {
		return math.NaN()
	}
	if text = sign + strings.Join(groups, ""); hasFraction {
		text += "." + fraction
	}
	if x, ok := parsePlain(text); ok {
		return x
	}
	return math.NaN()
}

// isMissing reports whether a cell among numbers says that it has none.
func isMissing(cell string) bool {
	return slices.ContainsFunc([]string{"NA", "N/A", "#N/A", "NaN", "<NA>", "null", "none", "-", "–", "—", "?"},
		func(mark string) bool { return strings.EqualFold(cell, mark) })
}

// numberColumn is a column's numbers under each decimal mark. Where a mark is
// impossible, the row that shows it is recorded.
type numberColumn struct {
	column             int
	point, comma       []float64
	notPoint, notComma int // rows, or -1
	twoWays            int // the first row that the marks read differently, or -1
}

// readNumbers fails on any cell that is not a number or missing.
func (g *grid) readNumbers(column int, advice string) (*numberColumn, error) {
	c := &numberColumn{column, make([]float64, len(g.rows)), make([]float64, len(g.rows)), -1, -1, -1}
	name, unitRow, missing := g.header.cells[column], -1, 0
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
			unit, unitRow = x.unit, i
		case x.unit != unit:
			other := g.rows[unitRow]
			return nil, g.errorf(r.line, "column %q has %q here but %q on line %d; use one unit", name, cell, other.cells[column], other.line)
		}
		switch {
		case math.IsNaN(x.point) && c.notPoint < 0:
			c.notPoint = i
		case math.IsNaN(x.comma) && c.notComma < 0:
			c.notComma = i
		case math.Abs(x.point-x.comma) > 0 && c.twoWays < 0:
			c.twoWays = i
		}
	}
	if missing > 0 {
		g.notef("column %q has a mark for no value in %s, taken as empty", name, count(missing, "row"))
	}
	return c, nil
}

// decimalMark returns the mark that the file's numbers agree on, if any.
func (g *grid) decimalMark(columns []*numberColumn) Decimal {
	point := slices.ContainsFunc(columns, func(c *numberColumn) bool { return c.notComma >= 0 })
	comma := slices.ContainsFunc(columns, func(c *numberColumn) bool { return c.notPoint >= 0 })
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
		return nil, g.errorf(g.rows[c.notPoint].line, "column %q has a decimal comma in %q, but a decimal point in %q on line %d",
			name, cell(c.notPoint), cell(c.notComma), g.rows[c.notComma].line)
	case chosen == Point && c.notPoint >= 0, chosen == Comma && c.notComma >= 0:
		row := max(c.notPoint, c.notComma)
		return nil, g.errorf(g.rows[row].line, "column %q has %q, which is not a number with a decimal %s", name, cell(row), chosen)
	case chosen == Comma, chosen == "" && c.notComma < 0 && (c.notPoint >= 0 || usual == Comma):
		return c.comma, nil
	case chosen == Point, c.twoWays < 0, c.notComma >= 0, usual == Point,
		g.separator != ';' && strings.Contains(cell(c.twoWays), "."):
		return c.point, nil
	}
	return nil, g.errorf(g.rows[c.twoWays].line, "%q in column %q could be %v or %v; say which with --decimal point or --decimal comma",
		cell(c.twoWays), name, c.point[c.twoWays], c.comma[c.twoWays])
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
