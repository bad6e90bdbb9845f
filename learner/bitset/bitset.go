// Package bitset holds sets of small non-negative integers as words of bits, and weighs many
// of them at once.
//
// A set never grows, and the sets in one operation must have the same number of words.
package bitset

import (
	"iter"
	"math/bits"
	"slices"
)

// Set holds i if bit i%64 of word i/64 is one.
type Set []uint64

// Words returns the number of words in a set that can hold 0 to n-1.
func Words(n int) int { return (n + 63) / 64 }

// New returns an empty set that can hold 0 to n-1.
func New(n int) Set { return make(Set, Words(n)) }

// Full returns the set of 0 to n-1.
func Full(n int) Set {
	s := New(n)
	for w := range s {
		s[w] = ^uint64(0)
	}
	if n%64 != 0 {
		s[len(s)-1] = 1<<(n%64) - 1
	}
	return s
}

// Add puts i in s.
func (s Set) Add(i int) { s[i>>6] |= 1 << (i & 63) }

// Remove takes i out of s.
func (s Set) Remove(i int) { s[i>>6] &^= 1 << (i & 63) }

// Has reports whether i is in s.
func (s Set) Has(i int) bool { return s[i>>6]&(1<<(i&63)) != 0 }

// Clone returns a copy of s.
func (s Set) Clone() Set { return slices.Clone(s) }

// Equal reports whether s and t have the same members.
func (s Set) Equal(t Set) bool { return slices.Equal(s, t) }

// Empty reports whether s has no members.
func (s Set) Empty() bool { return !s.Intersects(s) }

// Count returns the number of members.
func (s Set) Count() int {
	n := 0
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// Intersects reports whether s and t share a member.
func (s Set) Intersects(t Set) bool {
	for w, word := range s {
		if word&t[w] != 0 {
			return true
		}
	}
	return false
}

// SubsetOf reports whether every member of s is in t.
func (s Set) SubsetOf(t Set) bool {
	for w, word := range s {
		if word&^t[w] != 0 {
			return false
		}
	}
	return true
}

// And keeps in s only the members of t.
func (s Set) And(t Set) {
	for w := range s {
		s[w] &= t[w]
	}
}

// Or adds the members of t to s.
func (s Set) Or(t Set) {
	for w := range s {
		s[w] |= t[w]
	}
}

// AndNot takes the members of t out of s.
func (s Set) AndNot(t Set) {
	for w := range s {
		s[w] &^= t[w]
	}
}

// All yields the members in increasing order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range s {
			for ; word != 0; word &= word - 1 { // each set bit, lowest first
				if !yield(w<<6 | bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
