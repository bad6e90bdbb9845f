package sheet

import (
	"context"
	"io"
	"slices"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/internal/lists"
	"github.com/loas/loas/learner/table/internal/naming"
)

// ReadPairsBy is ReadPairs for each value of the column by. With "" there is one part.
func ReadPairsBy(
	ctx context.Context, name string, r io.Reader, items *table.Items, by string, opts PairOptions,
) (parts []Part[[]table.Pair], notes []string, err error) {
	return read(ctx, name, r, opts.Decimal, func(g *grid) ([]Part[[]table.Pair], error) {
		pairs := func(part *grid) ([]table.Pair, error) { return part.pairs(ctx, items, opts) }
		return eachPart(g, by, opts.Where, pairs)
	})
}

// Rankings are those of a file, with the items that they are to be learned from.
type Rankings struct {
	// Items lacks any column that the file has too, and that only repeats the rankings.
	Items *table.Items
	Parts []Part[[][]table.Scored]
}

// ReadRankingsBy is ReadRankings for each value of the column by. With "" there is one part.
func ReadRankingsBy(
	ctx context.Context, name string, r io.Reader, items *table.Items, by string, opts PairOptions,
) (rankings Rankings, notes []string, err error) {
	return read(ctx, name, r, opts.Decimal, func(g *grid) (Rankings, error) {
		parts, err := eachPart(g, by, opts.Where, func(part *grid) ([][]table.Scored, error) {
			return part.rankings(ctx, items, opts)
		})
		var all [][]table.Scored
		for _, part := range parts {
			all = append(all, part.Value...)
		}
		var shared []string
		for _, column := range g.groupColumns(slices.Concat(rankNames, scoreNames)...) {
			shared = append(shared, naming.Fold(g.header.cells[column]))
		}
		return Rankings{Items: g.withoutTarget(items, all, shared), Parts: parts}, err
	})
}

// eachPart filters the rows, and interprets those of each value of the column by as a file of their own.
func eachPart[T []table.Pair | [][]table.Scored](
	g *grid, by string, where []string, interpret func(*grid) (T, error),
) ([]Part[T], error) {
	if err := g.filter(where); err != nil {
		return nil, err
	}
	if by == "" {
		value, err := interpret(g)
		return []Part[T]{{Value: value}}, err
	}
	keys, err := g.keys(by)
	if err != nil {
		return nil, err
	}
	column, _ := g.named(by)
	g.selectors = append(g.selectors, column)
	var parts []Part[T]
	var notes []string
	for i, rows := range lists.Groups(keys) {
		part := *g
		part.rows = lists.Pick(g.rows, rows)
		value, err := interpret(&part)
		if err != nil {
			return nil, err
		}
		parts = append(parts, Part[T]{Name: keys[rows[0]], Value: value})
		if i == 0 {
			notes = slices.Clone(part.notes) // the others would say the same of their columns
		}
	}
	g.notes = notes
	return parts, nil
}
