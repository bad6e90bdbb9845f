// Package english puts the rules of a theory into sentences, in the user's names and units.
package english

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/rule"
)

import words "github.com/loas/loas/internal/english"

// Sentences returns one sentence for each rule. The noun is the plural for the
// items, and "" means "items".
func Sentences(rules []rule.Rule, encodings encoding.List, noun string) []string {
	noun = words.Display(cmp.Or(noun, "items"))
	levels := rule.Levels(rules)
	perLevel := rule.PerLevel(rules)
	sentences := make([]string, len(rules))
	for i, r := range rules {
		var s string
		switch {
		case r.Text != "":
			s = "keep the cost of " + words.Display(r.Text) + " low"
		case perLevel[r.Level] == 1:
			s = preference(r, noun)
		default:
			s = points(r, encodings, noun)
		}
		switch {
		case len(levels) == 1:
			s = strings.ToUpper(s[:1]) + s[1:]
		case r.Level == levels[0]:
			s = "First, " + s
		default:
			s = "Then, " + s
		}
		sentences[i] = s
	}
	return sentences
}

// preference is for a rule that has a level to itself, so that only its sign matters.
func preference(r rule.Rule, noun string) string {
	verb, amount := "prefer", "more"
	if r.Weight > 0 {
		verb, amount = "avoid", "less"
	}
	which := relativeClauses(r)
	switch {
	case r.Weight == 0 || r.Times == "" && which == "":
		return "treat all " + noun + " alike"
	case r.Times == "":
		return verb + " " + noun + which
	case which == "":
		return fmt.Sprintf("prefer %s with %s %s", noun, amount, words.Display(r.Times))
	default:
		// The rule also sets these items against all others, which cost nothing.
		return fmt.Sprintf("%s %s%s, the more so the more %s they have", verb, noun, which, words.Display(r.Times))
	}
}

// points is for a rule that shares its level. Points are costs negated.
func points(r rule.Rule, encodings encoding.List, noun string) string {
	s := "add " + words.Count(-r.Weight, "point")
	if r.Weight > 0 {
		s = "subtract " + words.Count(r.Weight, "point")
	}
	if r.Times != "" {
		step := encoding.FormatNumber(encodings.Of(r.Times).Span(r.Denominator()))
		if step == "1" {
			step = "unit"
		}
		s += " per " + step + " of " + words.Display(r.Times)
	}
	if which := relativeClauses(r); which != "" || r.Times == "" {
		s += " for " + noun + which
	}
	return s
}

// relativeClauses describes the items that meet the rule's conditions, after a space.
func relativeClauses(r rule.Rule) string {
	var clauses []string
	for _, c := range r.Conditions {
		if c.Op != rule.Present || c.Column != r.Times {
			clauses = append(clauses, relativeClause(c))
		}
	}
	if len(clauses) == 0 {
		return ""
	}
	return " " + strings.Join(slices.Compact(clauses), " and ")
}

var verbs = map[rule.Op]string{
	rule.Is:      "is",
	rule.IsNot:   "is not",
	rule.AtLeast: "is at least",
	rule.AtMost:  "is at most",
}

func relativeClause(c rule.Condition) string {
	column := words.Display(c.Column)
	if c.Op == rule.Present {
		return "that have a value for " + column
	}
	operand := encoding.FormatNumber(c.Number)
	if c.Categorical() {
		operand = words.Display(c.Category)
	}
	return fmt.Sprintf("whose %s %s %s", column, verbs[c.Op], operand)
}
