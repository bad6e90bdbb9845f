package kbest

import (
	"cmp"
	"slices"
)

// Theory is a hypothesis with its score.
type Theory struct {
	Rules []Rule
	Score int64

	name  string   // the same for theories that differ only in variable names or level numbers
	names []string // of its distinct rules
}

func (l *lister) namesOf(rules []Rule) []string {
	names := make([]string, len(rules))
	for i, r := range rules {
		names[i] = l.space.RuleName(r.Anywhere())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (l *lister) newTheory(rules []Rule, score int64) *Theory {
	return &Theory{Rules: rules, Score: score, name: l.space.Name(rules), names: l.namesOf(rules)}
}

func (t *Theory) usesOnly(names []string) bool {
	return !slices.ContainsFunc(t.names, func(name string) bool { return !slices.Contains(names, name) })
}

// displaces reports whether u need not be listed after t: it is the same, or t does better with fewer of its rules.
func (t *Theory) displaces(u *Theory) bool {
	isSmaller := len(t.names) < len(u.names) || len(t.Rules) < len(u.Rules)
	return t.name == u.name || t.Score < u.Score && isSmaller && t.usesOnly(u.names)
}

func isDisplaced(u *Theory, earlier []*Theory) bool {
	return slices.ContainsFunc(earlier, func(t *Theory) bool { return t.displaces(u) })
}

// known returns the listed theories and then the best of those that wait, up to count in all.
func (l *lister) known(count int) []*Theory {
	var waiting []*Theory
	for _, n := range l.open {
		if n.best != nil {
			waiting = append(waiting, n.best)
		}
	}
	slices.SortStableFunc(waiting, func(a, b *Theory) int { return cmp.Compare(a.Score, b.Score) })
	known := slices.Clone(l.listed)
	for _, t := range waiting {
		if len(known) < count && !isDisplaced(t, known) {
			known = append(known, t)
		}
	}
	return known[:min(count, len(known))]
}

// ceiling returns the score from which each hypothesis of a node is displaced or not wanted.
func (l *lister) ceiling(n *node) int64 {
	names := l.namesOf(slices.Concat(n.Required, n.Exactly))
	for _, t := range l.listed {
		if len(t.names) < len(names) && t.usesOnly(names) {
			return min(n.ceiling, t.Score+1)
		}
	}
	return n.ceiling
}
