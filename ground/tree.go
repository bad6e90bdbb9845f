package ground

import (
	"slices"
	"sort"

	"github.com/loas/loas/internal/grow"
)

// tree is the joins of a family, in which bodies that begin alike share branches.
// It has a branch for nearly every candidate, so these are small: the steps are in the moves.
type tree struct {
	family *family
	root   branch

	branches, moves, heads, depth, slots int
}

type branchKind uint8

const (
	plainBranch    branchKind = iota
	dispatchBranch            // its move matches a template, whose constants pick a child; these are sorted
	partBranch
)

// branch is a move, and what follows each of its matches.
type branch struct {
	move        *move
	children    []branch
	conclusions []conclusion
	number      int32
	depth       int16
	anchor      int16 // the depth below which no move changes the heads of the conclusions
	lastAnchor  int16 // the deepest anchor here or further on
	kind        branchKind
}

type conclusion struct {
	head *headPlan
	*variants
}

// part is literals that only have to hold somehow, given the values of some variables.
type part struct {
	number value
	chain  []branch
	slots  int
}

// walk is a worker's place in a tree.
type walk struct {
	origin origin
	family *family
	branch *branch // whose move is in hand
	enough bool    // more matches of that move would add nothing

	clock int64   // counts the branches entered
	path  []entry // by depth
	marks []marks // by branch

	boundAt []int64       // by number of slots: when the last of them was bound
	tested  []testResult  // by move
	derived []derivedHead // by head plan

	partResults  tupleMap // a part and its arguments, to a conjunction
	alternatives []value  // a stack of the conjunctions under which parts hold
	satisfied    bool     // the part in hand holds outright
}

type entry struct {
	clock     int64
	undecided int // literals in the body
}

// marks say when a branch was last settled and finished. Each lasts until the anchor in question is entered again.
//
// A branch is settled once it has concluded with nothing undecided below its
// anchor: any further match would give the same rules with longer bodies. It is
// finished once it and all that follow it are settled.
type marks struct{ settled, finished int64 }

type testResult struct {
	clock int64
	holds conjunction
}

func (w *worker) walkTree(t *tree) {
	w.family = t.family
	w.slots = grow.ToLength(w.slots, t.slots)
	w.path = grow.ToLength(w.path, t.depth+1)
	w.marks = grow.ToLength(w.marks, t.branches)
	w.tested = grow.ToLength(w.tested, t.moves)
	w.derived = grow.ToLength(w.derived, t.heads)
	w.boundAt = grow.ToLength(w.boundAt, t.slots+1)
	w.boundAt[0] = w.clock + 1
	if len(t.family.rules) > 0 {
		w.at = &t.family.c.rules[t.family.rules[0].first].Pos
	}
	w.enter(&t.root)
	w.enough = false
}

// take goes on to each match of b.
func (w *worker) take(b *branch) {
	w.branch = b
	if b.move.part != nil {
		w.tryPart(b)
	} else {
		w.visit(b.move.steps)
	}
	w.enough = false
}

// proceed goes on from a match of the branch in hand.
func (w *worker) proceed() {
	b := w.branch
	switch b.kind {
	case plainBranch:
		w.enter(b)
	case dispatchBranch:
		w.dispatch(b)
	case partBranch:
		w.continuePart(b)
	}
	w.branch = b
}

func (w *worker) enter(b *branch) {
	w.clock++
	w.path[b.depth] = entry{w.clock, len(w.body)}
	for slot := b.move.from; slot < b.move.to; slot++ {
		w.boundAt[slot+1] = w.clock
	}
	w.tick(len(b.children))
	finished := b.lastAnchor < b.depth
	if len(b.conclusions) > 0 && w.marks[b.number].settled < w.path[b.anchor].clock {
		w.concludeAll(b.conclusions)
		if w.dry || len(w.body) == w.path[b.anchor].undecided {
			w.marks[b.number].settled = w.clock
		} else {
			finished = false
		}
	}
	for i := range b.children {
		child := &b.children[i]
		if w.finished(child) {
			continue
		}
		if m := child.move; m.alone == nil {
			w.take(child)
		} else if holds := w.test(m); holds != impossible {
			undecided := len(w.body)
			if holds != certain {
				w.body = w.appendConjunction(w.body, holds)
			}
			w.enter(child)
			w.body = w.body[:undecided]
			w.enough = false
		}
		finished = finished && w.finished(child)
	}
	if finished {
		w.marks[b.number].finished = w.clock
	}
	w.enough = finished
}

func (w *worker) finished(b *branch) bool {
	return b.lastAnchor < b.depth && w.marks[b.number].finished >= w.path[b.lastAnchor].clock
}

func (w *worker) test(m *move) conjunction {
	result := &w.tested[m.number]
	if result.clock < w.boundAt[m.reads] {
		w.retest(m, result)
	}
	return result.holds
}

func (w *worker) retest(m *move, result *testResult) {
	*result = testResult{w.clock, w.holdsWhen(m.alone)}
}

func (w *worker) dispatch(b *branch) {
	constants := w.slots[b.move.to:b.move.slots]
	i, found := sort.Find(len(b.children), func(i int) int {
		return slices.Compare(constants, b.children[i].move.constants)
	})
	if found {
		w.enter(&b.children[i])
		w.enough = false
	}
}

func (w *worker) tryPart(b *branch) {
	w.tick(1)
	holds, known := w.partResults.get(w.partKey(b.move))
	if !known {
		holds = int(w.joinPart(b.move))
		w.partResults.add(w.partKey(b.move), holds)
	}
	if conjunction(holds) == impossible {
		return
	}
	from := len(w.body)
	if !w.dry {
		w.body = w.appendConjunction(w.body, conjunction(holds))
	}
	w.branch = b
	w.proceed()
	w.body = w.body[:from]
}

// partKey returns what identifies the result of a part, until the next push.
func (w *worker) partKey(m *move) []value {
	from := len(w.stack)
	w.stack = append(w.stack, m.part.number)
	for _, slot := range m.arguments {
		w.stack = append(w.stack, w.slots[slot])
	}
	return w.pop(from)
}

// joinPart returns the conjunction under which a part holds.
func (w *worker) joinPart(m *move) conjunction {
	slots := w.slots
	w.slots = slots[m.to:]
	for i, slot := range m.arguments {
		w.slots[i] = slots[slot]
	}
	holds := w.holdsWhen(&m.part.chain[0])
	w.slots = slots
	return holds
}

// holdsWhen returns the conjunction under which a chain of branches has a match.
func (w *worker) holdsWhen(chain *branch) conjunction {
	inner, from := w.inner, len(w.alternatives)
	w.inner = len(w.body)
	w.take(chain)
	w.inner = inner
	alternatives := w.alternatives[from:]
	w.alternatives = w.alternatives[:from]
	if w.satisfied {
		w.satisfied = false
		return certain
	}
	slices.Sort(alternatives)
	return w.anyOf(slices.Compact(alternatives))
}

func (w *worker) continuePart(b *branch) {
	switch {
	case w.satisfied:
	case len(b.children) > 0:
		w.take(&b.children[0])
	case w.dry || len(w.body) == w.inner:
		w.satisfied = true
	default:
		if c := w.conjoin(w.body[w.inner:]); c != impossible {
			if len(w.alternatives) > maxTupleWords {
				refuseSize()
			}
			w.alternatives = append(w.alternatives, value(c))
		}
	}
	w.enough = w.satisfied
}
