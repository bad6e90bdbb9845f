package ground

import (
	"slices"

	"github.com/loas/loas/internal/grow"
)

// tree is the joins of a family, in which bodies that begin alike share branches.
// It has a branch for nearly every candidate, so these are small: the steps are in the moves.
type tree struct {
	family   *family
	root     branch
	dispatch tupleMap // a dispatching branch and some constants, to the place of a child

	branches, depth, slots int
}

type branchKind uint8

const (
	plainBranch    branchKind = iota
	dispatchBranch            // its move matches a template, and the constants pick one child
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
	tree   *tree
	branch *branch // whose move is in hand
	enough bool    // more matches of that move would add nothing

	clock     int64   // counts the branches entered
	path      []entry // by depth
	settledAt []int64 // by branch: when it last concluded with nothing undecided below its anchor

	partResults  tupleMap // a part and its arguments, to a conjunction
	alternatives []value  // a stack of the conjunctions under which parts hold
	satisfied    bool     // the part in hand holds outright
}

type entry struct {
	clock     int64
	undecided int // literals in the body
}

func (w *worker) walkTree(t *tree) {
	w.tree = t
	w.slots = grow.ToLength(w.slots, t.slots)
	w.path = grow.ToLength(w.path, t.depth+1)
	w.settledAt = grow.ToLength(w.settledAt, t.branches)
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
	if len(b.conclusions) > 0 && !w.settled(b) {
		w.concludeAll(b.conclusions)
		if w.dry || len(w.body) == w.path[b.anchor].undecided {
			w.settledAt[b.number] = w.clock
		}
	}
	for i := range b.children {
		if child := &b.children[i]; !w.finished(child) {
			w.take(child)
		}
	}
	w.enough = w.finished(b)
}

// settled reports whether the conclusions of b already have rules that make those of any further match redundant.
func (w *worker) settled(b *branch) bool { return w.settledAt[b.number] >= w.path[b.anchor].clock }

func (w *worker) finished(b *branch) bool {
	return len(b.children) == 0 && b.anchor < b.depth && w.settled(b)
}

func (w *worker) dispatch(b *branch) {
	from := len(w.stack)
	w.stack = append(append(w.stack, value(b.number)), w.slots[b.move.end:b.move.slots]...)
	if i, ok := w.tree.dispatch.get(w.pop(from)); ok {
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
	slots, inner, from := w.slots, w.inner, len(w.alternatives)
	w.slots = slots[m.end:]
	for i, slot := range m.arguments {
		w.slots[i] = slots[slot]
	}
	w.inner = len(w.body)
	w.take(&m.part.chain[0])
	w.slots, w.inner = slots, inner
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
