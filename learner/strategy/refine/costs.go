package refine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner"
)

// side is a copy of one example of a requirement.
type side struct {
	copied
	guarded *ground.Guarded
}

// gapGroup is weak constraints that have one term of their gaps in common. A gap
// is the cost of the first side less that of the second.
type gapGroup struct {
	term
	weaks []int32
}

// costsCompare returns a literal for "the costs of two sides stand in this relation".
func (e *encoder) costsCompare(first, second side, relation learner.Relation) ground.Lit {
	c := e.circuit
	gaps := map[int][]term{} // by priority
	for _, level := range first.guarded.Program.Levels {
		gaps[level.Priority] = e.appendCost(gaps[level.Priority], first, level.Cost, 1)
	}
	for _, level := range second.guarded.Program.Levels {
		gaps[level.Priority] = e.appendCost(gaps[level.Priority], second, level.Cost, -1)
	}
	groups := e.gapGroups(first, second)
	for _, priority := range slices.Sorted(maps.Keys(e.options.levels)) {
		for _, g := range groups {
			picked := e.options.guardOf(c, optionsOf(g.weaks, e.options.levels[priority]))
			gaps[priority] = append(gaps[priority], term{c.and(picked, g.lit), g.weight})
		}
	}
	// From the lowest level up, each decides or leaves it to those below.
	holds := constant(relation.Has(learner.Equal))
	for _, priority := range slices.Sorted(maps.Keys(gaps)) {
		gap := merged(gaps[priority])
		less := -c.atLeast(gap, 0)
		greater := c.atLeast(gap, 1)
		holds = e.decidedBy(less, relation.Has(learner.Less), holds)
		holds = e.decidedBy(greater, relation.Has(learner.Greater), holds)
	}
	return holds
}

// decidedBy returns a literal for "accepted if the outcome holds, and else otherwise".
func (e *encoder) decidedBy(outcome ground.Lit, accepted bool, otherwise ground.Lit) ground.Lit {
	if accepted {
		return e.circuit.or(outcome, otherwise)
	}
	return e.circuit.and(-outcome, otherwise)
}

func optionsOf(weaks []int32, onLevel []int32) []int32 {
	var options []int32
	for _, w := range weaks {
		if onLevel[w] != noOption {
			options = append(options, onLevel[w])
		}
	}
	return options
}

// gapGroups returns the terms of the gaps of all weak constraints. If a level takes
// one, those with an equal term share it, for it then counts once whichever is picked.
func (e *encoder) gapGroups(first, second side) []gapGroup {
	var groups []gapGroup
	places := map[term]int{}
	var gap []term
	for w := range first.guarded.Costs {
		gap = e.appendCost(gap[:0], first, first.guarded.Costs[w], 1)
		gap = e.appendCost(gap, second, second.guarded.Costs[w], -1)
		for _, t := range merged(gap) {
			at, known := places[t]
			if !known || e.problem.MultiWC {
				at = len(groups)
				places[t] = at
				groups = append(groups, gapGroup{term: t})
			}
			groups[at].weaks = append(groups[at].weaks, int32(w))
		}
	}
	return groups
}

func (e *encoder) appendCost(terms []term, s side, cost ground.Cost, sign int64) []term {
	terms = append(terms, term{always, sign * cost.Constant})
	var bodies, lits []ground.Lit
	for _, tuple := range cost.Tuples {
		bodies = bodies[:0]
		for _, body := range tuple.Bodies {
			lits = lits[:0]
			for _, l := range body {
				lits = append(lits, s.lit(l))
			}
			bodies = append(bodies, e.circuit.and(lits...))
		}
		terms = append(terms, term{e.circuit.or(bodies...), sign * tuple.Weight})
	}
	return terms
}

// merged rewrites terms, in place, with one for each literal and none that adds nothing.
func merged(terms []term) []term {
	slices.SortFunc(terms, func(a, b term) int { return cmp.Compare(a.lit, b.lit) })
	sums := terms[:0]
	for _, t := range terms {
		if last := len(sums) - 1; last >= 0 && sums[last].lit == t.lit {
			sums[last].weight += t.weight
		} else {
			sums = append(sums, t)
		}
	}
	return slices.DeleteFunc(sums, func(t term) bool { return t.weight == 0 || t.lit == never })
}
