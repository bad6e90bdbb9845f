package cdcl

import (
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/internal/grow"
)

// order picks the next decision: the unassigned variable that recent conflicts
// involved most (VSIDS), with the value that it last had.
//
// Variables that no conflict has touched stay out of the heap, and are taken in
// the order of their numbers. So an easy problem pays nothing for the heap.
type order struct {
	activity  []float64
	position  []int32 // by variable: its index in heap, or one of the constants below
	phase     []Lit   // by variable: the literal to decide
	heap      []heapEntry
	untouched int32 // every untouched variable before this one is assigned
	increment float64
	settled   bool // it was shuffled, or has led to a model, or the caller has steered it

	// The target is the longest assignment without a conflict that the search has
	// reached. It goes back to that before the saved phases (Biere and Fleury, 2020).
	target     []Lit // by variable; True where it says nothing
	targetSize int
}

type heapEntry struct {
	activity float64
	variable int32
}

const (
	outOfHeap   = -1 // it was assigned when it came to the top
	isUntouched = -2
	neverChosen = -3
)

func (o *order) reset() {
	*o = order{activity: o.activity[:0], position: o.position[:0], phase: o.phase[:0], heap: o.heap[:0], increment: 1}
}

func (o *order) reserve(variables int) {
	o.activity = slices.Grow(o.activity, variables)
	o.position = slices.Grow(o.position, variables)
	o.phase = slices.Grow(o.phase, variables)
}

func (o *order) addVariable() {
	o.phase = append(o.phase, positive(int32(len(o.phase))).Not())
	o.activity = append(o.activity, 0)
	o.position = append(o.position, neverChosen)
}

func (o *order) enlist(v int32) {
	o.position[v] = isUntouched
	o.untouched = min(o.untouched, v)
}

// Prefer makes l the value that the search tries next for its variable.
func (s *Solver) Prefer(l Lit) {
	s.order.phase[l.Var()] = l
	s.order.settled = true
}

// Promote makes the search branch on the variables of lits before all others,
// in that order, until conflicts show it better ones.
func (s *Solver) Promote(lits []Lit) {
	o := &s.order
	top := o.increment
	if len(o.heap) > 0 {
		top = max(top, o.heap[0].activity)
	}
	for i, l := range lits {
		rank := float64(len(lits)-i) / float64(len(lits))
		o.raise(l.Var(), top+o.increment*rank)
	}
	s.work += int64(len(lits)) * workPerDecision
}

// shuffle forgets all activities and phases, and starts again from a seeded random
// order. The order of the numbers fills a regular structure, such as a board, from
// one end, and saved phases then hold the search in the dead end that this leads to.
func (o *order) shuffle() {
	const belowAnyBump = 1e-3
	random := rand.New(rand.NewPCG(1, 2))
	o.settled = true
	o.heap = o.heap[:0]
	for v := range int32(len(o.phase)) {
		o.phase[v] = positive(v).Not()
		o.activity[v] = random.Float64() * belowAnyBump
		if o.position[v] != neverChosen {
			o.push(v)
		}
	}
}

// release takes back literals that are no longer assigned.
func (o *order) release(lits []Lit) {
	for _, l := range lits {
		v := l.Var()
		o.phase[v] = l
		switch o.position[v] {
		case outOfHeap:
			o.push(v)
		case isUntouched:
			o.untouched = min(o.untouched, v)
		}
	}
}

// pick returns a literal to decide, or false if there is none left.
func (o *order) pick(values []Truth) (decision Lit, found bool, skipped int) {
	for len(o.heap) > 0 {
		if l := o.phase[o.heap[0].variable]; values[l] == Unknown {
			return o.aimed(l), true, skipped
		}
		o.pop()
		skipped++
	}
	for ; int(o.untouched) < len(o.phase); o.untouched++ {
		if l := o.phase[o.untouched]; values[l] == Unknown && o.position[o.untouched] == isUntouched {
			return l, true, skipped
		}
	}
	return False, false, skipped
}

// aimAt takes an assignment with no conflict as the target, if it is the longest so far.
func (o *order) aimAt(assigned []Lit) {
	if len(assigned) <= o.targetSize {
		return
	}
	o.targetSize = len(assigned)
	o.target = grow.ToLength(o.target, len(o.phase))
	for _, l := range assigned {
		o.target[l.Var()] = l
	}
}

func (o *order) dropTarget() {
	o.target = o.target[:0]
	o.targetSize = 0
}

// aimed returns the target's literal on the variable of l, or else l.
func (o *order) aimed(l Lit) Lit {
	if v := int(l.Var()); v < len(o.target) && o.target[v] != True {
		return o.target[v]
	}
	return l
}

func (o *order) bump(v int32) { o.raise(v, o.activity[v]+o.increment) }

func (o *order) raise(v int32, activity float64) {
	if activity <= o.activity[v] {
		return
	}
	o.activity[v] = activity
	switch at := o.position[v]; {
	case at >= 0:
		o.siftUp(at, heapEntry{activity, v})
	case at == isUntouched:
		o.push(v)
	}
}

// decay ages all activities, by making later bumps count for more.
func (o *order) decay(factor float64) {
	const ceiling = 1e100
	o.increment /= factor
	if o.increment < ceiling {
		return
	}
	o.increment /= ceiling
	for v := range o.activity {
		o.activity[v] /= ceiling
	}
	for i := range o.heap {
		o.heap[i].activity /= ceiling
	}
}

func (o *order) push(v int32) {
	o.heap = append(grow.Doubling(o.heap, 1), heapEntry{})
	o.siftUp(int32(len(o.heap)-1), heapEntry{o.activity[v], v})
}

func (o *order) place(at int32, e heapEntry) {
	o.heap[at] = e
	o.position[e.variable] = at
}

func (o *order) siftUp(at int32, e heapEntry) {
	for at > 0 {
		parent := (at - 1) / 2
		if o.heap[parent].activity >= e.activity {
			break
		}
		o.place(at, o.heap[parent])
		at = parent
	}
	o.place(at, e)
}

func (o *order) pop() {
	o.position[o.heap[0].variable] = outOfHeap
	size := int32(len(o.heap) - 1)
	last := o.heap[size]
	o.heap = o.heap[:size]
	if size == 0 {
		return
	}
	at := int32(0)
	for child := int32(1); child < size; child = 2*at + 1 {
		if child+1 < size && o.heap[child+1].activity > o.heap[child].activity {
			child++
		}
		if o.heap[child].activity <= last.activity {
			break
		}
		o.place(at, o.heap[child])
		at = child
	}
	o.place(at, last)
}
