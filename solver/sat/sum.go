package sat

import (
	"cmp"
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
func (s Sum) Minus(t Sum) Sum { return s.Plus(t.negated()) }

func (s Sum) negated() Sum {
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

// AtLeast returns a literal that holds exactly when sum >= k.
func (f *Formula) AtLeast(sum Sum, k int64) Lit { return f.Thresholds(sum)(k - 1).Not() }

// Thresholds returns a function that gives a literal that holds exactly when
// sum <= k. The literals for different k share their circuit.
func (f *Formula) Thresholds(sum Sum) func(k int64) Lit {
	sum = sum.Normalized()
	d := newDiagram(f, sum.Terms)
	var bits []Lit
	return func(k int64) Lit {
		k -= sum.Constant
		isConstant := k < 0 || k >= d.rest[0]
		if isConstant || bits == nil && d.fits(k) {
			return d.atMost(0, k).lit
		}
		if bits == nil {
			bits = f.addUp(sum.Terms)
		}
		return f.bitsAtMost(bits, k)
	}
}
