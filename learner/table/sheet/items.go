package sheet

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/internal/naming"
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
	Dates   DateOrder
	// DatesAsText makes categories of dates, where they would be numbers of days.
	DatesAsText bool
	// For, if set, keeps only the columns that this theory uses.
	For *table.Theory
}

// ReadItems reads a table with a header and one row for each item. The name
// appears in messages.
func ReadItems(
	ctx context.Context, name string, r io.Reader, opts ItemOptions,
) (items *table.Items, notes []string, err error) {
	items, _, notes, err = ReadScoredItems(ctx, name, r, "", opts)
	return items, notes, err
}

// ReadScoredItems is ReadItems for a table in which the column called score is
// not a feature but each item's score. Such a table needs no ids.
func ReadScoredItems(
	ctx context.Context, name string, r io.Reader, score string, opts ItemOptions,
) (items *table.Items, scores []float64, notes []string, err error) {
	rows, notes, err := ReadRows(ctx, name, r, Layout{Score: score}, opts)
	return rows.Items, rows.Scores, notes, err
}

func (g *grid) items(ctx context.Context, layout Layout, opts ItemOptions) (rows Rows, err error) {
	if err := cmp.Or(opts.Dates.check(), g.filter(layout.Where)); err != nil {
		return rows, err
	}
	roles, err := g.givenRoles(layout, opts)
	if err != nil {
		return rows, err
	}
	rows, err = g.layout(layout, roles, opts.Decimal)
	if err != nil {
		return rows, err
	}
	if err := g.completeRoles(roles, layout, opts); err != nil {
		return rows, err
	}
	ids, err := g.ids(slices.Index(roles, identifier), rows)
	if err != nil {
		return rows, err
	}
	columns, err := g.features(ctx, roles, opts)
	if err != nil {
		return rows, err
	}
	rows.Items, err = table.NewItems(ids, columns)
	if err != nil {
		return rows, fmt.Errorf("%s: %w", g.name, err)
	}
	if rows.Chosen {
		g.noteOddSets(rows)
	}
	if rows.Scores != nil && opts.For == nil {
		// A rating may well be a true feature, and so may any column that the user calls one.
		names := slices.DeleteFunc(append([]string{"score"}, rankNames...), func(name string) bool {
			return slices.ContainsFunc(opts.Numeric, func(given string) bool { return naming.Fold(given) == name })
		})
		rows.Items = g.withoutTarget(rows.Items, rows.Sets(), names)
	}
	return rows, nil
}

// layout reads all but the items themselves.
func (g *grid) layout(layout Layout, roles []role, decimal Decimal) (Rows, error) {
	if person := g.find(personNames...); layout.Group != "" && layout.Person == "" && person >= 0 {
		if roles[person] == undecided {
			roles[person] = key
			layout.Person = g.header.cells[person]
			g.notef("column %q is taken as the person, and not as a feature", layout.Person)
		}
	}
	rows := Rows{Chosen: layout.Chosen != ""}
	var errs [4]error
	rows.Scores, errs[0] = g.scores(layout, decimal)
	rows.Groups, errs[1] = g.keys(layout.Group)
	rows.People, errs[2] = g.keys(layout.Person)
	rows.Parts, errs[3] = g.keys(layout.By)
	if err := cmp.Or(errs[:]...); err != nil {
		return rows, err
	}
	if rows.Scores != nil && layout.Group == "" {
		return rows, g.checkUngrouped(roles, rows.Scores)
	}
	return rows, nil
}

// ids numbers the rows if column is negative. Ids that repeat between sets get their set's name in front.
func (g *grid) ids(column int, rows Rows) ([]string, error) {
	repeats := column >= 0 && g.repeats(column)
	ids := make([]string, len(g.rows))
	lines := make(map[string]int, len(g.rows))
	for i, r := range g.rows {
		if column < 0 {
			ids[i] = strconv.Itoa(i + 1)
			continue
		}
		name := g.header.cells[column]
		ids[i] = r.cells[column]
		if ids[i] == "" {
			return nil, g.errorf(r.line, "this row has no id in column %q", name)
		}
		for _, keys := range [][]string{rows.Groups, rows.People, rows.Parts} {
			if repeats && keys != nil {
				ids[i] = keys[i] + "/" + ids[i]
			}
		}
		if line, seen := lines[ids[i]]; seen {
			return nil, g.errorf(r.line, "the id %q is on line %d too; "+
				"if column %q does not hold the ids, name the one that does with --id", ids[i], line, name)
		}
		lines[ids[i]] = r.line
	}
	last := len(ids) - 1
	if slices.Contains([]string{"total", "grandtotal", "sum", "average", "mean"}, naming.Fold(ids[last])) {
		return nil, g.errorf(g.rows[last].line,
			"the last row, %q, looks like a summary; delete it, or move it up if it is an item", ids[last])
	}
	return ids, nil
}

func (g *grid) features(ctx context.Context, roles []role, opts ItemOptions) ([]table.Column, error) {
	numbers := make([]*numberColumn, len(roles))
	var texts []string
	for column, name := range g.header.cells {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if roles[column] == undecided {
			roles[column] = g.guessType(column, opts)
			if roles[column] == categorical && !g.coded(column) {
				texts = append(texts, name)
			}
		}
		if roles[column] != numeric {
			continue
		}
		advice := fmt.Sprintf("; empty the cell, or use --categorical %q or --ignore %[1]q", name)
		var err error
		numbers[column], err = g.readNumbers(column, advice)
		if err != nil {
			return nil, err
		}
	}
	if len(texts) > 0 {
		g.notef("text is taken as categories in %s", list(texts))
	}
	usual := usualMark(numbers)
	var columns []table.Column
	for column, name := range g.header.cells {
		switch roles[column] {
		case categorical:
			columns = append(columns, table.Column{Name: name, Categories: g.categories(column)})
		case dated:
			days, err := g.dates(column, opts.Dates)
			if err != nil {
				return nil, err
			}
			columns = append(columns, table.Column{Name: name, Numbers: days, Date: true})
		case numeric:
			values, err := g.values(numbers[column], opts.Decimal, usual)
			if err != nil {
				return nil, err
			}
			columns = append(columns, table.Column{Name: name, Numbers: values})
		}
	}
	return columns, nil
}

// trimZeroFraction undoes a data frame's way of writing whole numbers, such as 3.0.
func trimZeroFraction(cell string) string {
	whole, fraction, _ := strings.Cut(strings.Replace(cell, ",", ".", 1), ".")
	if (fraction == "0" || fraction == "00") && whole != "" && onlyDigits(whole) {
		return whole
	}
	return cell
}

func onlyDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

func (g *grid) categories(column int) []string {
	cells := make([]string, len(g.rows))
	spellings := map[string]string{}
	warned := false
	for i, r := range g.rows {
		cells[i] = trimZeroFraction(r.cells[column])
		key := naming.FoldCategory(cells[i])
		if other, seen := spellings[key]; seen && other != cells[i] && !warned {
			warned = true
			g.notef("column %q has both %q and %q (line %d), which are taken as different categories",
				g.header.cells[column], other, cells[i], r.line)
		}
		spellings[key] = cells[i]
	}
	return cells
}
