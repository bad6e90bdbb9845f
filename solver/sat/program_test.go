package sat

import (
	"errors"
	"slices"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver/internal/programtest"
)

// eachAnswerSet calls visit with each model of c, which is then the last model of s.
func eachAnswerSet(t *testing.T, s *Solver, c *Copy, visit func(ground.Model)) {
	for solve(t, s) {
		model := make(ground.Model, len(c.atoms))
		var another []Lit
		for a, l := range c.atoms {
			model[a] = s.Value(l)
			another = append(another, signed(l, !model[a]))
		}
		visit(model)
		s.Add(another...)
	}
}

func TestCopiesHaveTheAnswerSetsAndCostsOfTheProgram(t *testing.T) {
	const programs = 3000
	refused := 0
	for seed := range programs {
		rng := programtest.Seeded(seed)
		p := programtest.Random(rng, 7)
		s := New()
		c, err := s.AddProgram(p)
		if errors.Is(err, ErrHeadCycle) && s.Size() == 0 {
			refused++
			continue
		}
		if err != nil {
			t.Fatalf("seed %d: %v, after adding clauses", seed, err)
		}
		cost := programtest.Cost(rng, p.Atoms)
		sum := c.Sum(cost)
		var got []ground.Model
		eachAnswerSet(t, s, c, func(m ground.Model) {
			got = append(got, m)
			if s.Eval(sum) != cost.Of(m) {
				t.Fatalf("seed %d: got cost %d, want %d", seed, s.Eval(sum), cost.Of(m))
			}
		})
		want := programtest.AnswerSets(p)
		atoms := programtest.Atoms(p)
		if !slices.Equal(programtest.Projected(got, atoms), programtest.Projected(want, atoms)) {
			t.Fatalf("seed %d: %+v: got %v, want %v", seed, p, got, want)
		}
	}
	if refused == 0 || refused > programs/3 {
		t.Errorf("%d programs were refused for head cycles", refused)
	}
}
