package deepen

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
)

// Rough costs in the units of learner.Run.Spend.
const (
	cellWork     = 4 // one candidate in one row
	nodeWork     = 90
	blockWork    = 90
	conflictWork = 15
	workPerCheck = 200_000 // between looks at the context and the budget
)

// firstPatience is a few milliseconds of work.
const firstPatience = 4_000_000

// Near the leaves a few conflicts are enough to end a branch; above them it
// pays to look for the narrowest.
const (
	conflictsNearLeaf = 12
	conflictsAbove    = 256
)

type search struct {
	ctx     context.Context
	problem *learner.Problem
	run     *learner.Run
	meter   *learner.Meter
	checker *learner.Checker
	table   *table
	open    []int // orderings that are not Fixed

	limit int64 // the highest score of interest

	// A hypothesis with a check that takes more than patience is put off, since
	// another may score as well and be easy. The round must then be repeated.
	patience int64
	putOff   bool

	// The current node.
	layout
	paid      []bool     // by ordering
	conflicts []conflict // a stack, shared by the nodes on the path
	repairs   []repair   // likewise
	unpaid    []int      // of the open orderings
}

// repair is a candidate to put in the slot with that index.
type repair struct{ candidate, slot int }

func newSearch(ctx context.Context, p *learner.Problem, run *learner.Run) (*search, error) {
	s := &search{
		ctx:      ctx,
		problem:  p,
		run:      run,
		meter:    run.NewMeter(ctx),
		checker:  p.NewChecker(),
		table:    newTable(p),
		patience: firstPatience,
		paid:     make([]bool, len(p.Orderings)),
	}
	s.meter.Batch = workPerCheck
	s.checker.SetMeter(s.meter)
	var rows []row
	for i, o := range p.Orderings {
		if err := s.charge(cellWork * len(p.Candidates)); err != nil {
			return nil, err
		}
		rows = append(rows, s.table.rowsOf(s.checker, i)...)
		if !p.Fixed(o) {
			s.open = append(s.open, i)
		}
	}
	// Rows that few candidates move come first, so the first block is usually enough.
	slices.SortStableFunc(rows, func(a, b row) int {
		return cmp.Compare(a.lowers.count+a.raises.count, b.lowers.count+b.raises.count)
	})
	for _, r := range rows {
		if err := s.charge(cellWork * len(p.Candidates)); err != nil {
			return nil, err
		}
		s.table.add(r)
	}
	s.layout = newLayout(s.table)
	return s, nil
}

// visit searches the hypotheses that extend the current one, which has
// committed to the given part of its score.
func (s *search) visit(score int64) error {
	if err := s.charge(nodeWork); err != nil {
		return err
	}
	base := len(s.conflicts)
	defer func() { s.conflicts = s.conflicts[:base] }()
	enough := conflictsAbove
	if classes := s.table.classes; len(classes) == 0 || s.limit-score <= classes[len(classes)-1].length {
		enough = conflictsNearLeaf
	}
	s.conflicts = s.rowConflicts(s.conflicts, 0, base+enough)
	if len(s.conflicts) == base {
		gaveUp, err := s.addSolvedConflict()
		switch {
		case err != nil:
			return err
		case gaveUp:
			s.putOff = true
			return nil
		case len(s.conflicts) == base:
			s.offer(score)
			return nil
		}
	}
	conflicts := s.conflicts[base:]
	s.meter.Count(int64(conflictWork * len(conflicts)))
	if narrowest := s.narrowest(conflicts, s.limit-score); narrowest != nil {
		return s.branch(*narrowest, conflicts, score)
	}
	return nil
}

func (s *search) charge(work int) error {
	s.meter.Spend(int64(work))
	return s.meter.Err()
}

// offer ends a branch at a hypothesis that fails only orderings already paid
// for. Those fail in every extension too, so no extension scores less.
func (s *search) offer(score int64) {
	s.run.Offer(s.hypothesis(), score)
	s.limit = min(s.limit, score-1)
}

// narrowest returns the conflict that promises the fewest branches, or nil if
// one of them cannot be resolved within the budget.
func (s *search) narrowest(conflicts []conflict, budget int64) *conflict {
	var best *conflict
	var fewest int
	for i := range conflicts {
		c := &conflicts[i]
		if c.cheapest() > budget {
			return nil
		}
		width := 0
		for at := c.from; at <= c.to; at++ {
			if s.hasRoom(at) {
				width += c.repairs.count
			}
		}
		if c.penalty <= budget {
			width += width/2 + 1 // paying leaves the search as wide as it was
		}
		if best == nil || width < fewest {
			best = c
			fewest = width
		}
	}
	return best
}

// branch tries each repair of c, barring those before it, and then pays for c.
func (s *search) branch(c conflict, conflicts []conflict, score int64) error {
	base := len(s.repairs)
	s.listRepairs(c, conflicts, s.limit-score)
	repairs := s.repairs[base:]
	defer func() {
		for _, r := range repairs {
			s.slots[r.slot].available.Add(r.candidate)
		}
		s.repairs = s.repairs[:base]
	}()
	for _, r := range repairs {
		s.slots[r.slot].available.Remove(r.candidate)
		if err := s.try(r, score+s.problem.Candidates[r.candidate].Length); err != nil {
			return err
		}
	}
	if score+c.penalty > s.limit {
		return nil
	}
	s.paid[c.ordering] = true
	defer func() { s.paid[c.ordering] = false }()
	return s.visit(score + c.penalty)
}

// listRepairs pushes the repairs of c that fit the budget onto s.repairs.
//
// After a rule is added, a conflict that the rest of the budget cannot resolve
// must have been resolved by that rule. So the rule is among its repairs too.
func (s *search) listRepairs(c conflict, conflicts []conflict, budget int64) {
	for _, class := range s.table.classes {
		if class.length > budget {
			break
		}
		left := budget - class.length
		from, to := c.from, c.to
		var buffer [conflictsNearLeaf]bitset.Set
		also := buffer[:0]
		for i := range conflicts {
			if other := &conflicts[i]; other.cheapest() > left {
				from, to = max(from, other.from), min(to, other.to)
				if len(also) < len(buffer) {
					also = append(also, other.repairs.candidates)
				}
			}
		}
		for w := class.begin / 64; w*64 < class.end && from <= to; w++ {
			word := c.repairs.candidates[w] & class.mask(w)
			for i := 0; i < len(also) && word != 0; i++ {
				word &= also[i][w]
			}
			for at := from; at <= to && word != 0; at++ {
				if !s.hasRoom(at) {
					continue
				}
				for free := word & s.slots[at].available[w]; free != 0; free &= free - 1 { // each set bit
					s.repairs = append(s.repairs, repair{w*64 + bits.TrailingZeros64(free), at})
				}
			}
		}
		s.meter.Count(int64(2*len(conflicts) + (class.end-class.begin)/8))
	}
}

func (s *search) try(r repair, score int64) error {
	if score > s.limit {
		return nil
	}
	at := s.put(r.candidate, r.slot)
	defer s.take(r.candidate, at)
	return s.visit(score)
}
