package bnb

import (
	"math/bits"
	"math/rand/v2"

	"github.com/loas/loas/learner/bitset"
)

// A fingerprint stands for a set of open orderings. With 116 bits in use, the chance that two
// among a billion sets share one is below 1e-17.
type fingerprint struct{ a, b uint64 }

// A hasher has two independent random multipliers for each word of a set.
type hasher []fingerprint

func newHasher(words int) hasher {
	rng := rand.NewPCG(0x243f6a8885a308d3, 0x13198a2e03707344)
	h := make(hasher, words)
	for w := range h {
		h[w] = fingerprint{rng.Uint64() | 1, rng.Uint64() | 1}
	}
	return h
}

func (h hasher) of(open bitset.Set) (f fingerprint) {
	for w, word := range open[:len(h)] {
		f.a += fold(word, h[w].a)
		f.b += fold(word, h[w].b)
	}
	return f
}

// fold mixes the two halves of a 128-bit product.
func fold(x, multiplier uint64) uint64 {
	hi, lo := bits.Mul64(x, multiplier)
	return hi ^ lo
}
