package bnb

import (
	"math/bits"
	"math/rand/v2"

	"github.com/loas/loas/learner/bitset"
)

// A fingerprint stands for a set of open orderings. With 120 bits in use, the chance that two
// among a billion sets share one is about 1e-18.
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

// stirred mixes in a number. The steps can be undone, so nothing of f is lost.
func (f fingerprint) stirred(n uint64) fingerprint {
	f.b += fold(f.a+n, 0x9e3779b97f4a7c15)
	f.a += fold(f.b, 0xd1b54a32d192ed03) + n
	return f
}

func fold(x, multiplier uint64) uint64 {
	hi, lo := bits.Mul64(x, multiplier)
	return hi ^ lo
}
