package table

import (
	"cmp"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/table/internal/naming"
)

// Theory is a set of weak constraints over the facts of an item. An item's cost
// on a level is the sum of what that level's rules give it. The highest level
// on which two items differ decides between them, and the lower cost wins.
//
// A theory from Fit, NewTheory or a file that loas saved has its own names and
// scales for columns. Any other is plain: it takes those of the table that it
// is applied to, and its numbers are that table's scaled integers.
type Theory struct {
	// Rules are in reading order: highest level first.
	Rules []Rule
	// Noun is the plural that English uses for the items; "" means "items".
	Noun string

	ownScales bool
	encodings []encoding      // a column without one is whole numbers under its own name
	general   *syntax.Program // if set, the theory needs the grounder, and this is all but its rules
}

// NewTheory makes a theory with the names and scales that items has.
func NewTheory(items *Items, rules []Rule) (*Theory, error) {
	t := &Theory{Rules: slices.Clone(rules), ownScales: true}
	slices.SortStableFunc(t.Rules, higherFirst)
	for _, name := range t.columns() {
		i := slices.IndexFunc(items.columns, func(c Column) bool { return c.Name == name })
		if i < 0 {
			return nil, missingColumn(name)
		}
		t.encodings = append(t.encodings, items.features()[i].encoding)
	}
	return t, nil
}

func higherFirst(a, b Rule) int { return cmp.Compare(b.Level, a.Level) }

// Rule gives a cost to each item that meets all its conditions: Weight or, if
// Times names a numeric column, Weight × the item's value there / Divisor, in
// integer arithmetic on the scaled value. A negative cost is a reward.
type Rule struct {
	Conditions []Condition
	Weight     int
	Times      string
	Divisor    int // 0 stands for 1
	Level      int

	// Text is set only on a rule that was read from a file and has no such
	// shape. It holds the weak constraint, and Level is its only other field.
	Text string

	source *syntax.Weak // set in a theory that needs the grounder
}

// Op is the test that a Condition makes.
type Op int8

// IsNot and NotEqual hold for an empty cell. The others do not.
const (
	Is       Op = iota // the cell is Category
	IsNot              // the cell is not Category
	Present            // the cell has a number
	AtLeast            // the cell is Number or more
	AtMost             // the cell is Number or less
	Equal              // the cell is Number
	NotEqual           // the cell is not Number
)

// Condition tests one cell of an item, in the user's names and units.
type Condition struct {
	Column   string
	Op       Op
	Category string
	Number   float64
}

func (c Condition) categorical() bool { return c.Op == Is || c.Op == IsNot }

// bindsValue reports whether ASP needs a variable for the column's value.
func (c Condition) bindsValue() bool { return c.Op == Present || c.Op == AtLeast || c.Op == AtMost }

// Columns returns the columns that the rule mentions, each once.
func (r Rule) Columns() []string {
	return r.columns(func(Condition) bool { return true })
}

func (r Rule) columns(wanted func(Condition) bool) []string {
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

// length is the number of literals in the rule's body.
func (r Rule) length() int {
	if r.source != nil {
		return len(r.source.Body)
	}
	n := len(r.columns(Condition.bindsValue))
	for _, c := range r.Conditions {
		if c.Op != Present {
			n++
		}
	}
	return n
}

func (r Rule) divisor() int64 { return int64(max(r.Divisor, 1)) }

// Equal reports whether two rules are the same in every field.
func (r Rule) Equal(other Rule) bool {
	return r.Weight == other.Weight && r.Times == other.Times && r.divisor() == other.divisor() &&
		r.Level == other.Level && r.Text == other.Text && slices.Equal(r.Conditions, other.Conditions)
}

// Length returns the number of body literals in all the rules.
func (t *Theory) Length() int {
	n := 0
	for _, r := range t.Rules {
		n += r.length()
	}
	return n
}

// Levels returns the levels that have a rule, highest first.
func (t *Theory) Levels() []int {
	levels := make([]int, len(t.Rules))
	for i, r := range t.Rules {
		levels[i] = r.Level
	}
	slices.Sort(levels)
	slices.Reverse(levels)
	return slices.Compact(levels)
}

func (t *Theory) columns() []string {
	var names []string
	seen := map[string]bool{}
	for _, r := range t.Rules {
		for _, name := range r.Columns() {
			if !seen[name] {
				seen[name], names = true, append(names, name)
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
			if c.Column == column && c.categorical() && !slices.Contains(names, c.Category) {
				names = append(names, c.Category)
			}
		}
	}
	return names
}

// Uses tells a reader of tables whether the theory may look at a column, and
// whether it is known to want categories there.
func (t *Theory) Uses(column string) (used, categorical bool) {
	for _, name := range t.columns() {
		if naming.Fold(name) == naming.Fold(column) || name == atomOf(column) {
			return true, len(t.categoriesOf(name)) > 0
		}
	}
	return t.general != nil, false
}

func (t *Theory) encodingOf(column string) encoding {
	for _, e := range t.encodings {
		if e.Name == column {
			return e
		}
	}
	return encoding{Name: column, Atom: atomOf(column)}
}
