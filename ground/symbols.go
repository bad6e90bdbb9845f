package ground

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/loas/loas/ground/syntax"
)

// value is an interned ground term, so equal terms are equal values. An odd
// value holds an integer of 31 bits, and an even one is an offset into the
// store. Offsets depend on how goroutines interleave, so they never decide an order.
type value uint32

// undefined is the result of arithmetic such as 1/0 or a+1.
const undefined value = 0

func (v value) small() bool { return v&1 != 0 }

// functor is the outermost part of a term. That of an atom is its predicate.
type functor uint32

// bigInteger is the functor of integers that need all 32 bits. Their one
// argument is the raw integer.
const bigInteger functor = 0

type functorInfo struct {
	name    string
	arity   int
	kind    syntax.TermKind
	negated bool
}

func (f functorInfo) term() syntax.Term {
	return syntax.Term{Kind: f.kind, Name: f.name, Negated: f.negated}
}

// symbols interns terms for many goroutines. Reading takes no lock: a term is
// written before its slot is published, and growth publishes a whole new store.
type symbols struct {
	store atomic.Pointer[store]
	infos atomic.Pointer[[]functorInfo]

	mu       sync.RWMutex
	functors map[functorInfo]functor
	used     int // words of the store
	count    int // terms in it
}

type store struct {
	words []value  // for each term: functor, arity<<arityShift | size, arguments, padding to even
	slots []uint32 // open addressing over the terms; atomic once published
}

const (
	headerWords = 2
	arityShift  = 16
	sizeMask    = 1<<arityShift - 1
)

func newSymbols() *symbols {
	s := &symbols{functors: map[functorInfo]functor{}, used: headerWords}
	s.store.Store(&store{make([]value, 2048), make([]uint32, 1024)})
	s.infos.Store(&[]functorInfo{bigInteger: {kind: syntax.Integer}})
	return s
}

func (s *symbols) info(f functor) functorInfo { return (*s.infos.Load())[f] }

func (s *symbols) functor(info functorInfo) functor {
	s.mu.RLock()
	f, ok := s.functors[info]
	s.mu.RUnlock()
	if ok {
		return f
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	f, ok = s.functors[info]
	if !ok {
		infos := append(*s.infos.Load(), info)
		s.infos.Store(&infos)
		f = functor(len(infos) - 1)
		s.functors[info] = f
	}
	return f
}

// opposite returns f with the other classical sign.
func (s *symbols) opposite(f functor) functor {
	info := s.info(f)
	info.negated = !info.negated
	return s.functor(info)
}

func (s *symbols) functorOf(t *syntax.Term) functor {
	return s.functor(functorInfo{name: t.Name, arity: len(t.Args), kind: t.Kind, negated: t.Negated})
}

// hash is multiplicative. The rotation brings the well-mixed high half of each product down.
func hash(seed uint32, values []value) uint32 {
	const golden = 0x9E3779B97F4A7C15
	h := uint64(seed)
	for _, v := range values {
		h = (h<<32 | h>>32 ^ uint64(v)) * golden
	}
	return uint32((h ^ h>>32) * golden >> 32)
}

func (t *store) split(v value) (functor, []value) {
	return functor(t.words[v]), t.words[v+headerWords:][:t.words[v+1]>>arityShift]
}

// probe returns the term if it is there, and otherwise the slot for it.
func (t *store) probe(f functor, args []value) (value, *uint32) {
	mask := uint32(len(t.slots) - 1)
	for i := hash(uint32(f), args); ; i++ {
		slot := &t.slots[i&mask]
		v := value(atomic.LoadUint32(slot))
		if v == undefined || functor(t.words[v]) == f && slices.Equal(t.words[v+headerWords:][:len(args)], args) {
			return v, slot
		}
	}
}

// split returns the functor and arguments of a value that is not small.
func (s *symbols) split(v value) (functor, []value) { return s.store.Load().split(v) }

func (s *symbols) predicate(atom value) functor { return functor(s.store.Load().words[atom]) }

// size returns the number of symbols in v.
func (s *symbols) size(v value) int {
	if v.small() {
		return 1
	}
	return int(s.store.Load().words[v+1] & sizeMask)
}

// intern needs a context only because growing a large store is slow.
func (s *symbols) intern(ctx context.Context, f functor, args []value) value {
	if v, _ := s.store.Load().probe(f, args); v != undefined {
		return v
	}
	return s.insert(ctx, f, args)
}

func (s *symbols) insert(ctx context.Context, f functor, args []value) value {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.store.Load()
	size := 1
	for _, a := range args {
		if f != bigInteger {
			size += s.size(a)
		}
	}
	if size > MaxTermSize {
		refuse("this builds a term of more than %d symbols: does a rule nest terms without end?", MaxTermSize)
	}
	end := s.used + termWords(len(args))
	if end > len(t.words) || 2*s.count >= len(t.slots) {
		t = s.grow(ctx, t, end)
	}
	v, slot := t.probe(f, args)
	if v == undefined {
		v = value(s.used)
		t.words[v] = value(f)
		t.words[v+1] = value(len(args)<<arityShift | size)
		copy(t.words[v+headerWords:], args)
		atomic.StoreUint32(slot, uint32(v))
		s.used = end
		s.count++
	}
	return v
}

// termWords rounds up to an even number, so that every offset is even.
func termWords(arity int) int { return headerWords + (arity+1)&^1 }

func (s *symbols) grow(ctx context.Context, old *store, words int) *store {
	if words > MaxTermBytes/4 {
		refuse("grounding makes more than %d MB of distinct terms", MaxTermBytes>>20)
	}
	length := len(old.words)
	slots := len(old.slots)
	for length < words+words/2 && length < MaxTermBytes/4 {
		length *= 2
	}
	for slots <= 3*s.count {
		slots *= 2
	}
	t := &store{make([]value, length), make([]uint32, slots)}
	copy(t.words, old.words[:s.used])
	if slots == len(old.slots) {
		copy(t.slots, old.slots)
	} else {
		t.rehash(ctx, s.used)
	}
	s.store.Store(t)
	return t
}

// rehash fills the slots of a store that is not yet published, so it may be abandoned.
func (t *store) rehash(ctx context.Context, used int) {
	mask := uint32(len(t.slots) - 1)
	for v := value(headerWords); int(v) < used; {
		abortIfEnded(ctx)
		f, args := t.split(v)
		i := hash(uint32(f), args)
		for t.slots[i&mask] != 0 {
			i++
		}
		t.slots[i&mask] = uint32(v)
		v += value(termWords(len(args)))
	}
}
