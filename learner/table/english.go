package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// English returns one sentence for each rule, in the user's names and units.
// A rule that has a level to itself reads "First, prefer recipes with more
// pasta". Rules that share one award points, and more points are better.
func (t *Theory) English() []string {
	levels := t.Levels()
	perLevel := t.rulesPerLevel()
	sentences := make([]string, len(t.Rules))
	for i, r := range t.Rules {
		var s string
		switch {
		case r.Text != "":
			s = "keep the cost of " + Display(r.Text) + " low"
		case perLevel[r.Level] == 1:
			s = t.preference(r)
		default:
			s = t.award(r)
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

func (t *Theory) noun() string {
	if t.Noun == "" {
		return "items"
	}
	return Display(t.Noun)
}

func (t *Theory) preference(r Rule) string {
	verb, amount := "prefer", "more"
	if r.Weight > 0 {
		verb, amount = "avoid", "less"
	}
	switch who := r.who(); {
	case r.Weight == 0 || r.Times == "" && who == "":
		return "treat all " + t.noun() + " alike"
	case r.Times == "":
		return verb + " " + t.noun() + who
	case who == "":
		return fmt.Sprintf("prefer %s with %s %s", t.noun(), amount, Display(r.Times))
	default:
		// The rule also sets these items against all others, which cost nothing.
		return fmt.Sprintf("%s %s%s, the more so the more %s they have", verb, t.noun(), who, Display(r.Times))
	}
}

func (t *Theory) award(r Rule) string {
	verb, points, unit := "add", -r.Weight, "points"
	if r.Weight > 0 {
		verb, points = "subtract", r.Weight
	}
	if points == 1 {
		unit = "point"
	}
	s := fmt.Sprintf("%s %d %s", verb, points, unit)
	if r.Times != "" {
		step := formatNumber(t.encodingOf(r.Times).span(r.divisor()))
		if step == "1" {
			step = "unit"
		}
		s += " per " + step + " of " + Display(r.Times)
	}
	if who := r.who(); who != "" || r.Times == "" {
		s += " for " + t.noun() + who
	}
	return s
}

// who describes the items that meet the rule's conditions, after a space.
func (r Rule) who() string {
	var parts []string
	for _, c := range r.Conditions {
		if c.Op != Present || c.Column != r.Times {
			parts = append(parts, c.english())
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return " " + strings.Join(slices.Compact(parts), " and ")
}

func (c Condition) english() string {
	column, number := Display(c.Column), formatNumber(c.Number)
	switch {
	case c.Op == Is:
		return "whose " + column + " is " + Display(c.Category)
	case c.Op == IsNot:
		return "whose " + column + " is not " + Display(c.Category)
	case c.Op == Present:
		return "that have a value for " + column
	case c.Op == AtLeast:
		return "whose " + column + " is at least " + number
	case c.Op == AtMost:
		return "whose " + column + " is at most " + number
	case c.Op == Equal:
		return "whose " + column + " is " + number
	}
	return "whose " + column + " is not " + number
}

// Display quotes a name that would break a line or steer a terminal.
func Display(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(name)
	}
	return name
}
