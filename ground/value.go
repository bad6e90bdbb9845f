package ground

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

func fits(n int64) bool { return math.MinInt32 <= n && n <= math.MaxInt32 }

// number returns the value of an integer.
func (s *symbols) number(n int64) value {
	if -1<<30 <= n && n < 1<<30 {
		return value(n<<1 | 1) // the low bit marks it small
	}
	return s.bigNumber(n)
}

func (s *symbols) bigNumber(n int64) value {
	if !fits(n) {
		refuse("overflow: the integer %d is outside the range of 32 bits", n)
	}
	return s.intern(context.Background(), bigInteger, []value{value(n)})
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
func (m *machine) complement(v value) value {
	f, args := m.split(v)
	if m.info(f).kind != syntax.Function {
		return undefined
	}
	return m.intern(m.ctx, m.opposite(f), args)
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
	if a == b || (a & b).small() { // both are small
		return cmp.Compare(int32(a), int32(b))
	}
	bothStored := !(a | b).small()
	if bothStored && s.predicate(a) == s.predicate(b) && s.predicate(a) != bigInteger {
		_, argsA := s.split(a)
		_, argsB := s.split(b)
		return slices.CompareFunc(argsA, argsB, s.compare)
	}
	ta, argsA := s.outermost(a)
	tb, argsB := s.outermost(b)
	return syntax.CompareOutermost(ta, len(argsA), tb, len(argsB))
}
