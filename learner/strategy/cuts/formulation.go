package cuts

import (
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
	"github.com/loas/loas/learner/strategy/cuts/internal/simplex"
)

// knots makes the clauses of the formulation, each from its set of orderings.
//
// Variable c says that candidate c is used. The orderings' variables follow, and
// say that they are given up.
type knots struct {
	outcomes []learner.Outcome
	tieFails bitset.Set
	work     int64

	rightOn, wrongOn [][]int32 // by candidate: orderings
}

func newKnots(p *learner.Problem) *knots {
	n := len(p.Candidates)
	k := &knots{tieFails: p.TieFails(), rightOn: make([][]int32, n), wrongOn: make([][]int32, n)}
	if len(p.Levels) > 0 {
		k.outcomes = p.Outcomes(0)
	}
	for c, outcome := range k.outcomes {
		for o := range outcome.Decided.All() {
			if outcome.Wrong.Has(o) {
				k.wrongOn[c] = append(k.wrongOn[c], int32(o))
			} else {
				k.rightOn[c] = append(k.rightOn[c], int32(o))
			}
		}
	}
	return k
}

// leads reports whether candidate c decides some of set, and none wrongly.
func (k *knots) leads(c int, set bitset.Set) bool {
	return !k.outcomes[c].Wrong.Intersects(set) && k.outcomes[c].Decided.Intersects(set)
}

// peel lists rules for as long as one leads what is left of set, and takes what
// they decide out of it. Going first never harms a later rule, so no choice matters.
func (k *knots) peel(rules []int, set bitset.Set) (list []int) {
	for before := -1; before < len(list); {
		before = len(list)
		for _, c := range rules {
			if k.leads(c, set) {
				set.AndNot(k.outcomes[c].Decided)
				list = append(list, c)
			}
		}
		k.work += int64(len(rules) * len(set))
	}
	return list
}

// used returns the candidates that x uses at all.
func (k *knots) used(x []float64) (rules []int) {
	for c := range k.outcomes {
		if x[c] > minViolation {
			rules = append(rules, c)
		}
	}
	return rules
}

// arrange orders the rules that x uses so as to cover the orderings that it
// keeps. If that cannot be done, it also returns the set on which it got stuck.
func (k *knots) arrange(x []float64) (list []int, stuck bitset.Set) {
	givenUp := x[len(k.rightOn):]
	kept := bitset.New(len(givenUp))
	for o := range givenUp {
		if givenUp[o] < minViolation {
			kept.Add(o)
		}
	}
	if list = k.peel(k.used(x), kept); kept.Intersects(k.tieFails) {
		return list, kept
	}
	return list, nil
}

// shrink reduces a set on which rules get stuck to a minimal one.
func (k *knots) shrink(rules []int, set bitset.Set) bitset.Set {
	for _, o := range slices.Collect(set.All()) {
		if set.Has(o) {
			smaller := set.Clone()
			smaller.Remove(o)
			if k.peel(rules, smaller); smaller.Intersects(k.tieFails) {
				set = smaller
			}
		}
	}
	return set
}

func (k *knots) clause(set bitset.Set) *simplex.Row {
	row := &simplex.Row{Sign: 1, Bound: 1}
	for c := range k.outcomes {
		if k.leads(c, set) {
			row.Vars = append(row.Vars, int32(c))
		}
	}
	for o := range set.All() {
		row.Vars = append(row.Vars, int32(len(k.rightOn)+o))
	}
	k.work += int64(len(k.outcomes) * len(set))
	return row
}
