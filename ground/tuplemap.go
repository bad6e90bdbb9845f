package ground

import "slices"

// tupleMap maps tuples of values to numbers. It keeps its memory when emptied,
// and emptying it takes no time.
type tupleMap struct {
	words      []value // for each tuple: its number, its length, its values
	slots      []tupleSlot
	count      int
	generation uint32 // slots of another generation are free
}

type tupleSlot struct{ generation, offset uint32 }

// maxTupleWords keeps one tupleMap, with its slots, within MaxGroundBytes.
const maxTupleWords = MaxGroundBytes / (3 * wordBytes)

func (t *tupleMap) reset() {
	if t.count == 0 {
		return
	}
	t.words = t.words[:0]
	t.count = 0
	t.generation++
	if t.generation == 0 {
		t.slots = nil
	}
}

func (t *tupleMap) tuple(offset uint32) []value { return t.words[offset+2:][:t.words[offset+1]] }

// all yields each tuple with its number, in the order they were added.
func (t *tupleMap) all(yield func(tuple []value, n int) bool) {
	for offset := uint32(0); int(offset) < len(t.words); offset += 2 + uint32(t.words[offset+1]) {
		if !yield(t.tuple(offset), int(int32(t.words[offset]))) {
			return
		}
	}
}

func (t *tupleMap) find(tuple []value) *tupleSlot {
	mask := uint32(len(t.slots) - 1)
	for i := hash(0, tuple); ; i++ {
		if slot := &t.slots[i&mask]; slot.generation != t.generation || slices.Equal(t.tuple(slot.offset), tuple) {
			return slot
		}
	}
}

// get returns the number of a tuple, if it has one.
func (t *tupleMap) get(tuple []value) (int, bool) {
	if t.count > 0 {
		if slot := t.find(tuple); slot.generation == t.generation {
			return int(int32(t.words[slot.offset])), true
		}
	}
	return 0, false
}

// add gives a new tuple the number n. It returns the tuple's number either way.
func (t *tupleMap) add(tuple []value, n int) (_ int, added bool) {
	if 2*t.count >= len(t.slots) {
		t.slots = make([]tupleSlot, max(16, 2*len(t.slots)))
		t.generation = 1
		for offset := uint32(0); int(offset) < len(t.words); offset += 2 + uint32(t.words[offset+1]) {
			*t.find(t.tuple(offset)) = tupleSlot{t.generation, offset}
		}
	}
	slot := t.find(tuple)
	if slot.generation == t.generation {
		return int(int32(t.words[slot.offset])), false
	}
	if len(t.words) > maxTupleWords {
		refuseSize()
	}
	*slot = tupleSlot{t.generation, uint32(len(t.words))}
	t.words = append(append(t.words, value(n), value(len(tuple))), tuple...)
	t.count++
	return n, true
}
