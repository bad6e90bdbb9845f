package cuts

import (
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
	"github.com/loas/loas/learner/strategy/cuts/internal/simplex"
)

// formulation makes the clauses, each from its set of orderings.
//
// Variable c says that candidate c is used. The orderings' variables follow, and
// say that they are given up.
type formulation struct {
	outcomes []learner.Outcome
	tieFails bitset.Set
	work     int64

	rightOn, wrongOn [][]int32 // by candidate: orderings
}

func newFormulation(p *learner.Problem) *formulation {
	n := len(p.Candidates)
	f := &formulation{tieFails: p.TieFails(), rightOn: make([][]int32, n), wrongOn: make([][]int32, n)}
	if len(p.Levels) > 0 {
		f.outcomes = p.Outcomes(0)
	}
	for c, outcome := range f.outcomes {
		wrong := outcome.Wrong.Count()
		f.wrongOn[c] = make([]int32, 0, wrong)
		f.rightOn[c] = make([]int32, 0, outcome.Decided.Count()-wrong)
		for o := range outcome.Decided.All() {
			if outcome.Wrong.Has(o) {
				f.wrongOn[c] = append(f.wrongOn[c], int32(o))
			} else {
				f.rightOn[c] = append(f.rightOn[c], int32(o))
			}
		}
	}
	return f
}

// leads reports whether candidate c decides some of set, and none wrongly.
func (f *formulation) leads(c int, set bitset.Set) bool {
	return !f.outcomes[c].Wrong.Intersects(set) && f.outcomes[c].Decided.Intersects(set)
}

// listGreedily lists rules for as long as one leads what is left of set, and takes what
// they decide out of it. Going first never harms a later rule, so no choice matters.
func (f *formulation) listGreedily(rules []int, set bitset.Set) (list []int) {
	for before := -1; before < len(list); {
		before = len(list)
		for _, c := range rules {
			if f.leads(c, set) {
				set.AndNot(f.outcomes[c].Decided)
				list = append(list, c)
			}
		}
		f.work += int64(len(rules) * len(set))
	}
	return list
}

// used returns the candidates that x uses at all.
func (f *formulation) used(x []float64) (rules []int) {
	for c := range f.outcomes {
		if x[c] > minViolation {
			rules = append(rules, c)
		}
	}
	return rules
}

// arrange orders the rules that x uses so as to cover the orderings that it
// keeps. If that cannot be done, it also returns the set on which it got stuck.
func (f *formulation) arrange(x []float64) (list []int, stuck bitset.Set) {
	givenUp := x[len(f.rightOn):]
	kept := bitset.New(len(givenUp))
	for o := range givenUp {
		if givenUp[o] < minViolation {
			kept.Add(o)
		}
	}
	list = f.listGreedily(f.used(x), kept)
	if kept.Intersects(f.tieFails) {
		return list, kept
	}
	return list, nil
}

// shrink reduces a set on which rules get stuck to a minimal one.
func (f *formulation) shrink(rules []int, set bitset.Set) bitset.Set {
	for _, o := range slices.Collect(set.All()) {
		if set.Has(o) {
			smaller := set.Clone()
			smaller.Remove(o)
			f.listGreedily(rules, smaller)
			if smaller.Intersects(f.tieFails) {
				set = smaller
			}
		}
	}
	return set
}

func (f *formulation) clause(set bitset.Set) *simplex.Row {
	row := &simplex.Row{Sign: 1, Bound: 1}
	for c := range f.outcomes {
		if f.leads(c, set) {
			row.Vars = append(row.Vars, int32(c))
		}
	}
	for o := range set.All() {
		row.Vars = append(row.Vars, int32(len(f.rightOn)+o))
	}
	f.work += int64(len(f.outcomes) * len(set))
	return row
}
