// Package grow enlarges slices that may reach millions of elements.
package grow

import "slices"

// Doubling returns s with room for n more elements. It at least doubles the
// capacity: append's steps of a quarter would allocate five times the final size.
func Doubling[S ~[]E, E any](s S, n int) S {
	if n <= cap(s)-len(s) {
		return s
	}
	return slices.Grow(s, max(n, len(s)+1))
}

// ToLength returns s with at least n elements, the new ones zero.
func ToLength[S ~[]E, E any](s S, n int) S {
	known := len(s)
	if n <= known {
		return s
	}
	s = Doubling(s, n-known)[:n]
	clear(s[known:])
	return s
}

// Zeroed returns n zero values, in buffer if it is large enough.
func Zeroed[S ~[]E, E any](buffer S, n int) S { return ToLength(buffer[:0], n) }
