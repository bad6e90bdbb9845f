package grid

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loas/loas/experiments/report"
)

// Outcomes holds the finished cells, by key.
type Outcomes map[string]Outcome

// values lists a measure over the cells to which it applies.
func (o Outcomes) values(row Row, m Measure) []float64 {
	var values []float64
	for _, cell := range row.Cells {
		if value, ok := o[cell.Key].Values[m.Name]; ok {
			values = append(values, value)
		}
	}
	return values
}

// Mean is a measure's mean over a row, or NaN if it applies to no cell.
func (o Outcomes) Mean(row Row, m Measure) float64 { return stat.Mean(o.values(row, m), nil) }

// Total is a measure's sum over a row.
func (o Outcomes) Total(row Row, m Measure) float64 { return floats.Sum(o.values(row, m)) }

// Point is a row's mean, with its standard deviation as the spread.
func (o Outcomes) Point(x float64, row Row, m Measure) report.Point {
	return report.Point{X: x, Y: o.Mean(row, m), Spread: deviation(o.values(row, m))}
}

func deviation(values []float64) float64 {
	if len(values) < 2 {
		return 0
	}
	return stat.StdDev(values, nil)
}

// Difference is how far one row lies above another, subject by subject.
type Difference struct {
	Mean float64
	// Margin is half the width of the 95% interval from Student's t. It is infinite for one subject.
	Margin float64
}

// Clear reports whether the interval excludes zero.
func (d Difference) Clear() bool { return math.Abs(d.Mean) > d.Margin }

// Difference compares two rows whose cells all have the measure.
func (o Outcomes) Difference(row, baseline Row, m Measure) Difference {
	gaps := o.values(row, m)
	floats.Sub(gaps, o.values(baseline, m))
	d := Difference{Mean: stat.Mean(gaps, nil), Margin: math.Inf(1)}
	n := float64(len(gaps))
	if n > 1 {
		d.Margin = distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * deviation(gaps) / math.Sqrt(n)
	}
	return d
}

func (o Outcomes) complete(part Part) bool {
	for _, row := range part.Rows {
		for _, cell := range row.Cells {
			if _, ok := o[cell.Key]; !ok {
				return false
			}
		}
	}
	return true
}
