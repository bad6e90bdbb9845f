// Package rule defines one rule of a theory over a table, in the user's names and units.
package rule

import (
	"cmp"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// Rule gives a cost to each item that meets all its conditions: Weight or, if
// Times names a numeric column, Weight × the item's value there / Divisor, in
// integer arithmetic on the scaled value. A negative cost is a reward.
type Rule struct {
	Conditions []Condition
	Weight     int
	Times      string
	Divisor    int // 0 stands for 1
	Level      int

	// From and To, where set, clamp the value of Times. It is then counted from
	// From or, without that, from To. Either alone makes a hinge.
	From, To *float64

	// Text is set only on a rule that was read from a file and has no such
	// shape. It holds the weak constraint, and all the above but Level are zero.
	Text string
	// Source is the weak constraint as it was read, in a theory that needs the grounder.
	Source *syntax.Weak
}

// Condition tests one cell of an item against Categories, Category or, if those are empty, Number.
type Condition struct {
	Column   string
	Op       Op
	Category string
	Number   float64
	// Categories are those of a OneOf.
	Categories []string
}

// Op is the test that a condition makes.
type Op uint8

// Only Is and IsNot take a category. Only IsNot and Empty hold for an empty cell.
const (
	Is      Op = iota + 1 // the cell is the category or the number
	IsNot                 // the cell is anything else
	Present               // the cell has a number
	AtLeast               // the cell is the number or more
	AtMost                // the cell is the number or less
	OneOf                 // the cell is one of the categories
	Empty                 // the cell has no number
)

// BindsValue reports whether ASP needs a variable for the cell's value.
func (op Op) BindsValue() bool { return op == Present || op.IsThreshold() }

// IsThreshold reports whether the test is an inequality.
func (op Op) IsThreshold() bool { return op == AtLeast || op == AtMost }

// Literals returns how many literals the test adds to a body. A threshold takes
// a comparison and, unless the value is bound already, the atom that gives it.
func (op Op) Literals(bound bool) int {
	n := 0
	if op != Present {
		n++
	}
	if op.BindsValue() && !bound {
		n++
	}
	return n
}

// Categorical reports whether the condition is about a category.
func (c Condition) Categorical() bool { return c.Category != "" || c.Op == OneOf }

// Named returns the categories that the condition names.
func (c Condition) Named() []string {
	if c.Category != "" {
		return []string{c.Category}
	}
	return c.Categories
}

// Equal reports whether two conditions say the same.
func (c Condition) Equal(other Condition) bool {
	return c.Column == other.Column && c.Op == other.Op && c.Number == other.Number &&
		slices.Equal(c.Named(), other.Named())
}

// IsHinge reports whether the value is clamped on one side only.
func (r Rule) IsHinge() bool { return (r.From == nil) != (r.To == nil) }

// Columns returns the columns that the rule mentions, each once.
func (r Rule) Columns() []string {
	return r.ColumnsWhere(func(Condition) bool { return true })
}

// ColumnsWhere returns Times and the columns of the wanted conditions, each once.
func (r Rule) ColumnsWhere(wanted func(Condition) bool) []string {
	var names []string
	if r.Times != "" {
		names = append(names, r.Times)
	}
	for _, c := range r.Conditions {
		if wanted(c) && !slices.Contains(names, c.Column) {
			names = append(names, c.Column)
		}
	}
	return names
}

// BoundColumns returns the columns for whose values ASP needs a variable.
func (r Rule) BoundColumns() []string {
	return r.ColumnsWhere(func(c Condition) bool { return c.Op.BindsValue() })
}

// Length returns the number of literals in the rule's body.
func (r Rule) Length() int {
	if r.Source != nil {
		return len(r.Source.Body)
	}
	n := len(r.BoundColumns())
	if r.IsHinge() {
		n++
	}
	for _, c := range r.Conditions {
		n += c.Op.Literals(true)
	}
	return n
}

// Denominator is Divisor, with 1 in place of 0.
func (r Rule) Denominator() int64 { return int64(max(r.Divisor, 1)) }

// Equal reports whether two rules say the same.
func (r Rule) Equal(other Rule) bool {
	sameEnd := func(a, b *float64) bool { return a == b || a != nil && b != nil && *a == *b }
	return r.Weight == other.Weight && r.Times == other.Times && r.Denominator() == other.Denominator() &&
		r.Level == other.Level && r.Text == other.Text && sameEnd(r.From, other.From) && sameEnd(r.To, other.To) &&
		slices.EqualFunc(r.Conditions, other.Conditions, Condition.Equal)
}

// Sort puts rules in reading order: highest level first, and otherwise as they were.
func Sort(rules []Rule) {
	slices.SortStableFunc(rules, func(a, b Rule) int { return cmp.Compare(b.Level, a.Level) })
}

// Levels returns the levels that have a rule, highest first.
func Levels(rules []Rule) []int {
	levels := make([]int, len(rules))
	for i, r := range rules {
		levels[i] = r.Level
	}
	slices.Sort(levels)
	slices.Reverse(levels)
	return slices.Compact(levels)
}

// PerLevel returns the number of rules on each level.
func PerLevel(rules []Rule) map[int]int {
	counts := map[int]int{}
	for _, r := range rules {
		counts[r.Level]++
	}
	return counts
}
