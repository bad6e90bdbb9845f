package check

import (
	"context"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/solver"
)

// Solvers keeps a solver for each program between queries, but no verdicts.
type Solvers struct {
	byProgram map[*costmodel.CostedProgram]*solver.Solver
	ties      solver.TieFinder
}

// NewSolvers returns an empty set of solvers, for one goroutine.
func NewSolvers() *Solvers { return &Solvers{byProgram: map[*costmodel.CostedProgram]*solver.Solver{}} }

func (c *Solvers) solverFor(ctx context.Context, p *costmodel.CostedProgram) (*solver.Solver, error) {
	if s := c.byProgram[p]; s != nil && !s.Cluttered() {
		return s, nil
	}
	s, err := solver.New(ctx, p.Program)
	if err == nil {
		c.byProgram[p] = s
	}
	return s, err
}

func (q *Query) costed(s Side) solver.Costed {
	costed := solver.Costed{Levels: make([][]ground.Cost, q.Levels)}
	if s.Example == nil {
		for level, total := range s.Totals {
			costed.Levels[level] = []ground.Cost{{Constant: total}}
		}
		return costed
	}
	sets := s.Example.sets
	costed.Program = sets.Program
	costed.Assumed = sets.Assumed
	for level, cost := range sets.Background {
		costed.Levels[level] = []ground.Cost{cost}
	}
	for _, r := range q.Rules {
		costed.Levels[r.Level] = append(costed.Levels[r.Level], sets.Candidates[r.Candidate])
	}
	return costed
}

func (s Side) witness(model ground.Model) *Witness {
	if s.Example == nil {
		return nil
	}
	return newWitness(s.Example.sets.CostedProgram, model)
}

func (c *Solvers) side(ctx context.Context, q *Query, side Side, sign int64) (solver.Side, error) {
	if side.Example == nil {
		return func(level int, _ *solver.Minimizer) *solver.Minimizer {
			if level == q.Levels {
				return solver.Fixed(0)
			}
			return solver.Fixed(sign * side.Totals[level])
		}, nil
	}
	s, err := c.solverFor(ctx, side.Example.sets.CostedProgram)
	if err != nil {
		return nil, err
	}
	var objectives []*solver.Objective
	for _, costs := range append(q.costed(side).Levels, nil) {
		objective := s.NewObjective(costs...)
		if sign < 0 {
			objective = objective.Negated()
		}
		objectives = append(objectives, objective)
	}
	return s.Side(objectives, side.Example.sets.Assumed...), nil
}

func (c *Solvers) findPair(ctx context.Context, q *Query) (Answer, error) {
	if q.Sought.Has(costmodel.Less) {
		answer, err := c.findLess(ctx, q, q.First, q.Second)
		if answer.Found || err != nil {
			return answer, err
		}
	}
	if q.Sought.Has(costmodel.Greater) {
		answer, err := c.findLess(ctx, q, q.Second, q.First)
		return Answer{answer.Found, answer.Second, answer.First}, err
	}
	if q.Sought == costmodel.Equal {
		return c.findEqual(ctx, q)
	}
	return Answer{}, nil
}

// findLess looks for an answer set of one example that costs less than one of
// another, or as much if q seeks that too. The two are independent, so there is
// such a pair exactly if the best of the first beats the worst of the second.
func (c *Solvers) findLess(ctx context.Context, q *Query, low, high Side) (Answer, error) {
	a, err := c.side(ctx, q, low, 1)
	if err != nil {
		return Answer{}, err
	}
	b, err := c.side(ctx, q, high, -1)
	if err != nil {
		return Answer{}, err
	}
	pair, found, err := solver.FindCheaper(ctx, max(q.Levels, 1), a, b, q.Sought.Has(costmodel.Equal))
	if !found {
		return Answer{}, err
	}
	return Answer{true, low.witness(pair.Low), high.witness(pair.High)}, nil
}

func (c *Solvers) findEqual(ctx context.Context, q *Query) (Answer, error) {
	pair, found, err := c.ties.Find(ctx, q.costed(q.First), q.costed(q.Second))
	if !found {
		return Answer{}, err
	}
	return Answer{true, q.First.witness(pair.Low), q.Second.witness(pair.High)}, nil
}

// List returns some answer sets, told apart only by atoms that a cost can see,
// if there are at most limit of them.
func (c *Solvers) List(ctx context.Context, sets *costmodel.AnswerSets, limit int) (_ []*Witness, few bool, _ error) {
	s, err := c.solverFor(ctx, sets.CostedProgram)
	if err != nil {
		return nil, false, err
	}
	var all []*Witness
	for model, err := range s.Projections(ctx, VisibleAtoms(sets.CostedProgram), sets.Assumed...) {
		if err != nil || len(all) == limit {
			return nil, false, err
		}
		all = append(all, newWitness(sets.CostedProgram, model))
	}
	return all, true, nil
}
