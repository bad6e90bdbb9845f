package learner

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/space"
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

// spell returns the rules of a sorted hypothesis, to stand beside the background.
func spell(h Hypothesis, candidates []space.Candidate, levels []Level, background []syntax.Weak) []string {
	last := 0
	for _, w := range background { // which may hold a theory learned earlier
		number, _ := marker(w)
		last = max(last, number)
	}
	rules := make([]string, len(h))
	for i, r := range h {
		rule := candidates[r.Candidate].At(levels[r.Level].Priority)
		shared := i > 0 && h[i-1].Level == r.Level || i+1 < len(h) && h[i+1].Level == r.Level
		if shared || slices.ContainsFunc(background, func(w syntax.Weak) bool {
			return w.Level.Kind != syntax.Integer || w.Level.Int == rule.Level.Int
		}) {
			last++
			rule.Terms = slices.Concat([]syntax.Term{syntax.Fun(markerName, syntax.Int(last))}, rule.Terms)
		}
		rules[i] = rule.String()
	}
	return rules
}
