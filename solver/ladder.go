package solver

import (
	"cmp"
	"slices"

	"github.com/loas/loas/solver/internal/cdcl"
)

// Costs often come in groups of which at most one holds: the wages of one worker,
// the legs that leave one town, the values of one total. A plain sum knows nothing
// of such a group until its choice is made. So we join each group into a ladder,
// with a step "this group costs at least w" for each weight, priced at the rise
// from the step below. Ruling out the cheap choices then raises the sum at once,
// and ruling out the dear ones lowers its greatest value.

// probingWork limits the search for groups, beyond a share of the work done so far.
const probingWork = 4_000_000

// joinExclusive returns a sum that equals the given one in every answer set.
func (s *Solver) joinExclusive(sum *linearSum) *linearSum {
	joined := &linearSum{constant: sum.constant}
	finder := newGroupFinder(&s.engine, sum.terms, &joined.constant)
	lastWork := s.engine.Work() + probingWork + s.engine.Work()/2
	for first := range finder.terms {
		if finder.taken[first] {
			continue
		}
		group := finder.terms[first : first+1]
		if s.engine.Work() < lastWork {
			group = finder.groupFrom(first)
		}
		if len(group) == 1 {
			joined.terms = append(joined.terms, group[0])
		} else {
			s.addLadder(joined, group)
		}
	}
	return joined
}

// groupFinder finds, by propagation alone, terms that exclude each other.
type groupFinder struct {
	engine *cdcl.Solver
	terms  []cdcl.Term
	index  map[cdcl.Lit]int // into terms
	taken  []bool
}

// newGroupFinder merges the terms with the same literal, and moves the fixed ones to constant.
func newGroupFinder(engine *cdcl.Solver, terms []cdcl.Term, constant *int64) *groupFinder {
	f := &groupFinder{engine: engine, index: make(map[cdcl.Lit]int, len(terms))}
	for _, t := range terms {
		switch engine.Value(t.Lit) {
		case cdcl.IsTrue:
			*constant += t.Weight
		case cdcl.Unknown:
			if at, known := f.index[t.Lit]; known {
				f.terms[at].Weight += t.Weight
			} else {
				f.index[t.Lit] = len(f.terms)
				f.terms = append(f.terms, t)
			}
		}
	}
	f.taken = make([]bool, len(f.terms))
	engine.Charge(len(terms) * 5 * workPerTuple)
	return f
}

// groupFrom grows a group greedily, in the order of the tuples, since the
// grounder writes those of one choice together.
func (f *groupFinder) groupFrom(first int) []cdcl.Term {
	var group []cdcl.Term
	var candidates []int
	f.engine.Probe([]cdcl.Lit{f.terms[first].Lit}, func(consequences []cdcl.Lit) {
		for _, l := range consequences {
			if at, known := f.index[l.Not()]; known && !f.taken[at] && at > first {
				candidates = append(candidates, at)
			}
		}
	})
	slices.Sort(candidates)
	group = append(group, f.terms[first])
	for len(candidates) > 0 {
		member := candidates[0]
		candidates = candidates[1:]
		f.taken[member] = true
		group = append(group, f.terms[member])
		// If the probe fails, the member never holds, and so excludes all others.
		f.engine.Probe([]cdcl.Lit{f.terms[member].Lit}, func([]cdcl.Lit) {
			compatible := func(at int) bool { return f.engine.Value(f.terms[at].Lit) != cdcl.IsFalse }
			candidates = slices.DeleteFunc(candidates, compatible)
		})
	}
	return group
}

// addLadder adds to sum what a group of exclusive terms costs.
func (s *Solver) addLadder(sum *linearSum, group []cdcl.Term) {
	lits := make([]cdcl.Lit, len(group))
	for i, t := range group {
		lits[i] = t.Lit
	}
	// With the choice of none of them, exactly one choice holds.
	if none := s.gates.or(lits...).Not(); s.engine.Probe([]cdcl.Lit{none}, nil) {
		group = append(group, cdcl.Term{Lit: none})
	} else {
		s.engine.Add(none.Not())
	}
	slices.SortStableFunc(group, func(a, b cdcl.Term) int { return cmp.Compare(b.Weight, a.Weight) })
	dearer := cdcl.False // the step above
	for len(group) > 0 {
		weight := group[0].Weight
		lits = lits[:0]
		for ; len(group) > 0 && group[0].Weight == weight; group = group[1:] {
			lits = append(lits, group[0].Lit)
			s.engine.Add(group[0].Lit.Not(), dearer.Not())
		}
		lits = append(lits, dearer)
		if len(group) == 0 {
			s.engine.Add(lits...)
			sum.constant += weight
			return
		}
		dearer = s.gates.or(lits...)
		sum.terms = append(sum.terms, cdcl.Term{Weight: weight - group[0].Weight, Lit: dearer})
	}
}
