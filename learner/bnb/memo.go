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
	shardBits   = 4
	bucketSlots = 4
	// maxShardSlots holds the memo to 16 × 24 × 2^20 bytes, or 400 MB. Past that it forgets.
	maxShardSlots = 1 << 20
	minShardSlots = 16
	heightMask    = 0xff
)

// memo keeps bounds by state: the open orderings and the number of levels left. It is safe for
// concurrent use, and may forget.
type memo [1 << shardBits]shard

type shard struct {
	sync.Mutex
	slots []slot
	used  int
	_     [24]byte // a cache line each
}

type slot struct {
	key    fingerprint // the low byte of key.b is the height; zero if the slot is free
	packed int64       // twice the value, plus one if exact
}

func keyOf(open fingerprint, height int) fingerprint {
	key := open.stirred(uint64(height))
	key.b = key.b&^heightMask | uint64(min(height, heightMask))
	return key
}

func (m *memo) shard(key fingerprint) *shard { return &m[key.a>>(64-shardBits)] }

func (s *shard) bucket(key fingerprint) []slot {
	return s.slots[int(key.a)&(len(s.slots)-bucketSlots):][:bucketSlots]
}

func (m *memo) get(open fingerprint, height int) (b bound) {
	key := keyOf(open, height)
	s := m.shard(key)
	s.Lock()
	if s.slots != nil {
		for _, slot := range s.bucket(key) {
			if slot.key == key {
				b = bound{slot.packed >> 1, slot.packed&1 == 1}
				break
			}
		}
	}
	s.Unlock()
	return b
}

func (m *memo) put(open fingerprint, height int, b bound) {
	entry := slot{keyOf(open, height), b.value << 1}
	if b.exact {
		entry.packed++
	}
	s := m.shard(entry.key)
	s.Lock()
	if 3*s.used >= len(s.slots) && len(s.slots) < maxShardSlots {
		s.grow()
	}
	s.insert(entry)
	s.Unlock()
}

// insert keeps the stronger of two bounds on one state. From a full bucket it evicts the state
// with the fewest levels left, which is the cheapest to solve again.
func (s *shard) insert(entry slot) {
	bucket := s.bucket(entry.key)
	victim := &bucket[0]
	for i := range bucket {
		slot := &bucket[i]
		if slot.key == entry.key {
			slot.packed = max(slot.packed, entry.packed)
			return
		}
		if slot.key.b&heightMask < victim.key.b&heightMask {
			victim = slot
		}
	}
	if victim.key.b == 0 {
		s.used++
	}
	*victim = entry
}

func (s *shard) grow() {
	old := s.slots
	s.slots, s.used = make([]slot, min(max(minShardSlots, 4*len(old)), maxShardSlots)), 0
	for _, entry := range old {
		if entry.key.b != 0 {
			s.insert(entry)
		}
	}
}
