package sheet

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/internal/naming"
)

// ReadRankings reads rankings in any of three layouts:
//
//   - one in each row, best first, under rank1, rank2 and so on;
//   - one item in each row, with its id and its rank (1 is best) or score
//     (higher is better), and a column such as user or ranking to tell several
//     rankings apart;
//   - a single column of ids, best first.
//
// The name appears in messages.
func ReadRankings(
	ctx context.Context, name string, r io.Reader, items *table.Items, opts PairOptions,
) (rankings [][]table.Scored, notes []string, err error) {
	return read(ctx, name, r, opts.Decimal, func(g *grid) ([][]table.Scored, error) {
		if err := g.filter(opts.Where); err != nil {
			return nil, err
		}
		return g.rankings(ctx, items, opts)
	})
}

func (g *grid) rankings(
	ctx context.Context, items *table.Items, opts PairOptions,
) (rankings [][]table.Scored, err error) {
	used := g.placeColumns()
	if len(used) > 1 {
		rankings, err = g.wideRankings(ctx, items, used)
	} else {
		rankings, used, err = g.longRankings(ctx, items, opts.Decimal)
	}
	if err != nil {
		return nil, err
	}
	// A file may hold both the items and their ranking.
	for column, name := range g.header.cells {
		if slices.ContainsFunc(items.Columns(), func(c table.Column) bool { return c.Name == name }) {
			used = append(used, column)
		}
	}
	g.noteUnused(slices.Concat(used, g.groupColumns(groupNames...)))
	return rankings, nil
}

// groupNames head the columns that number rankings.
var groupNames = []string{"ranking", "list", "group", "query", "questionnaire"}

// These head the column that orders a ranking.
var (
	rankNames  = []string{"rank", "position", "place"}
	scoreNames = []string{"score", "rating"}
)

// placeColumns returns the columns called rank1, rank2 and so on, in that order.
func (g *grid) placeColumns() []int {
	places := map[int]int{}
	var columns []int
	for column, name := range g.header.cells {
		if place, err := strconv.Atoi(strings.TrimPrefix(naming.Fold(name), "rank")); err == nil {
			places[column] = place
			columns = append(columns, column)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return places[a] - places[b] })
	return columns
}

// wideRankings reads one ranking from each row.
func (g *grid) wideRankings(ctx context.Context, items *table.Items, columns []int) ([][]table.Scored, error) {
	rankings := make([][]table.Scored, len(g.rows))
	for i, r := range g.rows {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		for place, column := range columns {
			if r.cells[column] == "" {
				continue
			}
			item, err := g.item(items, r, column)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(rankings[i], func(s table.Scored) bool { return s.Item == item }) {
				return nil, g.errorf(r.line, "this ranking has %q twice", items.ID(item))
			}
			rankings[i] = append(rankings[i], table.Scored{Item: item, Score: -float64(place)})
		}
	}
	return rankings, nil
}

// longRankings reads one item from each row, and also returns the columns that it used.
func (g *grid) longRankings(ctx context.Context, items *table.Items, decimal Decimal) ([][]table.Scored, []int, error) {
	if len(g.header.cells) == 1 {
		ranking, err := g.listedRanking(ctx, items)
		return ranking, []int{0}, err
	}
	id := g.find(idNames...)
	rank := g.find(rankNames...)
	column := rank
	if rank < 0 {
		column = g.find(scoreNames...)
	}
	if id < 0 || column < 0 {
		return nil, nil, g.missingColumns("rank1, rank2 and so on, or id and rank, or id and score")
	}
	scores, err := g.onlyNumbers(column, decimal)
	if err != nil {
		return nil, nil, err
	}
	if rank >= 0 {
		for i := range scores {
			scores[i] = -scores[i]
		}
	}
	groups := g.groupColumns(append([]string{"user"}, groupNames...)...)
	rankings, err := g.group(ctx, items, id, groups, scores)
	return rankings, []int{id, column}, err
}

// listedRanking reads a single column of ids, which needs no header.
func (g *grid) listedRanking(ctx context.Context, items *table.Items) ([][]table.Scored, error) {
	if _, isItem := items.Index(g.header.cells[0]); isItem {
		g.rows = slices.Insert(g.rows, 0, g.header)
	} else if g.find(idNames...) < 0 {
		g.notef("%q on line %d is no item's id, and is taken as the header", g.header.cells[0], g.header.line)
	}
	scores := make([]float64, len(g.rows))
	for i := range scores {
		scores[i] = -float64(i)
	}
	return g.group(ctx, items, 0, nil, scores)
}

func (g *grid) groupColumns(names ...string) []int {
	var columns []int
	for _, name := range names {
		if column := g.find(name); column >= 0 {
			columns = append(columns, column)
		}
	}
	return columns
}

// group makes a ranking of the rows that agree in the given columns, so that the
// items of different users or lists are never compared.
func (g *grid) group(
	ctx context.Context, items *table.Items, id int, columns []int, scores []float64,
) ([][]table.Scored, error) {
	type entry struct{ ranking, item int }
	var rankings [][]table.Scored
	rankingOf := map[string]int{}
	lines := map[entry]int{}
	for i, r := range g.rows {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		var key string
		for _, column := range columns {
			key += r.cells[column] + "\x00"
		}
		if _, seen := rankingOf[key]; !seen {
			rankingOf[key] = len(rankings)
			rankings = append(rankings, nil)
		}
		item, err := g.item(items, r, id)
		if err != nil {
			return nil, err
		}
		e := entry{ranking: rankingOf[key], item: item}
		if line, seen := lines[e]; seen {
			return nil, g.errorf(r.line, `%q is on line %d too; a column called "ranking" tells several rankings apart`,
				items.ID(item), line)
		}
		lines[e] = r.line
		rankings[e.ranking] = append(rankings[e.ranking], table.Scored{Item: item, Score: scores[i]})
	}
	return rankings, nil
}
