package ground

import (
	"cmp"
	"math"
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
	words []value         // for each term: functor, arity<<16 | size, arguments, padding to even
	slots []atomic.Uint32 // open addressing over the terms
}

const headerWords = 2

func newSymbols() *symbols {
	s := &symbols{functors: map[functorInfo]functor{}, used: headerWords}
	s.store.Store(&store{make([]value, 2048), make([]atomic.Uint32, 1024)})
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
	if f, ok = s.functors[info]; !ok {
		infos := append(*s.infos.Load(), info)
		s.infos.Store(&infos)
		f = functor(len(infos) - 1)
		s.functors[info] = f
	}
	return f
}

func (s *symbols) functorOf(t *syntax.Term) functor {
	return s.functor(functorInfo{t.Name, len(t.Args), t.Kind, t.Negated})
}

func hash(seed uint32, values []value) uint32 {
	const golden = 0x9E3779B97F4A7C15
	h := uint64(seed)
	for _, v := range values {
		h = (h<<32 | h>>32 ^ uint64(v)) * golden
	}
	return uint32((h ^ h>>32) * golden >> 32)
}

func (t *store) split(v value) (functor, []value) {
	return functor(t.words[v]), t.words[v+headerWords:][:t.words[v+1]>>16]
}

// probe returns the term if it is there, and otherwise the slot for it.
func (t *store) probe(f functor, args []value) (value, *atomic.Uint32) {
	mask := uint32(len(t.slots) - 1)
	for i := hash(uint32(f), args); ; i++ {
		slot := &t.slots[i&mask]
		v := value(slot.Load())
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
	return int(s.store.Load().words[v+1] & 0xffff)
}

func (s *symbols) intern(f functor, args []value) value {
	if v, _ := s.store.Load().probe(f, args); v != undefined {
		return v
	}
	return s.insert(f, args)
}

func (s *symbols) insert(f functor, args []value) value {
	s.mu.Lock()
	defer s.mu.Unlock()
	t, size := s.store.Load(), 1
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
		t = s.grow(t, end)
	}
	v, slot := t.probe(f, args)
	if v == undefined {
		v = value(s.used)
		t.words[v], t.words[v+1] = value(f), value(len(args)<<16|size)
		copy(t.words[v+headerWords:], args)
		slot.Store(uint32(v))
		s.used = end
		s.count++
	}
	return v
}

func termWords(arity int) int { return headerWords + (arity+1)&^1 }

func (s *symbols) grow(old *store, words int) *store {
	if words > MaxTermBytes/4 {
		refuse("grounding makes more than %d MB of distinct terms", MaxTermBytes>>20)
	}
	length, slots := len(old.words), len(old.slots)
	for length < words+words/2 && length < MaxTermBytes/4 {
		length *= 2
	}
	for slots <= 3*s.count {
		slots *= 2
	}
	t := &store{make([]value, length), make([]atomic.Uint32, slots)}
	copy(t.words, old.words[:s.used])
	for v := value(headerWords); int(v) < s.used; {
		f, args := t.split(v)
		_, slot := t.probe(f, args)
		slot.Store(uint32(v))
		v += value(termWords(len(args)))
	}
	s.store.Store(t)
	return t
}

func fits(n int64) bool { return math.MinInt32 <= n && n <= math.MaxInt32 }

// number returns the value of an integer.
func (s *symbols) number(n int64) value {
	if -1<<30 <= n && n < 1<<30 {
		return value(n<<1 | 1)
	}
	return s.bigNumber(n)
}

func (s *symbols) bigNumber(n int64) value {
	if !fits(n) {
		refuse("overflow: the integer %d is outside the range of 32 bits", n)
	}
	return s.intern(bigInteger, []value{value(n)})
}

// integer returns the integer that v is, if it is one.
func (s *symbols) integer(v value) (int64, bool) {
	if v.small() {
		return int64(int32(v) >> 1), true
	}
	if words := s.store.Load().words; v != undefined && functor(words[v]) == bigInteger {
		return int64(int32(words[v+headerWords])), true
	}
	return 0, false
}

// complement returns -v for a function term, and undefined for any other that is not small.
func (s *symbols) complement(v value) value {
	f, args := s.split(v)
	info := s.info(f)
	if info.kind != syntax.Function {
		return undefined
	}
	info.negated = !info.negated
	return s.intern(s.functor(info), args)
}

// outermost returns v as a term without its arguments, and these.
func (s *symbols) outermost(v value) (syntax.Term, []value) {
	if n, ok := s.integer(v); ok {
		return syntax.Int(int(n)), nil
	}
	f, args := s.split(v)
	return s.info(f).term(), args
}

func (s *symbols) term(v value) syntax.Term {
	t, args := s.outermost(v)
	for _, a := range args {
		t.Args = append(t.Args, s.term(a))
	}
	return t
}

// compare is syntax.Compare on values.
func (s *symbols) compare(a, b value) int {
	if a == b || (a & b).small() {
		return cmp.Compare(int32(a), int32(b))
	}
	ta, argsA := s.outermost(a)
	tb, argsB := s.outermost(b)
	if c := syntax.CompareOutermost(ta, len(argsA), tb, len(argsB)); c != 0 {
		return c
	}
	return slices.CompareFunc(argsA, argsB, s.compare)
}
