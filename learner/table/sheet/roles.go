package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/internal/naming"
	"github.com/loas/loas/learner/table/rule"
)

// role is what a column of items is for.
type role string

const (
	undecided   role = ""
	identifier  role = "the id"
	scoring     role = "the score"
	categorical role = "categorical"
	numeric     role = "numeric"
	dated       role = "dates"
	key         role = "a group, person or part"
	ignored     role = "ignored"
)

// givenRoles returns what the user has said of each column.
func (g *grid) givenRoles(layout Layout, opts ItemOptions) ([]role, error) {
	roles := make([]role, len(g.header.cells))
	for _, given := range []struct {
		role  role
		names []string
	}{
		{identifier, []string{opts.ID}},
		{scoring, []string{layout.target()}},
		{key, []string{layout.Group, layout.Person, layout.By}},
		{categorical, opts.Categorical},
		{numeric, opts.Numeric},
		{ignored, opts.Ignore},
	} {
		for _, name := range given.names {
			if name == "" {
				continue
			}
			column, err := g.named(name)
			if err != nil {
				return nil, err
			} else if roles[column] != undecided && roles[column] != given.role {
				return nil, fmt.Errorf("column %q cannot be both %s and %s", name, roles[column], given.role)
			}
			roles[column] = given.role
		}
	}
	for _, column := range g.selectors {
		if roles[column] == undecided && len(g.distinct(column)) == 1 && opts.For == nil {
			roles[column] = ignored
		}
	}
	return roles, nil
}

// completeRoles finds the ids, and leaves undecided only features of unknown type.
func (g *grid) completeRoles(roles []role, layout Layout, opts ItemOptions) error {
	switch {
	case opts.ID != "":
	case slices.Contains(roles, key):
		g.findRowID(roles)
	default:
		if err := g.findID(roles, layout.target() != "", opts.For); err != nil {
			return err
		}
	}
	if g.header.cells[0] == "" && roles[0] == undecided {
		roles[0] = ignored
		g.notef("the first column has no name, and is left out")
	}
	for column, name := range g.header.cells {
		if opts.For == nil || roles[column] != undecided {
			continue
		}
		if used, categories := opts.For.Uses(name); !used {
			roles[column] = ignored
		} else if categories {
			roles[column] = categorical
		}
	}
	return nil
}

// findRowID is for a table of sets, which needs no ids. A column of ids that
// repeat is the alternative on offer, which is a feature, or else the chooser.
func (g *grid) findRowID(roles []role) {
	switch column := g.find(idNames...); {
	case column < 0 || roles[column] != undecided:
	case !g.repeats(column):
		roles[column] = identifier
	case column == g.find("id"):
		roles[column] = ignored
		g.notef("column %q repeats its values, and is left out", g.header.cells[column])
	default:
		roles[column] = categorical
	}
}

func (g *grid) repeats(column int) bool { return len(g.distinct(column)) < len(g.rows) }

// idNames head a column of ids.
var idNames = []string{"id", "itemid", "item"}

// findID takes a first column of numbers for a feature unless something may
// refer to the items by it.
func (g *grid) findID(roles []role, scored bool, theory *table.Theory) error {
	if column := g.find(idNames...); column >= 0 && roles[column] == undecided {
		roles[column] = identifier
		return nil
	}
	name := g.header.cells[0]
	others := g.header.cells[1:]
	isText := func(cell string) bool { return !isNumber(cell) }
	if name != "" && len(others) > 0 && !slices.ContainsFunc(others, isText) {
		return g.errorf(g.header.line, "the first row must name the columns, but it has numbers; "+
			"if these are the names, name the column of ids with --id")
	}
	measures := isNumber(g.rows[0].cells[0]) || g.holdsDates(0) || g.repeats(0)
	feature := scored && measures && name != "" && lastWord(name) != "id"
	if feature || mentions(theory, name) || roles[0] != undecided {
		g.notef("there is no column of ids, so the rows are numbered from 1")
		return nil
	}
	roles[0] = identifier
	g.notef("the ids are taken from the first column, %q", name)
	return nil
}

// mentions reports whether there is a theory, with a rule about the column.
func mentions(theory *table.Theory, column string) bool {
	if theory == nil {
		return false
	}
	same := func(name string) bool { return naming.Fold(name) == naming.Fold(column) }
	return slices.ContainsFunc(theory.Rules, func(r rule.Rule) bool { return slices.ContainsFunc(r.Columns(), same) })
}

func lastWord(name string) string {
	words := strings.Split(naming.SnakeCase(name), "_")
	return words[len(words)-1]
}

// guessType calls a column numeric if at least half its values are numbers, so
// that a slip among them is an error and does not change the type.
func (g *grid) guessType(column int, opts ItemOptions) role {
	if name := g.header.cells[column]; g.coded(column) {
		g.notef("the numbers in column %q are taken as categories, "+
			"because of its name (--numeric %[1]q undoes this)", name)
		return categorical
	}
	if !opts.DatesAsText && g.holdsDates(column) {
		return dated
	}
	lead := 0 // of numbers over texts
	for i, r := range g.rows {
		if cell := r.cells[column]; isNumber(cell) {
			lead++
		} else if cell != "" && !isMissing(cell) {
			lead--
		}
		if lead > len(g.rows)-i {
			break
		}
	}
	if lead < 0 {
		return categorical
	}
	return numeric
}

// coded reports whether the column has whole numbers that its name says are codes.
func (g *grid) coded(column int) bool {
	if !slices.Contains([]string{"category", "type", "kind"}, lastWord(g.header.cells[column])) {
		return false
	}
	return !slices.ContainsFunc(g.rows, func(r row) bool { return !onlyDigits(trimZeroFraction(r.cells[column])) })
}
