package solver

import (
	"context"
	"iter"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver/internal/cdcl"
)

// AnswerSets yields each answer set of p in which the assumptions hold. An
// error, which is that of ctx, comes last.
func AnswerSets(ctx context.Context, p *ground.Program, assumptions ...ground.Lit) iter.Seq2[ground.Model, error] {
	return func(yield func(ground.Model, error) bool) {
		s, err := New(ctx, p)
		if err != nil {
			yield(nil, err)
			return
		}
		s.AnswerSets(ctx, assumptions...)(yield)
	}
}

// AnswerSets yields each answer set in which the assumptions hold. An error
// comes last. The Solver takes no other query until the loop has ended.
func (s *Solver) AnswerSets(ctx context.Context, assumptions ...ground.Lit) iter.Seq2[ground.Model, error] {
	return s.enumerate(ctx, s.appendLits(nil, assumptions), nil)
}

// Projections is AnswerSets with one answer set for each way in which the given atoms can hold.
func (s *Solver) Projections(
	ctx context.Context, onto []ground.Atom, assumptions ...ground.Lit,
) iter.Seq2[ground.Model, error] {
	lits := make([]cdcl.Lit, len(onto))
	for i, a := range onto {
		lits[i] = s.atoms[a]
	}
	return s.enumerate(ctx, s.appendLits(nil, assumptions), lits)
}

func (s *Solver) enumerate(ctx context.Context, assumptions, onto []cdcl.Lit) iter.Seq2[ground.Model, error] {
	return func(yield func(ground.Model, error) bool) {
		wanted := true
		err := s.engine.Enumerate(ctx, assumptions, onto, func() bool {
			wanted = yield(s.readModel(), nil)
			return wanted
		})
		if err != nil && wanted {
			yield(nil, err)
		}
	}
}

// OptimalAnswerSets yields the answer sets of p whose costs are least, from the
// highest level down. An error, which is that of ctx, comes last. If it comes
// before the least costs are proven, the best answer set so far comes with it.
func OptimalAnswerSets(ctx context.Context, p *ground.Program) iter.Seq2[ground.Model, error] {
	return func(yield func(ground.Model, error) bool) {
		s, err := New(ctx, p)
		if err != nil {
			yield(nil, err)
			return
		}
		m := s.NewMinimizer(s.NewObjective())
		for _, level := range p.Levels {
			m = m.Then(s.NewObjective(level.Cost))
			if err := m.Minimize(ctx); err != nil {
				yield(m.Best(), err)
				return
			}
			if m.Best() == nil {
				return
			}
		}
		first := m.Best()
		if first != nil && !yield(first, nil) {
			return
		}
		for model, err := range s.enumerate(ctx, m.optimal(), nil) {
			if (err != nil || !slices.Equal(model, first)) && !yield(model, err) {
				return
			}
		}
	}
}
