package local

import (
	"context"
	"math/rand/v2"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/internal/board"
)

// searchLists searches a problem that is a decision list, and returns the best hypothesis it met.
func (s Strategy) searchLists(ctx context.Context, p *learner.Problem, run *learner.Run, start learner.Hypothesis) (learner.Hypothesis, error) {
	b, err := board.New(ctx, p, run)
	if err != nil {
		return nil, err
	}
	return s.iterate(ctx, run, []learner.Hypothesis{start}, func(m *meter) climber { return listClimber{b, board.NewClimber(b, m.spend)} })
}

// listClimber weighs every candidate at once on bit sets.
type listClimber struct {
	board *board.Board
	*board.Climber
}

func (c listClimber) climb(ctx context.Context, h learner.Hypothesis, rng *rand.Rand) (point, error) {
	list := c.board.ListOf(h)
	if rng != nil {
		list = c.Kick(list, rng)
	}
	list, score := c.Descend(list)
	return point{c.board.Hypothesis(list), score, score < c.board.Hard}, ctx.Err()
}
