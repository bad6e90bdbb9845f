package english

import (
	"strings"

	words "github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner/table/rule"
)

// interaction words rules that share their columns. Slopes that hold for the same items are read as one shape.
func (w Wording) interaction(rules []rule.Rule) string {
	var sections []string
	for len(rules) > 0 {
		first := rules[0]
		when := w.conjunction(first)
		alike := []rule.Rule{first}
		var others []rule.Rule
		for _, r := range rules[1:] {
			if r.Times != "" && r.Times == first.Times && w.conjunction(r) == when {
				alike = append(alike, r)
			} else {
				others = append(others, r)
			}
		}
		if len(alike) == 1 {
			points, per := w.pointsPer(first)
			sections = append(sections, countPoints(signed(points))+per+" if "+when)
		} else {
			slopes := w.slopeParts(first.Times, alike, " of "+words.Display(first.Times))
			sections = append(sections, "if "+when+", "+join(slopes, ", then "))
		}
		rules = others
	}
	return strings.Join(sections, "; ")
}

func (w Wording) conjunction(r rule.Rule) string {
	var statements []string
	for _, c := range r.Conditions {
		statements = append(statements, w.statement(c))
	}
	return strings.Join(statements, " and ")
}
