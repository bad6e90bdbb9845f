package solver

import (
	"cmp"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver/internal/cdcl"
)

// Costs often come in groups of which at most one holds: the wages of one worker,
// the legs that leave one town, the values of one total. A plain sum knows nothing
// of such a group until its choice is made. So we join each group into a ladder,
// with a step "this group costs at least w" for each weight, priced at the rise
// from the step below. Ruling out the cheap choices then raises the sum at once,
// and ruling out the dear ones lowers its greatest value.

// The search for groups gets probingWork and a share of the work done so far. It
// cannot be stopped, so it also ends within a fraction of a second.
const (
	probingWork    = 4_000_000
	maxProbingWork = 150_000_000
)

// maxCases is the most ways for a tuple to hold that are probed one by one.
const maxCases = 8

// joinExclusive returns a sum that equals the given one in every answer set.
func (s *Solver) joinExclusive(sum *linearSum, cases map[cdcl.Lit][]cdcl.Lit) *linearSum {
	joined := &linearSum{constant: sum.constant}
	finder := newGroupFinder(&s.engine, sum.terms, &joined.constant)
	finder.cases = cases
	finder.deadline = s.engine.Work() + maxProbingWork
	lastWork := min(s.engine.Work()+probingWork+s.engine.Work()/2, finder.deadline)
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

	cases    map[cdcl.Lit][]cdcl.Lit // for some terms, literals of which one must hold with it
	deadline int64                   // in work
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
	probed := false
	f.probe(first, func(consequences []cdcl.Lit) {
		if probed {
			candidates = slices.DeleteFunc(candidates, f.isPossible)
			return
		}
		probed = true
		for _, l := range consequences {
			if at, known := f.index[l.Not()]; known && !f.taken[at] && at > first {
				candidates = append(candidates, at)
			}
		}
	})
	slices.Sort(candidates)
	group = append(group, f.terms[first])
	for len(candidates) > 0 && f.engine.Work() < f.deadline {
		member := candidates[0]
		candidates = candidates[1:]
		f.taken[member] = true
		group = append(group, f.terms[member])
		// If the probe fails, the member never holds, and so excludes all others.
		f.probe(member, func([]cdcl.Lit) { candidates = slices.DeleteFunc(candidates, f.isPossible) })
	}
	return group
}

func (f *groupFinder) isPossible(term int) bool {
	return f.engine.Value(f.terms[term].Lit) != cdcl.IsFalse
}

// probe calls inspect for each way in which a term can hold. When two choices have
// one price, their tuple alone decides neither, and so excludes nothing.
func (f *groupFinder) probe(term int, inspect func(consequences []cdcl.Lit)) {
	lit := f.terms[term].Lit
	if f.cases[lit] == nil {
		f.engine.Probe([]cdcl.Lit{lit}, inspect)
	}
	for _, way := range f.cases[lit] {
		f.engine.Probe([]cdcl.Lit{lit, way}, inspect)
	}
}

// casesOf returns a few literals of which one holds whenever a tuple does, or nil.
// They are its bodies, or the supports of an atom in its only body.
func (s *Solver) casesOf(tuple ground.Tuple, bodies []cdcl.Lit) []cdcl.Lit {
	few := func(cases []cdcl.Lit) bool { return 1 < len(cases) && len(cases) <= maxCases }
	if few(bodies) {
		return slices.Clone(bodies)
	}
	if len(bodies) != 1 {
		return nil
	}
	t := &s.translation
	for _, l := range tuple.Bodies[0] {
		if supports := t.supports[t.end[l.Atom()-1]:t.end[l.Atom()]]; l > 0 && few(supports) {
			return supports
		}
	}
	return nil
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
