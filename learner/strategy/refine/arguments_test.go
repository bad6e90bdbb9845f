package refine_test

import (
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/refine"
)

// These are cases that random tasks seldom have.
func TestArgumentsOnRareCases(t *testing.T) {
	for _, c := range []struct {
		name, task string
		optimum    int64
	}{
		{
			"a rule that helps in one example takes an answer set from a disjunction in another",
			`a; b.  1 ~ a :- c.  2 ~ a :- d.
			#pos({b}, {}, {c.}).  #neg({b}, {}, {c. d.}).`,
			2,
		},
		{
			"the same, with the atoms in the other order",
			`b; a.  1 ~ a :- c.  2 ~ a :- d.
			#pos({b}, {}, {c.}).  #neg({b}, {}, {c. d.}).`,
			2,
		},
		{
			"a rule founds an atom of a head cycle",
			`a; b.  a :- b.  1 ~ b :- a.  2 ~ b.  1 ~ :- b, c.
			#pos({b}, {}).  #neg({b}, {}, {c.}).`,
			2,
		},
		{
			"two weak constraints on a level have a term in common, which counts twice",
			`1 ~ r.  :~ q.[1@1]  1 ~ :~ p.[1@1, x]  1 ~ :~ p.[1@1, y]
			#pos(a, {r}, {}, {q.}).  #pos(b, {}, {}, {p.}).  #brave_ordering(a, b).`,
			3,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			refine.AlwaysThin(t)
			task, err := learner.Parse("task.las", c.task)
			if err != nil {
				t.Fatal(err)
			}
			task.MultiWC = true
			result, err := learner.Learn(t.Context(), task, learner.Options{Strategy: refine.Strategy{}, Work: 1e8})
			if err != nil || result.Status != learner.Optimal || result.Score != c.optimum {
				t.Errorf("got %+v, %v; want a proof of %d", result, err, c.optimum)
			}
		})
	}
}
