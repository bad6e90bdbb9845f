package deepen

import (
	"math/bits"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
)

// conflict says that every larger hypothesis pays for an ordering unless it
// adds one of some candidates in one of the slots from..to.
type conflict struct {
	ordering int
	penalty  int64
	repairs  *movers
	from, to int
}

// cheapest is the least that resolving the conflict adds to the score.
func (c *conflict) cheapest() int64 { return min(c.penalty, c.repairs.shortest) }

// conflictOf explains a row that came out as got in the slot with that index.
//
// A level's sum moves down only by a candidate that lowers it. A row that is
// too high on one level can be saved there or, if it accepts Less, on one above.
func (s *search) conflictOf(r *row, got learner.Relation, at int) conflict {
	c := conflict{ordering: r.ordering, penalty: r.penalty, to: at}
	switch {
	case got == learner.Equal && r.accept == learner.Less|learner.Greater:
		c.repairs = s.either(r.lowers, r.raises)
	case got == learner.Equal && r.accept == 0:
		c.repairs = &r.lowers
		c.to = -1 // no slot can mend it
	case got == learner.Greater || got == learner.Equal && r.accept == learner.Less:
		c.repairs = &r.lowers
	default:
		c.repairs = &r.raises
	}
	if r.accept == learner.Equal {
		c.from = at
	}
	return c
}

func (s *search) either(a, b movers) *movers {
	both := &movers{candidates: make(bitset.Set, len(a.candidates))}
	for w := range both.candidates {
		both.candidates[w] = a.candidates[w] | b.candidates[w]
	}
	s.table.measure(both)
	return both
}

// rowConflicts appends the conflicts of failing rows from one block on,
// stopping at the end of a block once it has enough.
func (s *search) rowConflicts(found []conflict, firstBlock, enough int) []conflict {
	t := s.table
	collect := func(b int, rows uint64, got learner.Relation, at int) {
		for ; rows != 0; rows &= rows - 1 { // each set bit, lowest first
			if r := &t.rows[b*64+bits.TrailingZeros64(rows)]; !s.paid[r.ordering] {
				found = append(found, s.conflictOf(r, got, at))
			}
		}
	}
	for b := firstBlock; b < len(t.blocks) && len(found) < enough; b++ {
		block := &t.blocks[b]
		tied := block.rows
		for at, slot := range s.slots {
			if len(slot.columns) == 0 {
				continue
			}
			sum := t.sum(b, slot.columns, tied)
			collect(b, sum.less&^block.accepts.less, learner.Less, at)
			collect(b, sum.greater&^block.accepts.greater, learner.Greater, at)
			tied &^= sum.less | sum.greater
		}
		collect(b, tied&^block.ties, learner.Equal, len(s.slots)-1)
		s.meter.Count(blockWork)
	}
	return found
}

// addSolvedConflict tests the orderings that rows only approximate, and pushes
// the conflict of one that fails. A violating pair becomes a new row.
func (s *search) addSolvedConflict() (gaveUp bool, err error) {
	s.unpaid = s.unpaid[:0]
	for _, ordering := range s.open {
		if !s.paid[ordering] {
			s.unpaid = append(s.unpaid, ordering)
		}
	}
	return s.checker.CheckEach(s.ctx, s.hypothesis(), s.unpaid, s.patience, func(ordering int, v learner.Verdict) bool {
		if !v.Covered {
			copy(s.open[1:], s.open[:slices.Index(s.open, ordering)]) // what failed last is likely to fail next
			s.open[0] = ordering
			s.conflicts = append(s.conflicts, s.explain(ordering, v))
		}
		return v.Covered
	})
}

func (s *search) explain(ordering int, verdict learner.Verdict) conflict {
	t, o := s.table, s.problem.Orderings[ordering]
	if verdict.Witnessed {
		t.add(t.newRow(ordering, o.Accept, t.fromProfiles(verdict.First, verdict.Second)))
		return s.rowConflicts(nil, len(t.blocks)-1, 1)[0] // no older row fails
	}
	// No pair is accepted. Rules that lower no pair's difference cannot make one
	// Less, nor bring one down to Equal; and the same upwards.
	down := t.newRow(ordering, o.Accept, t.fromRanges(s.checker, o.First, o.Second))
	up := t.newRow(ordering, o.Accept, t.fromRanges(s.checker, o.Second, o.First))
	c := conflict{ordering: ordering, penalty: down.penalty, to: len(s.slots) - 1}
	switch o.Accept &^ learner.Equal {
	case learner.Less:
		c.repairs = &down.lowers
	case learner.Greater:
		c.repairs = &up.lowers
	default:
		c.repairs = s.either(down.lowers, up.lowers)
	}
	return c
}
