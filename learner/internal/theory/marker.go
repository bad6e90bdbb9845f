package theory

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// markerName is that of the term, loas(N), that keeps a learned rule's tuples
// apart from all others on its level. While learning they never merge, but
// clingo would count equal ones once.
const markerName = "loas"

func marker(w syntax.Weak) (number int, marked bool) {
	if len(w.Terms) == 0 {
		return 0, false
	}
	t := w.Terms[0]
	if t.Kind != syntax.Function || t.Name != markerName || len(t.Args) != 1 {
		return 0, false
	}
	return t.Args[0].Int, true
}

// unmarked returns the terms of w without its marker.
func unmarked(w syntax.Weak) []syntax.Term {
	if _, marked := marker(w); marked {
		return w.Terms[1:]
	}
	return w.Terms
}

func withMarker(w syntax.Weak, name string, number int) syntax.Weak {
	w.Terms = slices.Concat([]syntax.Term{syntax.Fun(name, syntax.Int(number))}, w.Terms)
	return w
}

// Print returns the text of learned rules, sorted by level, that are to stand
// beside the background. It marks those whose tuples could merge with others.
func Print(rules, background []syntax.Weak) []string {
	lastMarker := 0
	for _, w := range background { // which may hold a theory learned earlier
		number, _ := marker(w)
		lastMarker = max(lastMarker, number)
	}
	texts := make([]string, len(rules))
	for i, rule := range rules {
		mayShareLevel := func(w syntax.Weak) bool {
			return w.Level.Kind != syntax.Integer || w.Level.Int == rule.Level.Int
		}
		besideRule := i > 0 && mayShareLevel(rules[i-1]) || i+1 < len(rules) && mayShareLevel(rules[i+1])
		if besideRule || slices.ContainsFunc(background, mayShareLevel) {
			lastMarker++
			rule = withMarker(rule, markerName, lastMarker)
		}
		texts[i] = rule.String()
	}
	return texts
}

// KeptApart returns the rules with tuples that merge neither with each other's
// nor with those of any program.
func KeptApart(rules []syntax.Weak) []syntax.Weak {
	const unwritableName = "#rule"
	marked := make([]syntax.Weak, len(rules))
	for i, rule := range rules {
		marked[i] = withMarker(rule, unwritableName, i)
	}
	return marked
}
