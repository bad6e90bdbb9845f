package presolve

import (
	"context"
	"slices"

	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/bitset"
	"github.com/loas/loas/learner/internal/costmodel"
)

// Outcome converts from learner.Outcome, which explains its fields.
type Outcome struct {
	Decided bitset.Set
	Wrong   bitset.Set
}

// DecisionList is a problem with one rule per level and one answer set per
// example. Its candidates are shortest first.
type DecisionList struct {
	Space
	Orderings        []costmodel.Ordering
	Outcomes         []Outcome // by candidate, on a level of its own
	BackgroundLevels []int     // the levels that have background costs
}

// maxRivals limits how many candidates each one is tested against, so that the
// test stays linear in a large space. The short ones come first, and dominate most.
const maxRivals = 512

// Undominated returns the candidates less those that never pay for themselves
// or that an earlier one can always replace.
//
// A level leaves each ordering right, wrong or to the levels below. Nothing
// beats right and nothing is worse than wrong. So if a is no longer than b, and
// on every ordering a is right, or b is wrong, or both tie, then putting a in
// the place of b never raises a score.
func (d *DecisionList) Undominated(ctx context.Context, threads int) ([]int, error) {
	n := len(d.Candidates)
	needed := make([]bool, n)
	threads = parallel.Worth(threads, n*min(n, maxRivals))
	err := parallel.For(ctx, threads, n, func(_, c int) error {
		needed[c] = d.meetsBackground(c) || d.paysOff(c) && !d.isDominated(c)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var kept []int
	for c := range n {
		if needed[c] {
			kept = append(kept, c)
		}
	}
	return kept, nil
}

// meetsBackground reports whether a candidate can share a level with
// background costs, where its own outcome does not tell what it does.
func (d *DecisionList) meetsBackground(c int) bool {
	return slices.ContainsFunc(d.BackgroundLevels, func(level int) bool { return d.allows(c, level) })
}

// paysOff reports whether the orderings that a candidate gets right are worth
// more than its length. If not, removing it from a hypothesis never does harm.
func (d *DecisionList) paysOff(c int) bool {
	var gain int64
	for o := range d.Outcomes[c].Decided.All() {
		if d.Outcomes[c].Wrong.Has(o) {
			continue
		}
		gain += d.Orderings[o].Penalty
		if isHard(d.Orderings[o]) || gain > d.Candidates[c].Length {
			return true
		}
	}
	return false
}

// isDominated looks only at earlier candidates. The one that it finds may itself
// be dropped, but only for a yet earlier one or for nothing at all.
func (d *DecisionList) isDominated(c int) bool {
	for rival := range min(c, maxRivals) {
		if dominates(d.Outcomes[rival], d.Outcomes[c]) && d.standsWherever(rival, c) {
			return true
		}
	}
	return false
}

func dominates(a, b Outcome) bool {
	for w := range a.Decided {
		aRight := a.Decided[w] &^ a.Wrong[w]
		eitherDecides := a.Decided[w] | b.Decided[w]
		if eitherDecides&^(aRight|b.Wrong[w]) != 0 {
			return false
		}
	}
	return true
}
