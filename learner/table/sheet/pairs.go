package sheet

import (
	"context"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/loas/loas/learner/table"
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
func ReadPairs(
	ctx context.Context, name string, r io.Reader, items *table.Items, opts PairOptions,
) (pairs []table.Pair, notes []string, err error) {
	return read(ctx, name, r, opts.Decimal, func(g *grid) ([]table.Pair, error) { return g.pairs(ctx, items, opts) })
}

func (g *grid) pairs(ctx context.Context, items *table.Items, opts PairOptions) ([]table.Pair, error) {
	filtered, err := g.filter(opts.Where)
	if err != nil {
		return nil, err
	}
	first := g.find("first")
	second := g.find("second")
	label := g.find("label", "op")
	penalty := g.find("penalty")
	needed := "first, second and label"
	if opts.Unlabelled {
		needed = "first and second"
		label = -1
	}
	if first < 0 || second < 0 || label < 0 && !opts.Unlabelled {
		return nil, g.missingColumns(needed)
	}
	pairs := make([]table.Pair, len(g.rows))
	for i, r := range g.rows {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		pairs[i], err = g.pair(items, r, first, second, label)
		if err != nil {
			return nil, err
		}
	}
	if penalty >= 0 {
		if err := g.setPenalties(pairs, penalty, opts.Decimal); err != nil {
			return nil, err
		}
	}
	if label >= 0 {
		g.noteBinaryLabels(pairs, label)
	}
	g.noteUnused(append(filtered, first, second, label, penalty))
	return pairs, nil
}

func (g *grid) missingColumns(needed string) error {
	return g.errorf(g.header.line, "the header must name the columns %s, but it has %s", needed, list(g.header.cells))
}

// pair reads these columns of a row. The label's is -1 if it is not wanted.
func (g *grid) pair(items *table.Items, r row, first, second, label int) (p table.Pair, err error) {
	p.First, err = g.item(items, r, first)
	if err != nil {
		return p, err
	}
	p.Second, err = g.item(items, r, second)
	if err != nil || label < 0 {
		return p, err
	}
	var ok bool
	p.Label, ok = parseLabel(r.cells[label])
	if !ok {
		return p, g.errorf(r.line, "the label is %.60q, not 1, 0, -1, <, = or >", r.cells[label])
	}
	return p, nil
}

// noteBinaryLabels warns of a file that may use 0 for "the second is preferred".
func (g *grid) noteBinaryLabels(pairs []table.Pair, label int) {
	if slices.ContainsFunc(pairs, func(p table.Pair) bool { return p.Label == table.Second }) {
		return
	}
	if slices.ContainsFunc(g.rows, func(r row) bool { return r.cells[label] == "0" }) {
		g.notef("no label is -1; mind that 0 means a tie, not that the second item is preferred")
	}
}

func (g *grid) item(items *table.Items, r row, column int) (int, error) {
	id := r.cells[column]
	i, ok := items.Index(id)
	if !ok {
		i, ok = items.Index(trimZeroFraction(id))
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
			return g.errorf(g.rows[i].line, "the penalty is %s, not a whole number from 1 to %d",
				g.rows[i].cells[column], table.MaxPenalty)
		}
		pairs[i].Penalty = int(x)
	}
	return err
}
