package rules

import (
	"fmt"
	"slices"
)

// Hypothesis is a set of candidates, in any order.
type Hypothesis struct {
	Rules []int // places in Space.Rules
	Weaks []Weak
}

// Weak is a candidate weak constraint on one of its levels.
type Weak struct {
	Candidate int // its place in Space.Weaks
	Level     int // the priority itself, which is one of the candidate's Levels
}

// Length returns the sum of the lengths of h's rules.
func (s *Space) Length(h Hypothesis) int64 {
	var length int64
	for _, r := range h.Rules {
		length += int64(s.Rules[r].Length)
	}
	for _, w := range h.Weaks {
		length += int64(s.Weaks[w.Candidate].Length)
	}
	return length
}

// Admits returns why h is not in the space, or nil if it is.
func (s *Space) Admits(h Hypothesis) error {
	for i, r := range h.Rules {
		switch {
		case r < 0 || r >= len(s.Rules):
			return fmt.Errorf("there is no rule %d", r)
		case slices.Contains(h.Rules[:i], r):
			return fmt.Errorf("rule %d is used twice", r)
		}
	}
	for i, w := range h.Weaks {
		onSameLevel := func(other Weak) bool { return other.Level == w.Level }
		switch {
		case w.Candidate < 0 || w.Candidate >= len(s.Weaks):
			return fmt.Errorf("there is no weak constraint %d", w.Candidate)
		case !slices.Contains(s.Weaks[w.Candidate].Levels, w.Level):
			return fmt.Errorf("weak constraint %d may not stand on level %d", w.Candidate, w.Level)
		case slices.Contains(h.Weaks[:i], w):
			return fmt.Errorf("weak constraint %d stands twice on level %d", w.Candidate, w.Level)
		case !s.MultiWC && slices.ContainsFunc(h.Weaks[:i], onSameLevel):
			return fmt.Errorf("level %d has two weak constraints", w.Level)
		}
	}
	return nil
}
