package sat

import (
	"cmp"
	"math"
	"slices"

	"github.com/loas/loas/internal/integer"
)

// diagram encodes thresholds as a reduced ordered decision diagram, on which
// unit propagation finds every consequence. Each node stands for the whole
// interval of bounds that give the same function (Abío et al., 2012).
type diagram struct {
	f      *Formula
	terms  []Term
	rest   []int64  // rest[i] is the total weight of terms[i:]
	layers [][]node // sorted by interval
}

type node struct {
	from, to int64
	lit      Lit
}

// A diagram may be this many times larger than its input before adders, which
// propagate badly but are always small, take over.
const (
	nodesPerTerm = 100
	nodesForFree = 2000
)

func newDiagram(f *Formula, terms []Term) *diagram {
	d := &diagram{f: f, terms: terms, rest: make([]int64, len(terms)+1), layers: make([][]node, len(terms))}
	for i, t := range slices.Backward(terms) {
		d.rest[i] = d.rest[i+1] + t.Weight
	}
	return d
}

// fits reports whether the diagram for bound k is sure to be small.
func (d *diagram) fits(k int64) bool {
	limit := int64(nodesForFree + nodesPerTerm*len(d.terms))
	var nodes, step int64
	width := int64(1)
	for i, t := range d.terms {
		nodes += width
		if nodes > limit {
			return false
		}
		step = integer.GCD(step, t.Weight)
		spent := d.rest[0] - d.rest[i+1]
		span := min(k, d.rest[i+1]) - max(k-spent, 0)
		// A layer has at most two nodes for each above it, one for each partial sum, and one
		// for each subset of the terms below.
		width = min(2*width, span/step+1, 1<<min(len(d.terms)-i, 30))
	}
	return true
}

// atMost returns the node for "terms[i:] add up to at most k".
func (d *diagram) atMost(i int, k int64) node {
	const far = math.MaxInt64 / 2
	if k < 0 {
		return node{-far, -1, False}
	}
	if k >= d.rest[i] {
		return node{d.rest[i], far, True}
	}
	at, _ := slices.BinarySearchFunc(d.layers[i], k, func(n node, k int64) int { return cmp.Compare(n.to, k) })
	if at < len(d.layers[i]) && d.layers[i][at].from <= k {
		return d.layers[i][at]
	}
	t := d.terms[i]
	without := d.atMost(i+1, k)
	with := d.atMost(i+1, k-t.Weight)
	n := node{from: max(without.from, with.from+t.Weight), to: min(without.to, with.to+t.Weight)}
	switch {
	case with.lit == without.lit:
		n.lit = without.lit
	case with.lit == False && without.lit == True:
		n.lit = t.Lit.Not()
	default:
		n.lit = d.f.NewLit()
		d.f.Add(n.lit.Not(), without.lit)
		d.f.Add(n.lit.Not(), t.Lit.Not(), with.lit)
		d.f.Add(n.lit, with.lit.Not())
		d.f.Add(n.lit, t.Lit, without.lit.Not())
	}
	d.layers[i] = slices.Insert(d.layers[i], at, n)
	return n
}
