package bnb

import "sync"

// A bound is a lower bound on the value of a state, and perhaps the value itself.
type bound struct {
	value int64
	exact bool
}

// answers reports whether the bound is the value or shows it to be at least limit.
func (b bound) answers(limit int64) bool { return b.exact || b.value >= limit }

const (
	shardBits = 4
	// maxShardSlots holds the memo to 16 × 24 × 2^20 bytes, or 400 MB. Past that it forgets.
	maxShardSlots = 1 << 20
	minShardSlots = 64
	// window is how far from its home slot an entry may lie.
	window = 16
	// maxHeight is the most levels that an entry can speak of.
	maxHeight = 1<<12 - 1
)

// memo keeps bounds by state: the open orderings and the number of levels left. It is safe for
// concurrent use, and may forget.
type memo [1 << shardBits]shard

type shard struct {
	sync.Mutex
	slots []slot // a power of two, and a window more
	used  int
	_     [24]byte // a cache line each
}

type slot struct {
	key    fingerprint // with the height in the low bits of key.b, which are zero in a free slot
	packed int64       // twice the value, plus one if exact
}

func (s *slot) height() int { return int(s.key.b & maxHeight) }

// holds reports whether the keys differ in nothing but the bits of the height.
func (s *slot) holds(open fingerprint) bool { return s.key.a == open.a && s.key.b^open.b <= maxHeight }

func (m *memo) shard(open fingerprint) *shard { return &m[open.a>>(64-shardBits)] }

// near returns the slots in which all states with these open orderings lie, before any free one.
func (s *shard) near(open fingerprint) []slot {
	if s.slots == nil {
		return nil
	}
	size := len(s.slots) - window
	home := int(open.a>>8) & (size - 1) // modulo a power of two
	return s.slots[home:][:window]
}

// get returns the best bound known. With nested set, it also uses bounds for more levels, which is
// sound if a level may always stay empty.
func (m *memo) get(open fingerprint, height int, nested bool) (b bound) {
	s := m.shard(open)
	s.Lock()
	near := s.near(open)
	for i := 0; i < len(near) && near[i].height() != 0; i++ {
		slot := &near[i]
		if !slot.holds(open) {
			continue
		}
		if slot.height() == height {
			b.exact = slot.packed&1 == 1
		}
		if slot.height() == height || nested && slot.height() > height {
			b.value = max(b.value, slot.packed>>1)
		}
	}
	s.Unlock()
	return b
}

func (m *memo) put(open fingerprint, height int, b bound) {
	if height == 0 || height > maxHeight {
		return
	}
	key := fingerprint{open.a, open.b&^maxHeight | uint64(height)}
	entry := slot{key: key, packed: b.value << 1}
	if b.exact {
		entry.packed++
	}
	s := m.shard(open)
	s.Lock()
	if size := len(s.slots) - window; 2*s.used >= size && size < maxShardSlots {
		s.grow(min(max(minShardSlots, 4*size), maxShardSlots))
	}
	s.insert(entry)
	s.Unlock()
}

// insert keeps the stronger of two bounds on one state. From a full window it evicts the state
// with the fewest levels left, which is the cheapest to solve again.
func (s *shard) insert(entry slot) {
	near := s.near(entry.key)
	victim := &near[0]
	for i := range near {
		slot := &near[i]
		switch {
		case slot.key == entry.key:
			slot.packed = max(slot.packed, entry.packed)
			return
		case slot.height() == 0:
			*slot = entry
			s.used++
			return
		case slot.height() < victim.height():
			victim = slot
		}
	}
	*victim = entry
}

func (s *shard) grow(size int) {
	old := s.slots
	s.slots = make([]slot, size+window)
	s.used = 0
	for _, entry := range old {
		if entry.height() != 0 {
			s.insert(entry)
		}
	}
}
