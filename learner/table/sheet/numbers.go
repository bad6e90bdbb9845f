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
	return reading{point: parseWith(sign, cell, ".", ","), comma: parseWith(sign, cell, ",", "."), unit: unit}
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

// looksGrouped reports whether the point may set off thousands, as in 1.234.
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
	if len(groups) > 1 && !areThousands(groups) {
		return math.NaN()
	}
	text = sign + strings.Join(groups, "")
	if hasFraction {
		text += "." + fraction
	}
	if x, ok := parsePlain(text); ok {
		return x
	}
	return math.NaN()
}

func areThousands(groups []string) bool {
	if first := groups[0]; first == "" || first[0] == '0' || len(first) > 3 {
		return false
	}
	return !slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 })
}

// isMissing reports whether a cell among numbers says that it has none.
func isMissing(cell string) bool {
	return slices.ContainsFunc([]string{"NA", "N/A", "#N/A", "NaN", "<NA>", "null", "none", "-", "–", "—", "?"},
		func(mark string) bool { return strings.EqualFold(cell, mark) })
}
