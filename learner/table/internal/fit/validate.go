package fit

import (
	"math"

	"github.com/loas/loas/internal/credit"
	"github.com/loas/loas/internal/preference"
	"github.com/loas/loas/learner/table/internal/body"
)

// Validation is how a way of fitting did on units that it had not seen.
type Validation struct {
	Lexicographic bool
	Unit          Unit
	Units, Pairs  int // distinct ones that were held out
	// Agreement is the share of pairs with a preference that are put in order. A predicted tie counts a half.
	Agreement credit.Estimate
	// TopOne, for choices, is the share of chosen items that come first. Tied leaders share the credit.
	TopOne credit.Estimate

	outcomes []credit.Outcome
}

// validate measures the theory of each fold on that fold's held-out pairs. It
// returns nil if none of those has a preference.
func (s *sample) validate(table *body.Table, byFold []body.Theory) *Validation {
	v := &Validation{Unit: s.units.kind}
	var choices []credit.Outcome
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
			for chosen, earned := range body.ChoiceCredits(costs.Compare, fold.HeldOut) {
				unit := s.units.of[chosen]
				choices = append(choices, credit.Outcome{First: unit, Second: unit, Weight: 1, Credit: earned})
			}
		}
	}
	if len(v.outcomes) == 0 {
		return nil
	}
	v.Pairs = len(pairs)
	v.Agreement, v.Units = credit.Interval(v.outcomes, v.Pairs, credit.Folds)
	if s.Choices {
		v.TopOne, _ = credit.Interval(choices, v.Pairs, credit.Folds)
	}
	return v
}

func (s *sample) outcomes(costs body.Costs, pairs []body.Pair) []credit.Outcome {
	var outcomes []credit.Outcome
	for _, p := range pairs {
		if p.Label != preference.Tie {
			outcomes = append(outcomes, credit.Outcome{
				First:  s.units.of[p.First],
				Second: s.units.of[p.Second],
				Weight: float64(p.Penalty),
				Credit: p.Label.Credit(costs.Compare(int(p.First), int(p.Second))),
			})
		}
	}
	return outcomes
}

// leads reports whether a is ahead of b by more than so many standard errors of their difference.
func leads(a, b *Validation, errors float64) bool {
	if a == nil || b == nil {
		return false
	}
	differences := make([]credit.Outcome, len(a.outcomes))
	for i, o := range a.outcomes {
		o.Credit -= b.outcomes[i].Credit
		differences[i] = o
	}
	lead, variance, _ := credit.Mean(differences)
	return lead > errors*math.Sqrt(variance)
}
