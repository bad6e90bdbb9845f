package encoding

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

// Scale turns a column's numbers into integers and keeps their order.
type Scale struct {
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

// NewScale takes the fewest decimals that lose nothing or, failing that, the
// most that fit.
func NewScale(numbers []float64) Scale {
	var largest float64
	for _, x := range numbers {
		if math.Abs(x) > largest {
			largest = math.Abs(x)
		}
	}
	var s Scale
	for s.shift(largest) > maxScaled {
		s.Decimals--
	}
	for _, x := range numbers {
		for !math.IsNaN(x) && !s.exact(x) {
			finer := Scale{Decimals: s.Decimals + 1}
			if finer.Decimals > maxDecimals || finer.shift(largest) > maxScaled {
				s.Pins = s.pinsFor(numbers)
				return s
			}
			s = finer
		}
	}
	return s
}

// Check is for a scale that comes from a file.
func (s Scale) Check() error {
	if s.Decimals < -maxDecimals || s.Decimals > maxDecimals {
		return fmt.Errorf("decimals must be between -%d and %[1]d", maxDecimals)
	}
	unpinned := Scale{Decimals: s.Decimals}
	for i, p := range s.Pins {
		rises := i == 0 || p.Number > s.Pins[i-1].Number && p.Integer > s.Pins[i-1].Integer
		if !rises || !FitsClingo(p.Integer) || p.Integer < unpinned.Integer(p.Number) {
			return errors.New("pins must rise, in both their numbers and their 32-bit integers")
		}
	}
	return nil
}

// FitsClingo reports whether n and its negation are 32-bit integers.
func FitsClingo(n int64) bool { return -math.MaxInt32 <= n && n <= math.MaxInt32 }

// Factor returns what numbers are multiplied by.
func (s Scale) Factor() float64 { return s.shift(1) }

// VisiblyRounds reports whether x loses one of its first six significant digits.
func (s Scale) VisiblyRounds(x float64) bool {
	return len(s.Pins) == 0 && math.Abs(s.shift(x)) < 1e6 && s.Decimals < 6 && !s.exact(x)
}

func (s Scale) shift(x float64) float64 {
	if s.Decimals < 0 {
		return x / math.Pow10(-s.Decimals)
	}
	return x * math.Pow10(s.Decimals)
}

func (s Scale) exact(x float64) bool {
	return Scale{Decimals: -s.Decimals}.shift(math.Round(s.shift(x))) == x
}

func (s Scale) pinsFor(numbers []float64) []pin {
	sorted := slices.DeleteFunc(slices.Clone(numbers), math.IsNaN)
	slices.Sort(sorted)
	var pins []pin
	previous := pin{Integer: math.MinInt64}
	for _, x := range slices.Compact(sorted) {
		next := pin{Number: x, Integer: s.Integer(x)}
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

// Integer never decreases with x. It saturates well outside clingo's range, so
// that callers can detect a number that is too large.
func (s Scale) Integer(x float64) int64 {
	const saturation = 1 << 40
	n := int64(max(-saturation, min(saturation, math.Round(s.shift(x)))))
	if above := sort.Search(len(s.Pins), func(i int) bool { return s.Pins[i].Number > x }); above > 0 {
		n = max(n, s.Pins[above-1].Integer)
	}
	return n
}

// Number is the inverse of Integer.
func (s Scale) Number(n int64) float64 {
	i := sort.Search(len(s.Pins), func(i int) bool { return s.Pins[i].Integer >= n })
	if i < len(s.Pins) && s.Pins[i].Integer == n {
		return s.Pins[i].Number
	}
	return s.Span(n)
}

// Span returns the size of n integer steps in the user's units.
func (s Scale) Span(n int64) float64 { return Scale{Decimals: -s.Decimals}.shift(float64(n)) }

// FormatNumber writes x in full, with an exponent only if it is extreme.
func FormatNumber(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-9 || size >= 1e15) {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return strconv.FormatFloat(x+0, 'f', -1, 64) // adding 0 turns -0 into 0
}
