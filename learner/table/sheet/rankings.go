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
func ReadRankings(ctx context.Context, name string, r io.Reader, items *table.Items, opts PairOptions) (rankings [][]table.Scored, notes []string, err error) {
	g, used, err := readPreferences(ctx, name, r, opts)
	if err != nil {
		return nil, nil, err
	}
	var columns []int
	if columns = g.placeColumns(); len(columns) > 1 {
		rankings, err = g.rankingsAcross(items, columns)
	} else {
		rankings, columns, err = g.rankingsDown(items, opts.Decimal)
	}
	if err != nil {
		return nil, nil, err
	}
	g.noteUnused(slices.Concat(used, columns, g.groupColumns(groupNames...)))
	return rankings, g.notes, nil
}

// groupNames head the columns that number rankings.
var groupNames = []string{"ranking", "list", "group", "query", "questionnaire"}

// placeColumns returns the columns called rank1, rank2 and so on, in that order.
func (g *grid) placeColumns() []int {
	places := map[int]int{}
	var columns []int
	for column, name := range g.header.cells {
		if place, err := strconv.Atoi(strings.TrimPrefix(naming.Fold(name), "rank")); err == nil {
			places[column], columns = place, append(columns, column)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return places[a] - places[b] })
	return columns
}

func (g *grid) rankingsAcross(items *table.Items, columns []int) ([][]table.Scored, error) {
	rankings := make([][]table.Scored, len(g.rows))
	for i, r := range g.rows {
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

func (g *grid) rankingsDown(items *table.Items, decimal Decimal) (rankings [][]table.Scored, used []int, err error) {
	id, rank, score := g.find("id", "itemid", "item"), g.find("rank", "position", "place"), g.find("score", "rating")
	if len(g.header.cells) == 1 {
		if _, isItem := items.Index(g.header.cells[0]); isItem {
			g.rows = slices.Insert(g.rows, 0, g.header) // a bare list has no header
		} else if g.find("id", "itemid", "item") < 0 {
			g.notef("%q on line %d is no item's id, and is taken as the header", g.header.cells[0], g.header.line)
		}
		id, rank, score = 0, -1, -1
	} else if id < 0 || max(rank, score) < 0 {
		return nil, nil, g.errorf(g.header.line, "the header must name the columns rank1, rank2 and so on, or id and rank, or id and score, but it has %s", list(g.header.cells))
	}
	scores, sign := make([]float64, len(g.rows)), -1.0
	switch used = []int{id}; {
	case rank >= 0:
		scores, err = g.onlyNumbers(rank, decimal)
		used = append(used, rank)
	case score >= 0:
		scores, err = g.onlyNumbers(score, decimal)
		used, sign = append(used, score), 1
	default:
		for i := range scores {
			scores[i] = float64(i)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	rankings, err = g.group(items, id, scores, sign)
	return rankings, used, err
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

// group never compares the items of different users or lists.
func (g *grid) group(items *table.Items, id int, scores []float64, sign float64) (rankings [][]table.Scored, err error) {
	type entry struct{ ranking, item int }
	columns := g.groupColumns(append([]string{"user"}, groupNames...)...)
	if len(g.header.cells) == 1 {
		columns = nil
	}
	numbers, lines := map[string]int{}, map[entry]int{}
	for i, r := range g.rows {
		var key string
		for _, column := range columns {
			key += r.cells[column] + "\x00"
		}
		if _, seen := numbers[key]; !seen {
			numbers[key], rankings = len(rankings), append(rankings, nil)
		}
		e := entry{ranking: numbers[key]}
		if e.item, err = g.item(items, r, id); err != nil {
			return nil, err
		}
		if line, seen := lines[e]; seen {
			return nil, g.errorf(r.line, `%q is on line %d too; a column called "ranking" tells several rankings apart`, items.ID(e.item), line)
		}
		lines[e] = r.line
		rankings[e.ranking] = append(rankings[e.ranking], table.Scored{Item: e.item, Score: sign * scores[i]})
	}
	return rankings, nil
}
