package learner

import (
	"cmp"
	"fmt"
	"slices"
)

// Rule is a candidate on a level. Both are indexes into a Problem.
type Rule struct {
	Candidate int
	Level     int
}

// Hypothesis is a set of rules, in any order.
type Hypothesis []Rule

// Sorted returns a copy of h with the highest level first.
func (h Hypothesis) Sorted() Hypothesis {
	sorted := append(Hypothesis{}, h...)
	slices.SortFunc(sorted, func(a, b Rule) int {
		return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.Candidate, b.Candidate))
	})
	return sorted
}

// Length returns the sum of the lengths of h's rules.
func (p *Problem) Length(h Hypothesis) int64 {
	var length int64
	for _, r := range h {
		length += p.Candidates[r.Candidate].Length
	}
	return length
}

// admits returns why h is not in the problem's space, or nil if it is.
func (p *Problem) admits(h Hypothesis) error {
	h = h.Sorted()
	for i, r := range h {
		switch {
		case r.Candidate < 0 || r.Candidate >= len(p.Candidates):
			return fmt.Errorf("there is no candidate %d", r.Candidate)
		case r.Level < 0 || r.Level >= len(p.Levels):
			return fmt.Errorf("there is no level with index %d", r.Level)
		case !p.Candidates[r.Candidate].Allows(r.Level):
			return fmt.Errorf("candidate %d may not stand on the level with index %d", r.Candidate, r.Level)
		case i > 0 && h[i-1] == r:
			return fmt.Errorf("candidate %d stands twice on the level with index %d", r.Candidate, r.Level)
		case i > 0 && h[i-1].Level == r.Level && !p.MultiWC:
			return fmt.Errorf("the level with index %d has two rules", r.Level)
		}
	}
	return nil
}
