package sheet

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/internal/naming"
	"github.com/loas/loas/learner/table/rule"
)

// ItemOptions say what a table of items cannot. Columns are given by name.
type ItemOptions struct {
	// ID is the column of ids. By default it is the one called id, or the first.
	ID string
	// Categorical and Numeric override the type of a column. By default one
	// with text is categorical, and so are whole numbers under a name such as
	// "category" or "type".
	Categorical, Numeric []string
	// Ignore leaves columns out.
	Ignore  []string
	Decimal Decimal
	// For, if set, keeps only the columns that this theory uses.
	For *table.Theory
}

// ReadItems reads a table with a header and one row for each item. The name
// appears in messages.
func ReadItems(ctx context.Context, name string, r io.Reader, opts ItemOptions) (items *table.Items, notes []string, err error) {
	items, _, notes, err = ReadScoredItems(ctx, name, r, "", opts)
	return items, notes, err
}

// ReadScoredItems is ReadItems for a table in which the column called score is
// not a feature but each item's score. Such a table needs no ids.
func ReadScoredItems(ctx context.Context, name string, r io.Reader, score string, opts ItemOptions) (items *table.Items, scores []float64, notes []string, err error) {
	if err := opts.Decimal.check(); err != nil {
		return nil, nil, nil, err
	}
	g, err := readGrid(ctx, name, r)
	if err != nil {
		return nil, nil, nil, err
	}
	roles, err := g.roles(score, opts)
	if err != nil {
		return nil, nil, nil, err
	}
	ids, err := g.ids(slices.Index(roles, identifier))
	if err != nil {
		return nil, nil, nil, err
	}
	if score != "" {
		if scores, err = g.onlyNumbers(slices.Index(roles, scoring), opts.Decimal); err != nil {
			return nil, nil, nil, err
		}
	}
	columns, err := g.features(ctx, roles, opts.Decimal)
	if err != nil {
		return nil, nil, nil, err
	}
	if items, err = table.NewItems(ids, columns); err != nil {
		return nil, nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	return items, scores, g.notes, nil
}

// role is what a column of items is for.
type role string

const (
	undecided   role = ""
	identifier  role = "the id"
	scoring     role = "the score"
	categorical role = "categorical"
	numeric     role = "numeric"
	ignored     role = "ignored"
)

func (g *grid) roles(score string, opts ItemOptions) ([]role, error) {
	roles := make([]role, len(g.header.cells))
	for _, given := range []struct {
		role  role
		names []string
	}{{identifier, []string{opts.ID}}, {scoring, []string{score}}, {categorical, opts.Categorical}, {numeric, opts.Numeric}, {ignored, opts.Ignore}} {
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
	if opts.ID == "" {
		if err := g.findID(roles, score != "", opts.For); err != nil {
			return nil, err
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
	return roles, nil
}

// findID takes a first column of numbers for a feature unless something may
// refer to the items by it.
func (g *grid) findID(roles []role, scored bool, theory *table.Theory) error {
	if column := g.find("id", "itemid", "item"); column >= 0 && roles[column] == undecided {
		roles[column] = identifier
		return nil
	}
	if header := g.header.cells; len(header) > 1 && header[0] != "" && !slices.ContainsFunc(header[1:], func(name string) bool { return !isNumber(name) }) {
		return g.errorf(g.header.line, "the first row must name the columns, but it has numbers; if these are the names, name the column of ids with --id")
	}
	name := g.header.cells[0]
	words := strings.Split(naming.SnakeCase(name), "_")
	feature := scored && isNumber(g.rows[0].cells[0]) && name != "" && words[len(words)-1] != "id"
	if theory != nil && !feature {
		feature = slices.ContainsFunc(theory.Rules, func(r rule.Rule) bool {
			return slices.ContainsFunc(r.Columns(), func(used string) bool { return naming.Fold(used) == naming.Fold(name) })
		})
	}
	if feature || roles[0] != undecided {
		g.notef("there is no column of ids, so the rows are numbered from 1")
		return nil
	}
	roles[0] = identifier
	g.notef("the ids are taken from the first column, %q", name)
	return nil
}

// ids numbers the rows if column is negative.
func (g *grid) ids(column int) ([]string, error) {
	ids := make([]string, len(g.rows))
	lines := make(map[string]int, len(g.rows))
	for i, r := range g.rows {
		if column < 0 {
			ids[i] = strconv.Itoa(i + 1)
			continue
		}
		name := g.header.cells[column]
		if ids[i] = r.cells[column]; ids[i] == "" {
			return nil, g.errorf(r.line, "this row has no id in column %q", name)
		} else if line, seen := lines[ids[i]]; seen {
			return nil, g.errorf(r.line, "the id %q is on line %d too; if column %q does not hold the ids, name the one that does with --id", ids[i], line, name)
		}
		lines[ids[i]] = r.line
	}
	if last := len(ids) - 1; slices.Contains([]string{"total", "grandtotal", "sum", "average", "mean"}, naming.Fold(ids[last])) {
		return nil, g.errorf(g.rows[last].line, "the last row, %q, looks like a summary; delete it, or move it up if it is an item", ids[last])
	}
	return ids, nil
}

func (g *grid) features(ctx context.Context, roles []role, decimal Decimal) ([]table.Column, error) {
	numbers := make([]*numberColumn, len(roles))
	var texts []string
	for column, name := range g.header.cells {
		err := context.Cause(ctx)
		if roles[column] == undecided {
			if roles[column] = g.guessType(column); roles[column] == categorical && !g.coded(column) {
				texts = append(texts, name)
			}
		}
		if err == nil && roles[column] == numeric {
			numbers[column], err = g.readNumbers(column, fmt.Sprintf("; empty the cell, or use --categorical %q or --ignore %[1]q", name))
		}
		if err != nil {
			return nil, err
		}
	}
	if len(texts) > 0 {
		g.notef("text is taken as categories in %s", list(texts))
	}
	usual := g.decimalMark(slices.DeleteFunc(slices.Clone(numbers), func(c *numberColumn) bool { return c == nil }))
	var columns []table.Column
	for column, name := range g.header.cells {
		switch roles[column] {
		case categorical:
			columns = append(columns, table.Column{Name: name, Categories: g.categories(column)})
		case numeric:
			values, err := g.values(numbers[column], decimal, usual)
			if err != nil {
				return nil, err
			}
			columns = append(columns, table.Column{Name: name, Numbers: values})
		}
	}
	return columns, nil
}

// guessType calls a column numeric if at least half its values are numbers, so
// that a slip among them is an error and does not change the type.
func (g *grid) guessType(column int) role {
	if name := g.header.cells[column]; g.coded(column) {
		g.notef("the numbers in column %q are taken as categories, because of its name (--numeric %[1]q undoes this)", name)
		return categorical
	}
	balance := 0
	for i, r := range g.rows {
		if cell := r.cells[column]; isNumber(cell) {
			balance++
		} else if cell != "" && !isMissing(cell) {
			balance--
		}
		if balance > len(g.rows)-i {
			break
		}
	}
	if balance < 0 {
		return categorical
	}
	return numeric
}

// coded reports whether the column has whole numbers that its name says are codes.
func (g *grid) coded(column int) bool {
	words := strings.Split(naming.SnakeCase(g.header.cells[column]), "_")
	if !slices.Contains([]string{"category", "type", "kind"}, words[len(words)-1]) {
		return false
	}
	return !slices.ContainsFunc(g.rows, func(r row) bool { return strings.Trim(code(r.cells[column]), "0123456789") != "" })
}

// code undoes a data frame's way of writing whole numbers.
func code(cell string) string {
	if whole, zeros, ok := strings.Cut(strings.Replace(cell, ",", ".", 1), "."); ok && len(zeros) < 3 && zeros != "" &&
		strings.Trim(zeros, "0") == "" && whole != "" && strings.Trim(whole, "0123456789") == "" {
		return whole
	}
	return cell
}

func (g *grid) categories(column int) []string {
	cells := make([]string, len(g.rows))
	spellings := map[string]string{}
	warned := false
	for i, r := range g.rows {
		cells[i] = code(r.cells[column])
		key := naming.Fold(cells[i])
		if other, seen := spellings[key]; seen && other != cells[i] && !warned {
			warned = true
			g.notef("column %q has both %q and %q (line %d), which are taken as different categories", g.header.cells[column], other, cells[i], r.line)
		}
		spellings[key] = cells[i]
	}
	return cells
}
