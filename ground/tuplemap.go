package ground

import (
	"slices"

	"github.com/loas/loas/internal/grow"
)

// tupleMap maps tuples of values to numbers. It keeps its memory when emptied,
// and emptying it takes no time.
type tupleMap struct {
	words      []value // for each tuple: its number, its length, its values
	slots      []tupleSlot
	count      int
	generation uint32 // slots of another generation are free
}

// tupleSlot has the hash, so that a large map seldom has to fetch a tuple.
type tupleSlot struct{ generation, hash, offset uint32 }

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

func (t *tupleMap) find(tuple []value, h uint32) *tupleSlot {
	mask := uint32(len(t.slots) - 1)
	for i := h; ; i++ {
		slot := &t.slots[i&mask]
		if slot.generation != t.generation || slot.hash == h && slices.Equal(t.tuple(slot.offset), tuple) {
			return slot
		}
	}
}

// get returns the number of a tuple, if it has one.
func (t *tupleMap) get(tuple []value) (int, bool) {
	if t.count > 0 {
		if slot := t.find(tuple, hash(0, tuple)); slot.generation == t.generation {
			return int(int32(t.words[slot.offset])), true
		}
	}
	return 0, false
}

// add gives a new tuple the number n. It returns the tuple's number either way.
func (t *tupleMap) add(tuple []value, n int) (_ int, added bool) {
	if 2*t.count >= len(t.slots) {
		t.growSlots()
	}
	h := hash(0, tuple)
	slot := t.find(tuple, h)
	if slot.generation == t.generation {
		return int(int32(t.words[slot.offset])), false
	}
	if len(t.words) > maxTupleWords {
		refuseSize()
	}
	*slot = tupleSlot{t.generation, h, uint32(len(t.words))}
	t.words = append(append(grow.Doubling(t.words, 2+len(tuple)), value(n), value(len(tuple))), tuple...)
	t.count++
	return n, true
}

func (t *tupleMap) growSlots() {
	slots := make([]tupleSlot, max(16, 2*len(t.slots)))
	mask := uint32(len(slots) - 1)
	for _, slot := range t.slots {
		if slot.generation == t.generation {
			i := slot.hash
			for slots[i&mask].generation != 0 {
				i++
			}
			slots[i&mask] = tupleSlot{1, slot.hash, slot.offset}
		}
	}
	t.slots = slots
	t.generation = 1
}
