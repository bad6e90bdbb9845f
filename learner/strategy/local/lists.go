package local

import (
	"context"
	"math/rand/v2"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/internal/decisionlist"
)

// searchLists searches a problem that is a decision list, and returns the best hypothesis it met.
func (s Strategy) searchLists(
	ctx context.Context, p *learner.Problem, run *learner.Run, start learner.Hypothesis,
) (learner.Hypothesis, error) {
	table, err := decisionlist.New(ctx, p, run)
	if err != nil {
		return nil, err
	}
	newClimber := func(m *learner.Meter) climber { return listClimber{table, decisionlist.NewClimber(table, m)} }
	return s.iterate(ctx, run, []learner.Hypothesis{start}, newClimber)
}

// listClimber weighs every candidate at once on bit sets.
type listClimber struct {
	table *decisionlist.Table
	*decisionlist.Climber
}

func (c listClimber) climb(ctx context.Context, h learner.Hypothesis, rng *rand.Rand) (point, error) {
	list := c.table.ListOf(h)
	if rng != nil {
		list = c.Kick(list, rng)
	}
	list, score := c.Descend(list)
	return point{rules: c.table.Hypothesis(list), score: score, solution: score < c.table.Hard}, ctx.Err()
}
