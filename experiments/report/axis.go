package report

import (
	"math"
	"slices"
	"strconv"
)

// Axis describes one side of a plot. The zero value is linear and fits the data.
type Axis struct {
	Label string
	// Log asks for a logarithmic scale. Values of zero or less, which it
	// cannot show, are drawn at its lower end.
	Log bool
	// Min and Max fix the range if Min < Max. Values beyond it are drawn at its ends.
	Min, Max float64
	// Ticks, if any, replace the automatic ones.
	Ticks []Tick
}

// Tick is a labelled position on an axis.
type Tick struct {
	At    float64
	Label string
}

// span is the range that an axis shows.
type span struct{ low, high float64 }

func (s span) clamp(v float64) float64 { return min(max(v, s.low), s.high) }

func (pt Point) finite() bool {
	sum := pt.X + pt.Y
	return !math.IsNaN(sum) && !math.IsInf(sum, 0)
}

func (p Plot) ranges() (x, y span) {
	var xs, ys []float64
	for _, s := range p.Series {
		for _, pt := range s.Points {
			if !pt.finite() {
				continue
			}
			xs = append(xs, pt.X)
			ys = append(ys, pt.Y)
			if s.Style == Bars {
				xs = append(xs, 0)
			}
			if pt.Spread > 0 && !math.IsInf(pt.Spread, 0) {
				ys = append(ys, pt.Y-pt.Spread, pt.Y+pt.Spread)
			}
		}
	}
	return p.X.fit(xs), p.Y.fit(ys)
}

// fit gives a range that holds the values and the ticks, is never empty, and
// is positive on a logarithmic axis.
func (a Axis) fit(values []float64) span {
	if a.Min < a.Max && (a.Min > 0 || !a.Log) {
		return span{a.Min, a.Max}
	}
	for _, t := range a.Ticks {
		values = append(values, t.At)
	}
	s := span{math.Inf(1), math.Inf(-1)}
	belowScale := false
	for _, v := range values {
		if a.Log && v <= 0 {
			belowScale = true
			continue
		}
		s = span{min(s.low, v), max(s.high, v)}
	}
	if s.low > s.high {
		s = span{1, 1}
	}
	if a.Log {
		if belowScale || s.low == s.high {
			s.low /= 2
		}
		if len(a.Ticks) > 0 {
			return span{s.low / 1.2, s.high * 1.2}
		}
		return span{math.Pow10(int(math.Floor(math.Log10(s.low)))), math.Pow10(int(math.Ceil(math.Log10(s.high))))}
	}
	margin := (s.high - s.low) * 0.04
	if margin == 0 {
		margin = max(1, math.Abs(s.low)/10)
	}
	return span{s.low - margin, s.high + margin}
}

// ticks returns the labelled positions within s.
func (a Axis) ticks(s span) []Tick {
	ticks := slices.Clone(a.Ticks)
	switch {
	case len(ticks) > 0:
	case a.Log && s.high >= 10*s.low:
		ticks = decades(s)
	default:
		ticks = roundTicks(s)
	}
	return slices.DeleteFunc(ticks, func(t Tick) bool { return s.clamp(t.At) != t.At })
}

// scale returns the function that puts s between two coordinates.
func (a Axis) scale(s span, from, to float64) func(float64) float64 {
	warp := func(v float64) float64 { return v }
	if a.Log {
		warp = math.Log
	}
	return func(v float64) float64 {
		return from + (to-from)*(warp(s.clamp(v))-warp(s.low))/(warp(s.high)-warp(s.low))
	}
}

// maxTicks keeps the labels of an axis from touching.
const maxTicks = 8

func decades(s span) []Tick {
	first := int(math.Floor(math.Log10(s.low)))
	last := int(math.Ceil(math.Log10(s.high)))
	var ticks []Tick
	for e := first; e <= last; e += (last-first)/maxTicks + 1 {
		ticks = append(ticks, Tick{math.Pow10(e), strconv.FormatFloat(math.Pow10(e), 'g', -1, 64)})
	}
	return ticks
}

// roundTicks marks the multiples of 1, 2 or 5 times a power of ten.
func roundTicks(s span) []Tick {
	least := (s.high - s.low) / maxTicks
	exponent := int(math.Floor(math.Log10(least)))
	step := math.Pow10(exponent)
	switch {
	case 2*step >= least:
		step *= 2
	case 5*step >= least:
		step *= 5
	default:
		step *= 10
		exponent++
	}
	var ticks []Tick
	for i := range maxTicks + 1 {
		at := (math.Ceil(s.low/step) + float64(i)) * step
		ticks = append(ticks, Tick{at, strconv.FormatFloat(at, 'f', max(0, -exponent), 64)})
	}
	return ticks
}
