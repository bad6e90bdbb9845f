// Package feasible looks for a real point within bounds on some variables and on linear forms of them.
//
// It runs the dual simplex method on a dense tableau, so bounds can change between solves at little
// cost. It works in floating point, and what it returns is only a hint, for the caller to check.
package feasible

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Outcome is what Solve found.
type Outcome int

// Solve is Undecided if it runs out of steps.
const (
	Undecided Outcome = iota
	Feasible
	Infeasible
)

const (
	tolerance = 1e-7
	minPivot  = 1e-7

	// looseWeight makes Loose bounds wait until the others are met.
	looseWeight = 0.01

	// resetAfter is how many pivots may pile up their rounding errors.
	resetAfter = 5000
)

// Bounds limit a variable or a row. Either end may be infinite.
type Bounds struct {
	Low, High float64
	Loose     bool // a certificate should do without them if it can
}

// Multiplier is a row's part in a certificate. It is positive for the High bound, and negative for the Low.
type Multiplier struct {
	Row   int
	Value float64
}

// System is a set of rows over variables. Together they are its unknowns, the variables first.
type System struct {
	Variables, Rows []Bounds // for the caller to set
	Work            int64    // about a unit a nanosecond, for the caller to read and reset

	matrix [][]int64 // by variable, then row
	bounds []Bounds  // by unknown
	scale  []float64 // by unknown, what turns an excess into a distance

	// Each basic unknown is a linear form of the nonbasic ones.
	basic, nonbasic           []int
	basicValue, nonbasicValue []float64
	rates                     [][]float64 // by nonbasic, then basic
	prices                    []float64   // by nonbasic, the cost of a step away from its bound
	pivots                    int

	certificate []Multiplier
	point       []float64
}

// New returns the system with these coefficients, by variable and then by row.
func New(matrix [][]int64, rows int) *System {
	n := len(matrix)
	s := &System{
		matrix:        matrix,
		bounds:        make([]Bounds, n+rows),
		scale:         slices.Repeat([]float64{1}, n+rows),
		basic:         make([]int, rows),
		nonbasic:      make([]int, n),
		basicValue:    make([]float64, rows),
		nonbasicValue: make([]float64, n),
		rates:         slices.Collect(slices.Chunk(make([]float64, n*rows), max(rows, 1))),
		prices:        make([]float64, n),
		point:         make([]float64, n+rows),
	}
	s.Variables = s.bounds[:n]
	s.Rows = s.bounds[n:]
	for _, column := range matrix {
		for i, a := range column {
			s.scale[n+i] += float64(a) * float64(a)
		}
	}
	for u, squares := range s.scale {
		s.scale[u] = 1 / math.Sqrt(squares)
	}
	s.Reset()
	return s
}

// Reset goes back to the origin, and so forgets all rounding errors.
func (s *System) Reset() {
	for k, column := range s.matrix {
		s.nonbasic[k] = k
		for i, a := range column {
			s.rates[k][i] = float64(a)
		}
	}
	for i := range s.basic {
		s.basic[i] = len(s.matrix) + i
	}
	clear(s.basicValue)
	clear(s.nonbasicValue)
	s.pivots = 0
	s.Work += int64(len(s.basic) * len(s.nonbasic))
}

// Solve looks for a point near the last one, for as long as proceed, which it calls at each step, says so.
func (s *System) Solve(proceed func() bool) Outcome {
	if s.pivots > resetAfter {
		s.Reset()
	}
	s.start()
	for range 50 + 20*min(len(s.basic), len(s.nonbasic)) {
		i, bound := s.leaving()
		if i < 0 {
			return Feasible
		}
		change := bound - s.basicValue[i]
		k := s.entering(i, change)
		if k < 0 {
			s.certify(i, change)
			return Infeasible
		}
		s.move(k, change/s.rates[k][i])
		s.basicValue[i] = bound
		s.pivot(i, k)
		if !proceed() {
			return Undecided
		}
	}
	s.Reset()
	return Undecided
}

