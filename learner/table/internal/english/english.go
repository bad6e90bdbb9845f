// Package english puts the rules of a theory into sentences, in the user's names and units.
package english

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/rule"
)

import words "github.com/loas/loas/internal/english"

// Wording is what a theory's rules need to be put into words.
type Wording struct {
	Encodings encoding.List
	Noun      string // the plural for the items; "" means "items"
	Decimals  int    // a point is a cost of minus 10^Decimals
}

// Sentences returns one sentence for each rule.
func (w Wording) Sentences(rules []rule.Rule) []string {
	noun := words.Display(cmp.Or(w.Noun, "items"))
	levels := rule.Levels(rules)
	perLevel := rule.PerLevel(rules)
	sentences := make([]string, len(rules))
	for i, r := range rules {
		var s string
		switch {
		case r.Text != "":
			s = "keep the cost of " + words.Display(r.Text) + " low"
		case perLevel[r.Level] == 1:
			s = w.preference(r, noun)
		default:
			s = w.award(r, noun)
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
func (w Wording) preference(r rule.Rule, noun string) string {
	verb, amount, when := "prefer", "more", "a later"
	if r.Weight > 0 {
		verb, amount, when = "avoid", "less", "an earlier"
	}
	which := w.relativeClauses(r)
	switch {
	case r.Weight == 0 || r.Times == "" && which == "":
		return "treat all " + noun + " alike"
	case r.Times == "":
		return verb + " " + noun + which
	case which == "" && w.Encodings.Of(r.Times).Date:
		return fmt.Sprintf("prefer %s with %s %s%s", noun, when, words.Display(r.Times), w.extent(r))
	case which == "":
		return fmt.Sprintf("prefer %s with %s %s%s", noun, amount, words.Display(r.Times), w.extent(r))
	default:
		// The rule also sets these items against all others, which cost nothing.
		return fmt.Sprintf("%s %s%s, the more so the more %s they have%s",
			verb, noun, which, words.Display(r.Times), w.extent(r))
	}
}

// award is for a rule that shares its level.
func (w Wording) award(r rule.Rule, noun string) string {
	points, per := w.pointsPer(r)
	s := "add "
	if r.Weight > 0 {
		s = "subtract "
	}
	s += countPoints(digits(math.Abs(points))) + per
	if which := w.relativeClauses(r); which != "" || r.Times == "" {
		s += " for " + noun + which
	}
	return s
}

// pointsPer returns the points that a rule gives and, for a slope, the amount that they are for, after a space.
func (w Wording) pointsPer(r rule.Rule) (points float64, per string) {
	if r.Times == "" {
		return w.rate(r), ""
	}
	step := w.step(r.Times, []rule.Rule{r})
	return w.rate(r) * step.size, " per " + step.name + " of " + words.Display(r.Times) + w.extent(r)
}

// rate returns the points that a rule gives, or gives for one of the user's units.
func (w Wording) rate(r rule.Rule) float64 {
	points := -float64(r.Weight) / math.Pow10(w.Decimals)
	if r.Times == "" {
		return points
	}
	return points / w.Encodings.Of(r.Times).Span(r.Denominator())
}

// step is an amount of a column, for which a slope gives its points.
type step struct {
	size float64
	name string
}

// step returns the unit, or a power of ten for which the steepest rule gives a handy number of points.
func (w Wording) step(column string, rules []rule.Rule) step {
	const fewest, most = 0.1, 1000
	e := w.Encodings.Of(column)
	var steepest float64
	size := 1.0
	for _, r := range rules {
		if r.Times == column {
			steepest = max(steepest, math.Abs(w.rate(r)))
			if r.Divisor%10 == 0 {
				size = max(size, math.Pow10(int(math.Log10(e.Span(r.Denominator()))+1e-9)))
			}
		}
	}
	for steepest > 0 && steepest*size < fewest && size < 1e15 {
		size *= 10
	}
	for steepest*size >= most && size > 1.5*e.Span(1) {
		size /= 10
	}
	unit, units := "unit", ""
	if e.Date {
		unit, units = "day", " days"
	}
	if size == 1 {
		return step{size: 1, name: unit}
	}
	return step{size: size, name: digits(size) + units}
}

// digits hides the errors of floating point.
func digits(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 7, 64), 64)
	return encoding.FormatNumber(rounded)
}

func countPoints(number string) string {
	if strings.TrimLeft(number, "+-") == "1" {
		return number + " point"
	}
	return number + " points"
}

// extent says where a clamped value counts, after a space.
func (w Wording) extent(r rule.Rule) string {
	e := w.Encodings.Of(r.Times)
	switch {
	case r.From != nil && r.To != nil:
		return " from " + e.Format(*r.From) + " to " + e.Format(*r.To)
	case r.From != nil:
		return " above " + e.Format(*r.From)
	case r.To != nil:
		return " up to " + e.Format(*r.To)
	}
	return ""
}

// relativeClauses describes the items that meet the rule's conditions, after a space.
func (w Wording) relativeClauses(r rule.Rule) string {
	var clauses []string
	for _, c := range r.Conditions {
		switch {
		case c.Op == rule.Present && c.Column == r.Times:
		case c.Op == rule.Present:
			clauses = append(clauses, "that have a value for "+words.Display(c.Column))
		default:
			clauses = append(clauses, "whose "+w.statement(c))
		}
	}
	if len(clauses) == 0 {
		return ""
	}
	return " " + strings.Join(slices.Compact(clauses), " and ")
}

var verbs = map[rule.Op]string{
	rule.Is:      "is",
	rule.OneOf:   "is",
	rule.IsNot:   "is not",
	rule.AtLeast: "is at least",
	rule.AtMost:  "is at most",
	rule.Empty:   "is empty",
	rule.Present: "is given",
}

// statement is a condition such as "colour is red or blue".
func (w Wording) statement(c rule.Condition) string {
	s := words.Display(c.Column) + " " + verbs[c.Op]
	switch {
	case c.Categorical():
		return s + " " + alternatives(c.Named())
	case c.Op == rule.Empty || c.Op == rule.Present:
		return s
	}
	return s + " " + w.Encodings.Of(c.Column).Format(c.Number)
}

func alternatives(names []string) string {
	shown := make([]string, len(names))
	for i, name := range names {
		shown[i] = words.Display(name)
	}
	last := len(shown) - 1
	if last < 1 {
		return strings.Join(shown, "")
	}
	return strings.Join(shown[:last], ", ") + " or " + shown[last]
}
