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

// ReadPairs reads a table with the columns winner and loser, or first and second
// with perhaps label (or op, or winner), and perhaps penalty. A label is 1, 0 or
// -1, or else <, = or >. With 1, < or no label the first item is preferred. The
// name appears in messages.
func ReadPairs(
	ctx context.Context, name string, r io.Reader, items *table.Items, opts PairOptions,
) (pairs []table.Pair, notes []string, err error) {
	parts, notes, err := ReadPairsBy(ctx, name, r, items, "", opts)
	if err != nil {
		return nil, nil, err
	}
	return parts[0].Value, notes, nil
}

// pairColumns are those of a file of pairs. One that it lacks is -1.
type pairColumns struct{ first, second, label, winner, penalty int }

// sides are the names of the two items' columns. But for the first two, they say which is preferred.
var sides = [][2]string{
	{"first", "second"}, {"winner", "loser"}, {"winnerid", "loserid"}, {"chosen", "rejected"}, {"better", "worse"},
}

func (g *grid) pairColumns(unlabelled bool) (pairColumns, error) {
	side := slices.IndexFunc(sides, func(names [2]string) bool { return min(g.find(names[0]), g.find(names[1])) >= 0 })
	if side < 0 {
		return pairColumns{}, g.missingColumns("first and second, or winner and loser")
	}
	c := pairColumns{
		first:   g.find(sides[side][0]),
		second:  g.find(sides[side][1]),
		label:   -1,
		winner:  -1,
		penalty: g.find("penalty"),
	}
	if unlabelled || side > 0 {
		return c, nil
	}
	c.label = g.find("label", "op")
	if c.label < 0 {
		c.winner = g.find("winner", "chosen", "preferred")
	}
	if c.label >= 0 || c.winner >= 0 {
		return c, nil
	}
	for column, name := range g.header.cells {
		taken := column == c.first || column == c.second || column == c.penalty || slices.Contains(g.selectors, column)
		if !taken && g.mayBeLabels(column, c) {
			return c, g.errorf(g.header.line, "column %q may say which item is preferred; call it label if it has "+
				"1, 0 and -1, or winner if it has ids, or remove it if the first is always preferred", name)
		}
	}
	g.notef("there is no column of labels, so the first item of each pair is taken as preferred")
	return c, nil
}

// mayBeLabels reports whether a column has a label or one of its row's ids
// throughout, or else a name for the outcome.
func (g *grid) mayBeLabels(column int, c pairColumns) bool {
	if column == g.find("result", "outcome", "choice", "preference", "answer", "response", "vote", "y") {
		return true
	}
	return len(g.distinct(column)) > 1 && !slices.ContainsFunc(g.rows, func(r row) bool {
		_, isLabel := parseLabel(r.cells[column])
		return !isLabel && r.cells[column] != r.cells[c.first] && r.cells[column] != r.cells[c.second]
	})
}

func (g *grid) pairs(ctx context.Context, items *table.Items, opts PairOptions) ([]table.Pair, error) {
	c, err := g.pairColumns(opts.Unlabelled)
	if err != nil {
		return nil, err
	}
	pairs := make([]table.Pair, len(g.rows))
	for i, r := range g.rows {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		pairs[i], err = g.pair(items, r, c)
		if err != nil {
			return nil, err
		}
		if opts.Unlabelled {
			pairs[i].Label = table.Tie
		}
	}
	if c.penalty >= 0 {
		if err := g.setPenalties(pairs, c.penalty, opts.Decimal); err != nil {
			return nil, err
		}
	}
	if c.label >= 0 {
		g.noteBinaryLabels(pairs, c.label)
	}
	g.noteUnused([]int{c.first, c.second, c.label, c.winner, c.penalty})
	return pairs, nil
}

func (g *grid) missingColumns(needed string) error {
	return g.errorf(g.header.line, "the header must name the columns %s, but it has %s", needed, list(g.header.cells))
}

func (g *grid) pair(items *table.Items, r row, c pairColumns) (p table.Pair, err error) {
	p.First, err = g.item(items, r, c.first)
	if err != nil {
		return p, err
	}
	p.Second, err = g.item(items, r, c.second)
	if err != nil {
		return p, err
	}
	p.Label = table.First
	if c.winner >= 0 {
		p.Label, err = g.winner(items, r, c.winner, p)
	} else if c.label >= 0 {
		var ok bool
		p.Label, ok = parseLabel(r.cells[c.label])
		if !ok {
			err = g.errorf(r.line, "the label is %.60q, not 1, 0, -1, <, = or >", r.cells[c.label])
		}
	}
	return p, err
}

// winner reads a cell that names one item of the pair.
func (g *grid) winner(items *table.Items, r row, column int, p table.Pair) (table.Label, error) {
	item, err := g.item(items, r, column)
	switch word := strings.ToLower(r.cells[column]); {
	case err == nil && item == p.First, err != nil && word == "first":
		return table.First, nil
	case err == nil && item == p.Second, err != nil && word == "second":
		return table.Second, nil
	case word == "tie" || word == "draw":
		return table.Tie, nil
	}
	return 0, g.errorf(r.line, `column %q has %.60q, which is neither item of the pair, nor "tie"`,
		g.header.cells[column], r.cells[column])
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
