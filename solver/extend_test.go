package solver

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver/internal/programtest"
)

// extended returns p with a few more atoms, and rules that derive only those.
func extended(rng *rand.Rand, p *ground.Program) *ground.Program {
	added := 1 + rng.IntN(3)
	next := &ground.Program{Atoms: p.Atoms + added, Rules: slices.Clip(p.Rules)}
	for _, r := range programtest.Random(rng, 3).Rules {
		r.Body = programtest.Literals(rng, next.Atoms, len(r.Body))
		r.Head = slices.Clone(r.Head)
		for i := range r.Head {
			r.Head[i] = ground.Atom(p.Atoms + 1 + rng.IntN(added))
		}
		next.Rules = append(next.Rules, r)
	}
	return next
}

func TestAnExtendedSolverMatchesTheDefinition(t *testing.T) {
	for seed := range 1500 {
		rng := programtest.Seeded(seed)
		p := programtest.Random(rng, 4)
		p.Rules = append(p.Rules, ground.Rule{Head: programtest.Atoms(p)[:rng.IntN(p.Atoms+1)], Choice: true})
		cost := programtest.Cost(rng, p.Atoms)
		s := load(t, p)
		m := s.NewMinimizer(s.NewObjective(cost))
		for range 3 {
			p = extended(rng, p)
			if err := s.Extend(t.Context(), p); err != nil {
				t.Fatal(err)
			}
			m.Restart()
			if err := m.Minimize(t.Context()); err != nil {
				t.Fatal(err)
			}
			want := programtest.AnswerSets(p)
			least := int64(Unbounded)
			for _, model := range want {
				least = min(least, cost.Of(model))
			}
			if m.Lower() != least || m.Upper() != least {
				t.Fatalf("seed %d: %+v: the bounds are %d and %d, want %d", seed, p, m.Lower(), m.Upper(), least)
			}
			got := collect(t, s.AnswerSets(t.Context()))
			atoms := programtest.Atoms(p)
			if !slices.Equal(programtest.Projected(got, atoms), programtest.Projected(want, atoms)) {
				t.Fatalf("seed %d: %+v: got %v, want %v", seed, p, got, want)
			}
		}
	}
}
