package deepen

import (
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
)

// slot is a place where a rule can be added.
type slot struct {
	columns   []int // its rules, after any background
	rules     int
	available bitset.Set // not in the slot, nor tried there by an earlier branch
	gap       bool       // it stands for all the levels between its neighbours
}

// layout is the hypothesis under construction, as slots from the highest down.
//
// Normally each level is a slot. But if only the order of the levels matters,
// it would be wasteful to try a rule on each of them. Then there is one gap at
// first, and a rule put in a gap opens a level there, with a gap on each side.
type layout struct {
	slots    []*slot
	unopened int // levels left for gaps to open
	multiWC  bool
	nextTwin []int
	spare    []*slot
}

func newLayout(t *table) layout {
	p := t.problem
	l := layout{multiWC: p.MultiWC, nextTwin: twins(t)}
	if p.LevelsAlike() {
		l.slots = []*slot{{available: l.firstChoices(p, 0), gap: true}}
		l.unopened = len(p.Levels)
		return l
	}
	for level := range p.Levels {
		s := &slot{available: l.firstChoices(p, level)}
		if p.Levels[level].Background != nil {
			s.columns = []int{t.backgroundColumn(level)}
		}
		l.slots = append(l.slots, s)
	}
	return l
}

// firstChoices returns the candidates that a level may take first.
func (l *layout) firstChoices(p *learner.Problem, level int) bitset.Set {
	set := bitset.New(len(p.Candidates))
	for c := range p.Candidates {
		if p.Candidates[c].Allows(level) {
			set.Add(c)
		}
	}
	for _, twin := range l.nextTwin {
		if twin != noTwin {
			set.Remove(twin)
		}
	}
	return set
}

func (l *layout) hasRoom(at int) bool {
	if l.slots[at].gap {
		return l.unopened > 0
	}
	return l.multiWC || l.slots[at].rules == 0
}

// put adds a candidate that has just been taken out of the slot's available
// ones, and returns the index of the slot that now holds it.
func (l *layout) put(candidate, at int) int {
	if gap := l.slots[at]; gap.gap {
		// The new level is the highest in the gap to hold this candidate.
		opened, below := l.like(gap, false), l.like(gap, true)
		below.available.Add(candidate)
		at++
		l.slots = slices.Insert(l.slots, at, opened, below)
		l.unopened--
	}
	s := l.slots[at]
	s.columns = append(s.columns, candidate)
	s.rules++
	if twin := l.nextTwin[candidate]; twin != noTwin {
		s.available.Add(twin)
	}
	return at
}

// take undoes the latest put, which returned at.
func (l *layout) take(candidate, at int) {
	s := l.slots[at]
	s.columns = s.columns[:len(s.columns)-1]
	s.rules--
	if twin := l.nextTwin[candidate]; twin != noTwin {
		s.available.Remove(twin)
	}
	if s.rules == 0 && l.slots[0].gap {
		l.spare = append(l.spare, l.slots[at:at+2]...)
		l.slots = slices.Delete(l.slots, at, at+2)
		l.unopened++
	}
}

// like returns an empty slot that bars what model bars.
func (l *layout) like(model *slot, gap bool) *slot {
	if len(l.spare) == 0 {
		l.spare = append(l.spare, &slot{})
	}
	s := l.spare[len(l.spare)-1]
	l.spare = l.spare[:len(l.spare)-1]
	s.available = append(s.available[:0], model.available...)
	s.gap = gap
	return s
}

func (l *layout) hypothesis() learner.Hypothesis {
	var h learner.Hypothesis
	level := 0
	for _, s := range l.slots {
		if s.gap {
			continue
		}
		for _, candidate := range s.columns[len(s.columns)-s.rules:] {
			h = append(h, learner.Rule{Candidate: candidate, Level: level})
		}
		level++
	}
	return h
}
