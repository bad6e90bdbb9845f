package bitset

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomSet(rng *rand.Rand, n int) Set {
	s, density := New(n), rng.Float64()
	for i := range n {
		if rng.Float64() < density*density {
			s.Add(i)
		}
	}
	return s
}

func members(n int, has func(int) bool) []int {
	var list []int
	for i := range n {
		if has(i) {
			list = append(list, i)
		}
	}
	return list
}

func TestOperationsMatchMembership(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for n := range 400 {
		a, b := randomSet(rng, n), randomSet(rng, n)
		both := members(n, func(i int) bool { return a.Has(i) && b.Has(i) })
		either := members(n, func(i int) bool { return a.Has(i) || b.Has(i) })
		onlyA := members(n, func(i int) bool { return a.Has(i) && !b.Has(i) })
		check := func(name string, op func(Set, Set), want []int) {
			s := a.Clone()
			op(s, b)
			if got := slices.Collect(s.All()); !slices.Equal(got, want) || s.Count() != len(want) {
				t.Fatalf("n=%d: %s gives %v, want %v", n, name, got, want)
			}
		}
		check("And", Set.And, both)
		check("Or", Set.Or, either)
		check("AndNot", Set.AndNot, onlyA)
		check("Remove", func(s, other Set) {
			for i := range other.All() {
				s.Remove(i)
			}
		}, onlyA)
		if a.Intersects(b) != (len(both) > 0) ||
			a.SubsetOf(b) != (len(onlyA) == 0) || a.Equal(b) != (len(both) == len(either)) ||
			a.Empty() != (len(both)+len(onlyA) == 0) || Full(n).Count() != n {
			t.Fatalf("n=%d: a query is wrong for %x and %x", n, a, b)
		}
	}
}
