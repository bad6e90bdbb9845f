package table

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/table/internal/asp"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/internal/english"
	"github.com/loas/loas/learner/table/internal/header"
	"github.com/loas/loas/learner/table/internal/naming"
	"github.com/loas/loas/learner/table/rule"
)

// Theory is a set of weak constraints over the facts of an item. An item's cost
// on a level is the sum of what that level's rules give it. The highest level
// on which two items differ decides between them, and the lower cost wins.
//
// A theory from Fit, NewTheory or a file that loas saved has its own names and
// scales for columns. Any other is plain: it takes those of the table that it
// is applied to, and its numbers are that table's scaled integers.
type Theory struct {
	// Included lists the files that ReadTheory read for an #include.
	Included []string

	// Rules are in reading order: highest level first.
	Rules []rule.Rule
	// Noun is the plural that English uses for the items; "" means "items".
	Noun string

	version    int // of its file; 0 for a plain theory
	decimals   int // a point is a cost of minus 10^decimals
	encodings  encoding.List
	background *syntax.Program // all but the rules; set only if the theory needs the grounder
}

// NewTheory makes a theory with the names and scales that items has.
func NewTheory(items *Items, rules []rule.Rule) (*Theory, error) {
	t := &Theory{Rules: slices.Clone(rules), version: header.Version}
	rule.Sort(t.Rules)
	for _, name := range t.columns() {
		i := slices.IndexFunc(items.columns, func(c Column) bool { return c.Name == name })
		if i < 0 {
			return nil, missingColumn(name)
		}
		t.encodings = append(t.encodings, items.features()[i].Encoding)
	}
	return t, nil
}

// Length returns the number of body literals in all the rules.
func (t *Theory) Length() int {
	n := 0
	for _, r := range t.Rules {
		n += r.Length()
	}
	return n
}

// Levels returns the levels that have a rule, highest first.
func (t *Theory) Levels() []int { return rule.Levels(t.Rules) }

// ASP returns each rule as a weak constraint.
func (t *Theory) ASP() []string {
	lines := make([]string, len(t.Rules))
	for i, w := range asp.Weaks(t.Rules, t.encodings) {
		lines[i] = w.String()
	}
	return lines
}

// English returns one sentence for each rule, in the user's names and units.
// A rule that has a level to itself reads "First, prefer recipes with more
// pasta". Rules that share one award points, and more points are better.
func (t *Theory) English() []string { return t.wording().Sentences(t.Rules) }

// Effect is what some rules do together.
type Effect struct {
	Columns []string `json:"columns"`
	Rules   []int    `json:"-"` // indexes in Theory.Rules
	English string   `json:"english"`
}

// Effects gives each column of a scorecard one entry with its whole shape, such as
// "area: +3 points per unit up to 80, then flat", and each set of columns that interact one more.
// In any other theory each rule has its own.
func (t *Theory) Effects() []Effect {
	effects := []Effect{}
	for _, e := range t.wording().Entries(t.Rules) {
		effects = append(effects, Effect{Columns: e.Columns, Rules: e.Rules, English: e.Text})
	}
	return effects
}

// Points turns a scorecard's cost into the points that its English speaks of.
func (t *Theory) Points(cost int64) float64 {
	return encoding.Scale{Decimals: t.decimals}.Span(-cost)
}

func (t *Theory) wording() english.Wording {
	return english.Wording{Encodings: t.encodings, Noun: t.Noun, Decimals: t.decimals}
}

func (t *Theory) ownScales() bool { return t.version > 0 }

func (t *Theory) columns() []string {
	var names []string
	seen := map[string]bool{}
	for _, r := range t.Rules {
		for _, name := range r.Columns() {
			if !seen[name] {
				seen[name] = true
				names = append(names, name)
			}
		}
	}
	return names
}

// categoriesOf returns the categories that the rules test in a column.
func (t *Theory) categoriesOf(column string) []string {
	var names []string
	for _, r := range t.Rules {
		for _, c := range r.Conditions {
			for _, name := range c.Named() {
				if c.Column == column && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// Uses tells a reader of tables whether the theory may look at a column, and
// whether it is known to want categories there.
func (t *Theory) Uses(column string) (used, categorical bool) {
	for _, name := range t.columns() {
		if naming.Fold(name) == naming.Fold(column) || name == encoding.AtomOf(column) {
			return true, len(t.categoriesOf(name)) > 0
		}
	}
	return t.background != nil, false
}
