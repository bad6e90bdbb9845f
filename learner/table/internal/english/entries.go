package english

import (
	"cmp"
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

// Entries gives each column of a scorecard one entry with its whole shape, and
// each interaction one more. In any other theory each rule has its own.
func (w Wording) Entries(rules []rule.Rule) []Entry {
	sentences := w.Sentences(rules)
	scorecard := len(rules) > 1 && len(rule.Levels(rules)) == 1
	var entries []Entry
	shapeOf := map[string]int{} // by column: the index of its entry
	for i, r := range rules {
		columns := r.Columns()
		if !scorecard || !isShape(r) {
			text := sentences[i]
			if scorecard && len(columns) > 1 {
				text = w.interaction(r)
			}
			entries = append(entries, Entry{Columns: columns, Rules: []int{i}, Text: text})
			continue
		}
		if _, seen := shapeOf[columns[0]]; !seen {
			shapeOf[columns[0]] = len(entries)
			entries = append(entries, Entry{Columns: columns})
		}
		entry := &entries[shapeOf[columns[0]]]
		entry.Rules = append(entry.Rules, i)
	}
	for column, i := range shapeOf {
		var own []rule.Rule
		for _, index := range entries[i].Rules {
			own = append(own, rules[index])
		}
		entries[i].Text = words.Display(column) + ": " + w.shape(column, own)
	}
	return entries
}

// isShape reports whether the rule is one slope or one plain test of one column.
func isShape(r rule.Rule) bool {
	if r.Times != "" {
		return len(r.Conditions) == 0
	}
	return len(r.Conditions) == 1 && r.Conditions[0].Op != rule.IsNot && r.Conditions[0].Op != rule.Present
}

func (w Wording) interaction(r rule.Rule) string {
	var statements, columns []string
	for _, c := range r.Conditions {
		statements = append(statements, w.statement(c))
	}
	for _, column := range r.Columns() {
		columns = append(columns, words.Display(column))
	}
	points := countPoints(signed(w.rate(r)))
	if r.Times != "" {
		step := w.step(r.Times, []rule.Rule{r})
		points = countPoints(signed(w.rate(r)*step.size)) + " per " + step.name + " of " + columns[0] + w.extent(r)
	}
	return strings.Join(columns, " with ") + ": " + points + " if " + strings.Join(statements, " and ")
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
	slopes := w.slopeParts(column, rules)
	if len(slopes) > 0 {
		sections = append(sections, join(slopes, ", then "))
	}
	var tests []part
	var ifEmpty []float64
	for _, r := range rules {
		switch {
		case r.Times != "":
		case r.Conditions[0].Op == rule.Empty && len(slopes) > 0:
			ifEmpty = append(ifEmpty, w.rate(r))
		default:
			condition := strings.TrimPrefix(w.statement(r.Conditions[0]), words.Display(column)+" is ")
			tests = append(tests, part{points: w.rate(r), what: " if " + condition})
		}
	}
	if len(tests) > 0 {
		sections = append(sections, join(tests, "; "))
	}
	if len(ifEmpty) > 0 {
		sections = append(sections, w.emptyCell(column, rules, floats.Sum(ifEmpty)))
	}
	return strings.Join(sections, "; ")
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

// slopeParts gives the summed slope between each knot and the next.
func (w Wording) slopeParts(column string, rules []rule.Rule) []part {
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
		p.what = " per " + step.name
		if math.Abs(p.points) <= 1e-9*size {
			p = part{what: "flat"}
		}
		if !math.IsInf(upper, 1) {
			p.what += " up to " + w.Encodings.Of(column).Format(upper)
		}
		parts = append(parts, p)
	}
	return parts
}
