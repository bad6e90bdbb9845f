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

const noTwin = -1

// twins links each candidate to the next one, by length, that does the same to every
// ordering. Exchanging a later twin for an earlier one, which is no longer,
// never raises a score, so a level need only take them in order.
func twins(t *table) []int {
	p := t.problem
	next := slices.Repeat([]int{noTwin}, len(p.Candidates))
	if !p.IsMatrix() {
		return next
	}
	alike := func(a, b int) bool {
		for level := range p.Levels {
			if p.Candidates[a].Allows(level) != p.Candidates[b].Allows(level) {
				return false
			}
		}
		for i := range t.rows {
			if t.difference(&t.rows[i], a) != t.difference(&t.rows[i], b) {
				return false
			}
		}
		return true
	}
	latest := map[uint64][]int{} // the last of each chain, by a hash of its signs
	link := func(c int) {
		var hash uint64
		for _, b := range t.blocks {
			hash = (hash*31+b.signs[c].less)*31 + b.signs[c].greater
		}
		chains := latest[hash]
		if i := slices.IndexFunc(chains, func(earlier int) bool { return alike(earlier, c) }); i >= 0 {
			next[chains[i]] = c
			chains[i] = c
		} else {
			latest[hash] = append(chains, c)
		}
	}
	for _, class := range t.classes {
		for c := class.begin; c < class.end; c++ {
			link(c)
		}
	}
	return next
}
