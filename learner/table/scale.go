package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
)

// maxScaled bounds a column's integers. It leaves room for a weight of
// twenty within clingo's 32 bits.
const maxScaled = 100_000_000

// scale turns a column's numbers into integers and keeps their order.
type scale struct {
	// Numbers are multiplied by 10^Decimals and rounded.
	Decimals int `json:"decimals,omitempty"`
	// Pins, in rising order, give their own integers to the numbers that
	// rounding would have made equal. Most columns have none.
	Pins []pin `json:"pins,omitempty"`
}

type pin struct {
	Number  float64 `json:"number"`
	Integer int64   `json:"integer"`
}

// maxDecimals keeps 10^Decimals a finite float.
const maxDecimals = 308

// newScale takes the fewest decimals that lose nothing or, failing that, the
// most that fit.
func newScale(numbers []float64) scale {
	var largest float64
	for _, x := range numbers {
		if math.Abs(x) > largest {
			largest = math.Abs(x)
		}
	}
	var s scale
	for s.shift(largest) > maxScaled {
		s.Decimals--
	}
	for _, x := range numbers {
		for !math.IsNaN(x) && !s.exact(x) {
			if finer := (scale{Decimals: s.Decimals + 1}); finer.Decimals <= maxDecimals && finer.shift(largest) <= maxScaled {
				s = finer
				continue
			}
			s.Pins = s.pinsFor(numbers)
			return s
		}
	}
	return s
}

// check is for a scale that comes from a file.
func (s scale) check() error {
	if max(s.Decimals, -s.Decimals) > maxDecimals || s.Decimals == math.MinInt {
		return fmt.Errorf("decimals must be between -%d and %[1]d", maxDecimals)
	}
	for i, p := range s.Pins {
		if !fitsClingo(p.Integer) || p.Integer < (scale{Decimals: s.Decimals}).integer(p.Number) ||
			i > 0 && (p.Number <= s.Pins[i-1].Number || p.Integer <= s.Pins[i-1].Integer) {
			return errors.New("pins must rise, in both their numbers and their 32-bit integers")
		}
	}
	return nil
}

func (s scale) shift(x float64) float64 {
	if s.Decimals < 0 {
		return x / math.Pow10(-s.Decimals)
	}
	return x * math.Pow10(s.Decimals)
}

func (s scale) exact(x float64) bool {
	return scale{Decimals: -s.Decimals}.shift(math.Round(s.shift(x))) == x
}

func (s scale) pinsFor(numbers []float64) []pin {
	sorted := slices.DeleteFunc(slices.Clone(numbers), math.IsNaN)
	slices.Sort(sorted)
	var pins []pin
	previous := pin{Integer: math.MinInt64}
	for _, x := range slices.Compact(sorted) {
		next := pin{x, s.integer(x)}
		if next.Integer <= previous.Integer {
			if len(pins) == 0 || pins[len(pins)-1] != previous {
				pins = append(pins, previous)
			}
			next.Integer = previous.Integer + 1
			pins = append(pins, next)
		}
		previous = next
	}
	return pins
}

// integer never decreases with x. It saturates well outside clingo's range, so
// that callers can detect a number that is too large.
func (s scale) integer(x float64) int64 {
	const saturation = 1 << 40
	n := int64(max(-saturation, min(saturation, math.Round(s.shift(x)))))
	if above := sort.Search(len(s.Pins), func(i int) bool { return s.Pins[i].Number > x }); above > 0 {
		n = max(n, s.Pins[above-1].Integer)
	}
	return n
}

// number is the inverse of integer.
func (s scale) number(n int64) float64 {
	if i := sort.Search(len(s.Pins), func(i int) bool { return s.Pins[i].Integer >= n }); i < len(s.Pins) && s.Pins[i].Integer == n {
		return s.Pins[i].Number
	}
	return s.span(n)
}

// span returns the size of n integer steps in the user's units.
func (s scale) span(n int64) float64 { return scale{Decimals: -s.Decimals}.shift(float64(n)) }

// formatNumber writes x in full, with an exponent only if it is extreme.
func formatNumber(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-9 || size >= 1e15) {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return strconv.FormatFloat(x+0, 'f', -1, 64)
}
