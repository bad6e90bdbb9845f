package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loas/loas/learner/table/internal/naming"
)

// filter keeps the rows that match, as PairOptions.Where says.
func (g *grid) filter(where []string) error {
	wanted := map[int][]string{}
	for _, filter := range where {
		heading, value, ok := strings.Cut(filter, "=")
		if !ok {
			return fmt.Errorf("a filter is written as COLUMN=VALUE, not %q", filter)
		}
		column, err := g.named(strings.TrimSpace(heading))
		if err != nil {
			return err
		}
		values := g.distinct(column)
		i, ok := naming.NewIndex(values).Find(trimZeroFraction(strings.TrimSpace(value)))
		if !ok {
			return fmt.Errorf("%s: no row has %s; the values of that column are %s", g.name, filter, list(values))
		}
		g.selectors = append(g.selectors, column)
		wanted[column] = append(wanted[column], values[i])
	}
	g.rows = slices.DeleteFunc(g.rows, func(r row) bool {
		return slices.ContainsFunc(g.selectors, func(column int) bool {
			return !slices.Contains(wanted[column], trimZeroFraction(r.cells[column]))
		})
	})
	if len(g.rows) == 0 {
		return fmt.Errorf("%s: no row has all of %s", g.name, list(where))
	}
	return nil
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
		if slices.Contains(used, column) || slices.Contains(g.selectors, column) {
			continue
		}
		if values := g.distinct(column); len(values) > 1 && 2*len(values) <= len(g.rows) {
			g.notef("the rows of all %d values of column %q are pooled; --where %q would keep one, "+
				"and fit --by %[2]q would fit each", len(values), name, name+"="+values[0])
		} else {
			unused = append(unused, name)
		}
	}
	if len(unused) > 0 {
		g.notef("no use is made of %s", list(unused))
	}
}
