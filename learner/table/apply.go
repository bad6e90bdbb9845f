package table

import (
	"context"
	"fmt"

	"github.com/loas/loas/learner/table/internal/asp"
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
	for i, r := range t.Rules {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		costs, overflow := features.Costs(r, items.Len())
		if overflow >= 0 {
			return nil, fmt.Errorf("rule %d gives %q a cost beyond clingo's 32-bit integers", i+1, items.ID(overflow))
		}
		ranking.ruleCosts = append(ranking.ruleCosts, costs)
		ranking.costs.Add(ranking.ruleLevel[i], costs)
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
