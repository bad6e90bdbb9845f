package deepen

import (
	"cmp"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
)

// lengthClass is a run of candidates of one length.
type lengthClass struct {
	length     int64
	begin, end int
}

// lengthClasses returns the classes, shortest first. The candidates may be in any order, but a
// simplified problem has them sorted by length, which makes the fewest classes.
func lengthClasses(p *learner.Problem) []lengthClass {
	var classes []lengthClass
	for c, candidate := range p.Candidates {
		if n := len(classes); n == 0 || classes[n-1].length != candidate.Length {
			classes = append(classes, lengthClass{length: candidate.Length, begin: c})
		}
		classes[len(classes)-1].end = c + 1
	}
	slices.SortStableFunc(classes, func(a, b lengthClass) int { return cmp.Compare(a.length, b.length) })
	return classes
}

// intersects reports whether a set of candidates has a member of the class.
func (c lengthClass) intersects(set bitset.Set) bool {
	for w := c.begin / 64; w*64 < c.end; w++ {
		if set[w]&c.mask(w) != 0 {
			return true
		}
	}
	return false
}

// mask returns the members of the class in word w of a set of candidates.
func (c lengthClass) mask(w int) uint64 {
	const all = ^uint64(0)
	fromBegin := all << max(c.begin-w*64, 0)
	beforeEnd := all >> max(w*64+64-c.end, 0)
	return fromBegin & beforeEnd
}