// start brings the nonbasics within their bounds and prices them. Any objective will do, so it
// takes one for which the present point is the best.
func (s *System) start() {
	for k, u := range s.nonbasic {
		b := s.bounds[u]
		value := min(max(s.nonbasicValue[k], b.Low), b.High)
		s.move(k, value-s.nonbasicValue[k])
		s.nonbasicValue[k] = value
		// Equal prices make the method stall, so they are moved apart.
		_, jitter := math.Modf(float64(u) * math.Phi)
		price := (1 + jitter) * s.scale[u]
		switch value {
		case b.Low:
			s.prices[k] = price
		case b.High:
			s.prices[k] = -price
		default:
			s.prices[k] = 0
		}
	}
	s.Work += int64(10 * len(s.nonbasic))
}

// move changes nonbasic k by step, and the basics with it.
func (s *System) move(k int, step float64) {
	if step != 0 && len(s.basic) > 0 {
		s.nonbasicValue[k] += step
		floats.AddScaled(s.basicValue, step, s.rates[k])
		s.Work += int64(10 + len(s.basic)/4)
	}
}

// leaving returns the basic that is furthest outside its bounds, with the nearer bound; or -1.
func (s *System) leaving() (row int, bound float64) {
	row = -1
	furthest := 0.0
	for i, u := range s.basic {
		b := &s.bounds[u]
		value := s.basicValue[i]
		nearer := b.High
		if value <= b.High+tolerance {
			if value >= b.Low-tolerance {
				continue
			}
			nearer = b.Low
		}
		distance := math.Abs(value-nearer) * s.scale[u]
		if b.Loose {
			distance *= looseWeight
		}
		if distance > furthest {
			row = i
			bound = nearer
			furthest = distance
		}
	}
	s.Work += int64(2 * len(s.basic))
	return row, bound
}

// entering returns the nonbasic that changes basic i at the lowest price, or -1.
// The tolerance makes it the steepest of those that cost nothing, which is the most stable.
func (s *System) entering(i int, change float64) int {
	column := -1
	lowest := math.Inf(1)
	for k, u := range s.nonbasic {
		rate := s.rates[k][i]
		if math.Abs(rate) < minPivot {
			continue
		}
		blocking := s.bounds[u].Low
		if rate*change > 0 {
			blocking = s.bounds[u].High
		}
		if s.nonbasicValue[k] == blocking {
			continue
		}
		if ratio := (math.Abs(s.prices[k]) + tolerance) / math.Abs(rate); ratio < lowest {
			column = k
			lowest = ratio
		}
	}
	s.Work += int64(6 * len(s.nonbasic))
	return column
}

// pivot exchanges basic i with nonbasic k.
func (s *System) pivot(i, k int) {
	column := s.rates[k]
	inverse := 1 / column[i]
	column[i] = 1
	for j, other := range s.rates {
		if j == k {
			continue
		}
		factor := -other[i] * inverse
		other[i] = 0
		if math.Abs(factor) > 1e-12 {
			floats.AddScaled(other, factor, column)
			s.prices[j] += factor * s.prices[k]
			s.Work += int64(8 + len(column)/5)
		}
	}
	floats.Scale(inverse, column)
	s.prices[k] *= inverse
	s.basic[i], s.nonbasic[k] = s.nonbasic[k], s.basic[i]
	s.basicValue[i], s.nonbasicValue[k] = s.nonbasicValue[k], s.basicValue[i]
	s.pivots++
}

// certify reads the multipliers off basic i, which no nonbasic can change as it must.
func (s *System) certify(i int, change float64) {
	s.certificate = s.certificate[:0]
	add := func(u int, value float64) {
		if u >= len(s.matrix) && math.Abs(value) >= minPivot {
			s.certificate = append(s.certificate, Multiplier{Row: u - len(s.matrix), Value: value})
		}
	}
	sign := -math.Copysign(1, change)
	add(s.basic[i], sign)
	for k, u := range s.nonbasic {
		add(u, -sign*s.rates[k][i])
	}
}

// Certificate returns, after Infeasible, multiples of rows whose sum no point within the bounds
// of the variables can satisfy. It is valid until the next Solve.
func (s *System) Certificate() []Multiplier { return s.certificate }

// Point returns the variables, and then the rows, where the last Solve stopped. It is valid until the next call.
func (s *System) Point() []float64 {
	for k, u := range s.nonbasic {
		s.point[u] = s.nonbasicValue[k]
	}
	for i, u := range s.basic {
		s.point[u] = s.basicValue[i]
	}
	s.Work += int64(len(s.point))
	return s.point
}
