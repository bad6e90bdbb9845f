package sat

import (
	"context"
	"iter"

	"github.com/loas/loas/ground"
)

// OptimalAnswerSets yields the answer sets of p whose costs are least, from the
// highest level down. An error, which is that of ctx, comes last.
func OptimalAnswerSets(ctx context.Context, p *ground.Program) iter.Seq2[ground.Model, error] {
	return func(yield func(ground.Model, error) bool) {
		s := New()
		c := s.AddProgram(p, True)
		var optimal []Lit
		for _, level := range p.Levels {
			var found bool
			var err error
			if optimal, found, err = s.Least(ctx, c.Sum(level.Cost), optimal...); err != nil {
				yield(nil, err)
			}
			if err != nil || !found {
				return
			}
		}
		atoms := make([]ground.Atom, p.Atoms)
		for i := range atoms {
			atoms[i] = ground.Atom(i + 1)
		}
		s.Projections(ctx, c, atoms, optimal...)(yield)
	}
}
