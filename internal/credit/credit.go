// Package credit estimates a share of right answers from tests that are not
// independent, such as many pairs among a few items.
package credit

import "math"

// Outcome is the credit, from 0 to 1, for one test of one or two units. Units are numbered from 0.
type Outcome struct {
	First, Second  int32
	Weight, Credit float64
}

// Estimate is a share with its 95% interval.
type Estimate struct{ Share, Low, High float64 }

// Mean returns the mean credit, its variance and the number of units. The outcomes of
// one unit are not independent, so their deviations are summed before they are squared.
func Mean(outcomes []Outcome) (mean, variance float64, units int) {
	var total float64
	var last int32
	for _, o := range outcomes {
		total += o.Weight
		mean += o.Weight * o.Credit
		last = max(last, o.First, o.Second)
	}
	mean /= total
	deviations := make([]float64, last+1)
	seen := make([]bool, last+1)
	for _, o := range outcomes {
		deviation := o.Weight * (o.Credit - mean) / total
		deviations[o.First] += deviation
		if o.Second != o.First {
			deviations[o.Second] += deviation
		}
		seen[o.First] = true
		seen[o.Second] = true
	}
	for unit, deviation := range deviations {
		variance += deviation * deviation
		if seen[unit] {
			units++
		}
	}
	return mean, variance * float64(units) / float64(max(units-1, 1)), units
}

// What the variance of a mean is multiplied by.
const (
	// OneFit is for outcomes of a single theory.
	OneFit = 1
	// Folds share their training items, which makes their mean vary more than its parts suggest.
	Folds = 1.5
)

// Interval gives Wilson's interval, for as many independent trials as would vary as
// much, and no more than the distinct tests. With no outcome it is all from 0 to 1.
func Interval(outcomes []Outcome, tests int, dependence float64) (_ Estimate, units int) {
	const z = 1.96
	if len(outcomes) == 0 {
		return Estimate{High: 1}, 0
	}
	p, variance, units := Mean(outcomes)
	n := float64(min(units, tests))
	if variance > 1e-12 {
		n = min(p*(1-p)/(dependence*variance), float64(tests))
	}
	centre := (p + z*z/(2*n)) / (1 + z*z/n)
	reach := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n)) / (1 + z*z/n)
	return Estimate{Share: p, Low: min(max(0, centre-reach), p), High: max(min(1, centre+reach), p)}, units
}
