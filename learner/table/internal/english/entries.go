package english

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	words "github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner/table/rule"
)

// Entry is the joint effect of some rules.
type Entry struct {
	Columns []string
	Rules   []int // indexes
	Text    string
}

// Entries gives each column of a scorecard one entry with its whole shape, and each
// set of columns that interact one more. In any other theory each rule has its own.
func (w Wording) Entries(rules []rule.Rule) []Entry {
	sentences := w.Sentences(rules)
	scorecard := len(rules) > 1 && len(rule.Levels(rules)) == 1
	var entries []Entry
	entryOf := map[string]int{} // by set of columns
	for i, r := range rules {
		columns := r.Columns()
		if !scorecard || !isShape(r) && len(columns) < 2 {
			entries = append(entries, Entry{Columns: columns, Rules: []int{i}, Text: sentences[i]})
			continue
		}
		set := fmt.Sprintf("%q", slices.Sorted(slices.Values(columns)))
		if _, seen := entryOf[set]; !seen {
			entryOf[set] = len(entries)
			entries = append(entries, Entry{Columns: columns})
		}
		entry := &entries[entryOf[set]]
		entry.Rules = append(entry.Rules, i)
	}
	for _, i := range entryOf {
		entries[i].Text = w.jointEffect(entries[i], rules)
	}
	return entries
}

func (w Wording) jointEffect(e Entry, rules []rule.Rule) string {
	var own []rule.Rule
	for _, index := range e.Rules {
		own = append(own, rules[index])
	}
	var names []string
	for _, column := range e.Columns {
		names = append(names, words.Display(column))
	}
	heading := strings.Join(names, " with ") + ": "
	if len(e.Columns) > 1 {
		return heading + w.interaction(own)
	}
	return heading + w.shape(e.Columns[0], own)
}

// isShape reports whether the rule is one slope or one plain test of one column.
func isShape(r rule.Rule) bool {
	if r.Times != "" {
		return len(r.Conditions) == 0
	}
	return len(r.Conditions) == 1 && r.Conditions[0].Op != rule.IsNot && r.Conditions[0].Op != rule.Present
}

func signed(points float64) string {
	if points > 0 {
		return "+" + digits(points)
	}
	return digits(points)
}

// part is so many points, and what they are for.
type part struct {
	points float64
	what   string
}

func (w Wording) shape(column string, rules []rule.Rule) string {
	isCategorical := func(r rule.Rule) bool { return r.Times == "" && r.Conditions[0].Categorical() }
	if slices.ContainsFunc(rules, isCategorical) {
		return join(w.categoryParts(column, rules), "; ")
	}
	var sections []string
	slopes := w.slopeParts(column, rules, "")
	if len(slopes) > 0 {
		sections = append(sections, join(slopes, ", then "))
	}
	var tests []part
	var ifEmpty []float64
	for _, r := range risingTests(rules) {
		if r.Conditions[0].Op == rule.Empty && len(slopes) > 0 {
			ifEmpty = append(ifEmpty, w.rate(r))
			continue
		}
		condition := strings.TrimPrefix(w.statement(r.Conditions[0]), words.Display(column)+" is ")
		tests = append(tests, part{points: w.rate(r), what: " if " + condition})
	}
	if len(tests) > 0 {
		sections = append(sections, join(tests, "; "))
	}
	if len(ifEmpty) > 0 {
		sections = append(sections, w.emptyCell(column, rules, floats.Sum(ifEmpty)))
	}
	return strings.Join(sections, "; ")
}

// risingTests returns the rules that test a number, from its low end to its high end and then its empty cells.
func risingTests(rules []rule.Rule) []rule.Rule {
	place := func(r rule.Rule) float64 {
		if r.Conditions[0].Op == rule.Empty {
			return math.Inf(1)
		}
		return r.Conditions[0].Number
	}
	tests := slices.DeleteFunc(slices.Clone(rules), func(r rule.Rule) bool { return r.Times != "" })
	slices.SortStableFunc(tests, func(a, b rule.Rule) int { return cmp.Compare(place(a), place(b)) })
	return tests
}

// join says "points" only once.
func join(parts []part, separator string) string {
	texts := make([]string, len(parts))
	counted := false
	for i, p := range parts {
		switch {
		case p.points == 0:
			texts[i] = p.what
		case counted:
			texts[i] = signed(p.points) + p.what
		default:
			texts[i] = countPoints(signed(p.points)) + p.what
			counted = true
		}
	}
	return strings.Join(texts, separator)
}

// categoryParts lists the categories by their summed points, best first.
func (w Wording) categoryParts(column string, rules []rule.Rule) []part {
	costs := map[string]int{}
	for _, r := range rules {
		for _, c := range r.Conditions {
			for _, name := range c.Named() {
				costs[name] += r.Weight
			}
		}
	}
	byCost := map[int][]string{}
	for _, name := range slices.Sorted(maps.Keys(costs)) {
		byCost[costs[name]] = append(byCost[costs[name]], name)
	}
	var parts []part
	for _, cost := range slices.Sorted(maps.Keys(byCost)) {
		if cost != 0 {
			points := w.rate(rule.Rule{Weight: cost})
			parts = append(parts, part{points: points, what: " for " + alternatives(byCost[cost])})
		}
	}
	const fewOthers = 3
	others := slices.DeleteFunc(slices.Clone(w.Encodings.Of(column).Known), func(name string) bool {
		return costs[name] != 0 || name == ""
	})
	if len(others) == 0 || len(others) > fewOthers {
		return append(parts, part{what: "0 for the rest"})
	}
	return append(parts, part{what: "0 for " + alternatives(others)})
}

// slopeParts gives the summed slope between each knot and the next. The first slope's unit is followed by of.
func (w Wording) slopeParts(column string, rules []rule.Rule, of string) []part {
	slopes := slices.DeleteFunc(slices.Clone(rules), func(r rule.Rule) bool { return r.Times == "" })
	if len(slopes) == 0 {
		return nil
	}
	ends := func(r rule.Rule) (from, to float64) {
		return *cmp.Or(r.From, new(math.Inf(-1))), *cmp.Or(r.To, new(math.Inf(1)))
	}
	knots := []float64{math.Inf(-1), math.Inf(1)}
	for _, r := range slopes {
		from, to := ends(r)
		knots = append(knots, from, to)
	}
	slices.Sort(knots)
	knots = slices.Compact(knots)
	step := w.step(column, slopes)
	var parts []part
	for i, upper := range knots[1:] {
		var p part
		var size float64
		for _, r := range slopes {
			if from, to := ends(r); from <= knots[i] && upper <= to {
				p.points += w.rate(r) * step.size
				size += math.Abs(w.rate(r) * step.size)
			}
		}
		if math.Abs(p.points) <= 1e-9*size {
			p = part{what: "flat"}
		} else {
			p.what = " per " + step.name + of
			of = ""
		}
		if !math.IsInf(upper, 1) {
			p.what += " up to " + w.Encodings.Of(column).Format(upper)
		}
		parts = append(parts, p)
	}
	return parts
}
