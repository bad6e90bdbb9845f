package sheet

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/internal/naming"
)

// PairOptions steer the readers of preferences.
type PairOptions struct {
	// Where keeps only the rows that match. Each is "COLUMN=VALUE". A row must
	// match every column, and any one of the values given for it.
	Where   []string
	Decimal Decimal
	// Unlabelled makes ReadPairs pass over labels, which the file need not have.
	Unlabelled bool
}

// ReadPairs reads a table with the columns first, second, label (or op) and
// perhaps penalty. A label is 1, 0 or -1, or else <, = or >; 1 and < mean that
// the first item is preferred. The name appears in messages.
func ReadPairs(ctx context.Context, name string, r io.Reader, items *table.Items, opts PairOptions) (pairs []table.Pair, notes []string, err error) {
	g, filtered, err := readPreferences(ctx, name, r, opts)
	if err != nil {
		return nil, nil, err
	}
	first, second, label, penalty := g.find("first"), g.find("second"), g.find("label", "op"), g.find("penalty")
	needed := "first, second and label"
	if opts.Unlabelled {
		needed, label = "first and second", -1
	}
	if first < 0 || second < 0 || label < 0 && !opts.Unlabelled {
		return nil, nil, g.errorf(g.header.line, "the header must name the columns %s, but it has %s", needed, list(g.header.cells))
	}
	pairs = make([]table.Pair, len(g.rows))
	for i, r := range g.rows {
		if i%4096 == 0 && ctx.Err() != nil {
			return nil, nil, context.Cause(ctx)
		}
		p := &pairs[i]
		if p.First, err = g.item(items, r, first); err != nil {
			return nil, nil, err
		}
		if p.Second, err = g.item(items, r, second); err != nil {
			return nil, nil, err
		}
		if label < 0 {
			continue
		}
		var ok bool
		if p.Label, ok = parseLabel(r.cells[label]); !ok {
			return nil, nil, g.errorf(r.line, "the label is %.60q, not 1, 0, -1, <, = or >", r.cells[label])
		}
	}
	if penalty >= 0 {
		if err := g.setPenalties(pairs, penalty, opts.Decimal); err != nil {
			return nil, nil, err
		}
	}
	if label >= 0 && !slices.ContainsFunc(pairs, func(p table.Pair) bool { return p.Label == table.Second }) &&
		slices.ContainsFunc(g.rows, func(r row) bool { return r.cells[label] == "0" }) {
		g.notef("no label is -1; mind that 0 means a tie, not that the second item is preferred")
	}
	g.noteUnused(append(filtered, first, second, label, penalty))
	return pairs, g.notes, nil
}

// readPreferences also returns the columns that the filters used.
func readPreferences(ctx context.Context, name string, r io.Reader, opts PairOptions) (g *grid, filtered []int, err error) {
	if err := opts.Decimal.check(); err != nil {
		return nil, nil, err
	}
	if g, err = readGrid(ctx, name, r); err != nil {
		return nil, nil, err
	}
	wanted := map[int][]string{}
	for _, filter := range opts.Where {
		heading, value, ok := strings.Cut(filter, "=")
		if !ok {
			return nil, nil, fmt.Errorf("a filter is written as COLUMN=VALUE, not %q", filter)
		}
		column, err := g.named(strings.TrimSpace(heading))
		if err != nil {
			return nil, nil, err
		}
		values := g.distinct(column)
		i, ok := naming.NewIndex(values).Find(code(strings.TrimSpace(value)))
		if !ok {
			return nil, nil, fmt.Errorf("%s: no row has %s; the values of that column are %s", name, filter, list(values))
		}
		filtered, wanted[column] = append(filtered, column), append(wanted[column], values[i])
	}
	g.rows = slices.DeleteFunc(g.rows, func(r row) bool {
		return slices.ContainsFunc(filtered, func(column int) bool { return !slices.Contains(wanted[column], code(r.cells[column])) })
	})
	if len(g.rows) == 0 {
		return nil, nil, fmt.Errorf("%s: no row has all of %s", name, list(opts.Where))
	}
	return g, filtered, nil
}

func (g *grid) distinct(column int) []string {
	var values []string
	seen := map[string]bool{}
	for _, r := range g.rows {
		if value := code(r.cells[column]); !seen[value] {
			seen[value], values = true, append(values, value)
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
			g.notef("the rows of all %d values of column %q are pooled; --where %q would keep one", len(values), name, name+"="+values[0])
		} else {
			unused = append(unused, name)
		}
	}
	if len(unused) > 0 {
		g.notef("no use is made of %s", list(unused))
	}
}

func (g *grid) item(items *table.Items, r row, column int) (int, error) {
	id := r.cells[column]
	i, ok := items.Index(id)
	if !ok {
		i, ok = items.Index(code(id))
	}
	if !ok {
		return 0, g.errorf(r.line, "no item has the id %.60q, which is in column %q", id, g.header.cells[column])
	}
	return i, nil
}

func parseLabel(cell string) (table.Label, bool) {
	switch strings.TrimPrefix(cell, "'") {
	case "1", "<":
		return table.First, true
	case "0", "=", "==":
		return table.Tie, true
	case "-1", ">":
		return table.Second, true
	}
	x := readNumber(cell)
	for _, l := range table.Labels() {
		if x.unit == "" && (x.point == float64(l) || x.comma == float64(l)) {
			return l, true
		}
	}
	return 0, false
}

// setPenalties leaves an empty cell at the default.
func (g *grid) setPenalties(pairs []table.Pair, column int, decimal Decimal) error {
	numbers, err := g.readNumbers(column, "")
	if err != nil {
		return err
	}
	values, err := g.values(numbers, decimal, "")
	for i, x := range values {
		if math.IsNaN(x) {
			continue
		}
		if x != math.Trunc(x) || x < 1 || x > table.MaxPenalty {
			return g.errorf(g.rows[i].line, "the penalty is %s, not a whole number from 1 to %d", g.rows[i].cells[column], table.MaxPenalty)
		}
		pairs[i].Penalty = int(x)
	}
	return err
}
