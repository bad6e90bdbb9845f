package fit

import (
	"math"

	"github.com/loas/loas/internal/preference"
	"github.com/loas/loas/learner/table/internal/body"
)

// Validation is how a way of fitting did on units that it had not seen.
type Validation struct {
	Lexicographic bool
	Unit          Unit
	Units, Pairs  int // distinct ones that were held out
	// Agreement is the share of pairs with a preference that are put in order. A predicted tie counts a half.
	Agreement Estimate
	// TopOne, for choices, is the share of chosen items that come first. Tied leaders share the credit.
	TopOne Estimate

	outcomes []outcome
}

// Estimate is a share with its 95% interval.
type Estimate struct{ Share, Low, High float64 }

// outcome is the credit, from 0 to 1, for one test of one or two units.
type outcome struct {
	first, second  int32
	weight, credit float64
}

// validate measures the theory of each fold on that fold's held-out pairs. It
// returns nil if none of those has a preference.
func (s *sample) validate(table *body.Table, byFold []body.Theory) *Validation {
	v := &Validation{Unit: s.units.kind}
	var choices []outcome
	pairs := map[[2]int32]bool{}
	for i, fold := range s.folds {
		costs := table.Costs(byFold[i].Rules)
		v.outcomes = append(v.outcomes, s.outcomes(costs, fold.HeldOut)...)
		for _, p := range fold.HeldOut {
			if p.Label != preference.Tie {
				pairs[[2]int32{min(p.First, p.Second), max(p.First, p.Second)}] = true
			}
		}
		if s.Choices {
			for chosen, credit := range body.ChoiceCredits(costs.Compare, fold.HeldOut) {
				unit := s.units.of[chosen]
				choices = append(choices, outcome{first: unit, second: unit, weight: 1, credit: credit})
			}
		}
	}
	if len(v.outcomes) == 0 {
		return nil
	}
	v.Pairs = len(pairs)
	v.Agreement, v.Units = s.estimate(v.outcomes, v.Pairs)
	if s.Choices {
		v.TopOne, _ = s.estimate(choices, v.Pairs)
	}
	return v
}

func (s *sample) outcomes(costs body.Costs, pairs []body.Pair) []outcome {
	var outcomes []outcome
	for _, p := range pairs {
		if p.Label != preference.Tie {
			outcomes = append(outcomes, outcome{
				first:  s.units.of[p.First],
				second: s.units.of[p.Second],
				weight: float64(p.Penalty),
				credit: p.Label.Credit(costs.Compare(int(p.First), int(p.Second))),
			})
		}
	}
	return outcomes
}

// mean returns the mean credit and its variance. The outcomes of one unit are
// not independent, so their deviations are summed before they are squared.
func (s *sample) mean(outcomes []outcome) (mean, variance float64, units int) {
	var total float64
	for _, o := range outcomes {
		total += o.weight
		mean += o.weight * o.credit
	}
	mean /= total
	deviations := make([]float64, s.units.count)
	seen := make([]bool, s.units.count)
	for _, o := range outcomes {
		deviation := o.weight * (o.credit - mean) / total
		deviations[o.first] += deviation
		if o.second != o.first {
			deviations[o.second] += deviation
		}
		seen[o.first] = true
		seen[o.second] = true
	}
	for unit, deviation := range deviations {
		variance += deviation * deviation
		if seen[unit] {
			units++
		}
	}
	return mean, variance * float64(units) / float64(max(units-1, 1)), units
}

// estimate gives Wilson's interval, for as many independent trials as would vary as much.
func (s *sample) estimate(outcomes []outcome, pairs int) (_ Estimate, units int) {
	const (
		z = 1.96
		// The folds share their training items, which makes their mean vary more than its parts suggest.
		dependence = 1.5
	)
	p, variance, units := s.mean(outcomes)
	n := float64(min(units, pairs))
	if variance > 1e-12 {
		n = min(p*(1-p)/(dependence*variance), float64(pairs))
	}
	centre := (p + z*z/(2*n)) / (1 + z*z/n)
	reach := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n)) / (1 + z*z/n)
	return Estimate{Share: p, Low: min(max(0, centre-reach), p), High: max(min(1, centre+reach), p)}, units
}

// leads reports whether a is ahead of b by more than so many standard errors of their difference.
func (s *sample) leads(a, b *Validation, errors float64) bool {
	if a == nil || b == nil {
		return false
	}
	differences := make([]outcome, len(a.outcomes))
	for i, o := range a.outcomes {
		o.credit -= b.outcomes[i].credit
		differences[i] = o
	}
	lead, variance, _ := s.mean(differences)
	return lead > errors*math.Sqrt(variance)
}
