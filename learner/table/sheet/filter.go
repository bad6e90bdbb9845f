package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loas/loas/learner/table/internal/naming"
)

// filter keeps the rows that match, as PairOptions.Where says, and returns the columns that it used.
func (g *grid) filter(where []string) (columns []int, err error) {
	wanted := map[int][]string{}
	for _, filter := range where {
		heading, value, ok := strings.Cut(filter, "=")
		if !ok {
			return nil, fmt.Errorf("a filter is written as COLUMN=VALUE, not %q", filter)
		}
		column, err := g.named(strings.TrimSpace(heading))
		if err != nil {
			return nil, err
		}
		values := g.distinct(column)
		i, ok := naming.NewIndex(values).Find(trimZeroFraction(strings.TrimSpace(value)))
		if !ok {
			return nil, fmt.Errorf("%s: no row has %s; the values of that column are %s", g.name, filter, list(values))
		}
		columns = append(columns, column)
		wanted[column] = append(wanted[column], values[i])
	}
	g.rows = slices.DeleteFunc(g.rows, func(r row) bool {
		return slices.ContainsFunc(columns, func(column int) bool {
			return !slices.Contains(wanted[column], trimZeroFraction(r.cells[column]))
		})
	})
	if len(g.rows) == 0 {
		return nil, fmt.Errorf("%s: no row has all of %s", g.name, list(where))
	}
	return columns, nil
}

func (g *grid) distinct(column int) []string {
	var values []string
	seen := map[string]bool{}
	for _, r := range g.rows {
		if value := trimZeroFraction(r.cells[column]); !seen[value] {
			seen[value] = true
			values = append(values, value)
		}
	}
	return values
}

// noteUnused warns above all of a column that splits the rows into groups,
// such as one for each user, since their preferences are being mixed.
func (g *grid) noteUnused(used []int) {
	var unused []string
	for column, name := range g.header.cells {
		if slices.Contains(used, column) {
			continue
		}
		if values := g.distinct(column); len(values) > 1 && 2*len(values) <= len(g.rows) {
			g.notef("the rows of all %d values of column %q are pooled; --where %q would keep one",
				len(values), name, name+"="+values[0])
		} else {
			unused = append(unused, name)
		}
	}
	if len(unused) > 0 {
		g.notef("no use is made of %s", list(unused))
	}
}
