package sat

import (
	"cmp"
	"math"
	"slices"
)

// Term adds Weight to a Sum when Lit holds.
type Term struct {
	Weight int64
	Lit    Lit
}

// Sum is a linear function of literals. Weights may have either sign, and
// their magnitudes must add up to less than 2^62.
type Sum struct {
	Constant int64
	Terms    []Term
}

// Plus returns s + t.
func (s Sum) Plus(t Sum) Sum {
	return Sum{s.Constant + t.Constant, slices.Concat(s.Terms, t.Terms)}
}

// Minus returns s - t.
func (s Sum) Minus(t Sum) Sum { return s.Plus(t.Negated()) }

// Negated returns -s.
func (s Sum) Negated() Sum {
	terms := make([]Term, len(s.Terms))
	for i, t := range s.Terms {
		terms[i] = Term{-t.Weight, t.Lit}
	}
	return Sum{-s.Constant, terms}
}

// Normalized returns the same function with positive weights, heaviest first,
// on distinct variables.
func (s Sum) Normalized() Sum {
	terms := slices.Clone(s.Terms)
	for i, t := range terms {
		if t.Lit < 0 {
			s.Constant += t.Weight
			terms[i] = Term{-t.Weight, t.Lit.Not()}
		}
	}
	slices.SortFunc(terms, func(a, b Term) int { return cmp.Compare(a.Lit, b.Lit) })
	s.Terms = terms[:0]
	for i := 0; i < len(terms); {
		t := terms[i]
		for i++; i < len(terms) && terms[i].Lit == t.Lit; i++ {
			t.Weight += terms[i].Weight
		}
		switch {
		case t.Lit == True:
			s.Constant += t.Weight
		case t.Weight > 0:
			s.Terms = append(s.Terms, t)
		case t.Weight < 0:
			s.Constant += t.Weight
			s.Terms = append(s.Terms, Term{-t.Weight, t.Lit.Not()})
		}
	}
	slices.SortStableFunc(s.Terms, func(a, b Term) int { return cmp.Compare(b.Weight, a.Weight) })
	return s
}

// AtMost returns a literal that holds exactly when sum <= k.
func (f *Formula) AtMost(sum Sum, k int64) Lit { return f.Thresholds(sum)(k) }

// AtLeast returns a literal that holds exactly when sum >= k.
func (f *Formula) AtLeast(sum Sum, k int64) Lit { return f.AtMost(sum, k-1).Not() }

// Equal returns a literal that holds exactly when a = b.
func (f *Formula) Equal(a, b Sum) Lit {
	atMost := f.Thresholds(a.Minus(b))
	return f.And(atMost(0), atMost(-1).Not())
}

// Thresholds returns AtMost for one sum. The literals for different k share
// their circuit.
func (f *Formula) Thresholds(sum Sum) func(k int64) Lit {
	sum = sum.Normalized()
	d := newDiagram(f, sum.Terms)
	var bits []Lit
	return func(k int64) Lit {
		k -= sum.Constant
		if k < 0 || k >= d.rest[0] || bits == nil && d.fits(k) {
			return d.atMost(0, k).lit
		}
		if bits == nil {
			bits = f.addUp(sum.Terms)
		}
		return f.bitsAtMost(bits, k)
	}
}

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
		if nodes += width; nodes > limit {
			return false
		}
		step = gcd(step, t.Weight)
		spent := d.rest[0] - d.rest[i+1]
		span := min(k, d.rest[i+1]) - max(k-spent, 0)
		width = min(2*width, span/step+1, 1<<min(len(d.terms)-i, 30))
	}
	return true
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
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
	without, with := d.atMost(i+1, k), d.atMost(i+1, k-t.Weight)
	n := node{max(without.from, with.from+t.Weight), min(without.to, with.to+t.Weight), without.lit}
	switch {
	case with.lit == without.lit:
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
