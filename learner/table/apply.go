package table

import (
	"context"
	"fmt"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/table/internal/asp"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/internal/lists"
)

// Apply returns the ranking that the theory puts on items, which need only the
// columns that the rules mention.
func (t *Theory) Apply(ctx context.Context, items *Items) (*Ranking, error) {
	if t.background != nil {
		return t.ground(ctx, items)
	}
	features, notes, err := t.bind(ctx, items)
	if err != nil {
		return nil, err
	}
	ranking := newRanking(t, items.Len(), notes)
	for i := range t.Rules {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		costs, outlier, err := t.ruleCosts(i, items, features)
		if err != nil {
			return nil, err
		}
		if outlier >= 0 && !slices.Contains(ranking.Notes, outlierNote(items.ID(outlier))) {
			ranking.Notes = append(ranking.Notes, outlierNote(items.ID(outlier)))
		}
		ranking.ruleCosts = append(ranking.ruleCosts, costs)
		ranking.costs.Add(ranking.ruleLevel[i], costs)
	}
	if t.version > 1 {
		t.keepOrder(ranking, items, features)
	}
	return ranking, nil
}

// ground applies any theory, an item at a time.
func (t *Theory) ground(ctx context.Context, items *Items) (*Ranking, error) {
	features, notes, err := t.bindAll(ctx, items)
	if err != nil {
		return nil, err
	}
	program := *t.background
	program.Weaks = asp.Weaks(t.Rules, t.encodings)
	grounded, err := asp.Ground(ctx, program, features, items.Len())
	if err != nil {
		return nil, err
	}
	ranking := newRanking(t, items.Len(), notes)
	for range t.Rules {
		ranking.ruleCosts = append(ranking.ruleCosts, make([]int64, items.Len()))
	}
	byRule := make([]int64, len(t.Rules))
	for item := range items.Len() {
		if err := grounded.Costs(ctx, item, ranking.levels, byRule, ranking.Costs(item)); err != nil {
			return nil, fmt.Errorf("item %q: %w", items.ID(item), err)
		}
		for i, cost := range byRule {
			ranking.ruleCosts[i][item] = cost
		}
	}
	return ranking, nil
}

// audit reads the printed theory back, and has the ordinary grounder cost an even
// spread of the items. That shares nothing with the evaluator behind the ranking.
func (t *Theory) audit(ctx context.Context, items *Items, ranking *Ranking, mostItems int) error {
	if len(t.Rules) == 0 {
		return nil
	}
	program, err := syntax.ParseProgram(ctx, "theory", t.String())
	if err != nil {
		return err
	}
	rows := make([]int, min(items.Len(), mostItems))
	for i := range rows {
		rows[i] = int(int64(i) * int64(items.Len()) / int64(len(rows)))
	}
	var features encoding.Features
	for _, name := range t.columns() {
		f := items.features()[items.features().Index(name)]
		f.Values = lists.Pick(f.Values, rows)
		features = append(features, f)
	}
	grounded, err := asp.Ground(ctx, program, features, len(rows))
	if err != nil {
		return err
	}
	byRule := make([]int64, len(t.Rules))
	for i, row := range rows {
		costs := make([]int64, len(ranking.levels))
		if err := grounded.Costs(ctx, i, ranking.levels, byRule, costs); err != nil {
			return err
		}
		if want := ranking.Costs(row); !slices.Equal(costs, want) {
			return fmt.Errorf("the grounder gives %q the costs %v, not %v", items.ID(row), costs, want)
		}
	}
	return nil
}
