package export

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/deepen"
	"github.com/loas/loas/learner/strategy/maxsat"
)

// roads has what strategytest's programs lack: a disjunction, weight bodies and
// a positive loop through one.
const roads = `
town(1..3).
road(1,2). road(2,3). road(3,2).
open(A,B); shut(A,B) :- road(A,B).
1 { depot(T) : town(T) } 2.
served(T) :- depot(T).
served(B) :- town(B), 1 #count { A : served(A), open(A,B) }.
busy :- 4 #sum { T : served(T) }.
:~ shut(3,2).[1@2]
#modeo(1, served(var(t)), (positive)).
#modeo(1, depot(var(t)), (positive)).
#modeo(1, busy).
#weight(1). #weight(t). #maxv(1). #maxp(2).
`

func roadsProblem(t *testing.T, seed uint64) *learner.Problem {
	rng := rand.New(rand.NewPCG(seed, 0))
	text := roads
	atoms := []string{
		"open(1,2)", "open(2,3)", "open(3,2)", "depot(1)", "depot(2)", "depot(3)", "served(2)", "served(3)", "busy",
	}
	for e := range 6 {
		order := rng.Perm(len(atoms))
		text += fmt.Sprintf("#pos(e%d@1, {%s}, {%s, %s}).\n", e, atoms[order[0]], atoms[order[1]], atoms[order[2]])
	}
	for o := range 10 {
		kind := []string{"brave", "brave", "cautious"}[rng.IntN(3)]
		operator := []string{"<", "<", "<=", "=", "!="}[rng.IntN(5)]
		text += fmt.Sprintf("#%s_ordering(o%d@%d, e%d, e%d, %s).\n",
			kind, o, 2+rng.IntN(4), rng.IntN(6), rng.IntN(6), operator)
	}
	task, err := learner.Parse("roads.las", text)
	if err != nil {
		t.Fatal(err)
	}
	task.MaxLength, task.MultiWC = 1, seed%4 == 0
	p, err := task.Problem(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestCopiesKeepTheMeaningOfPrograms(t *testing.T) {
	for name, strategy := range map[string]func(*testing.T) learner.Strategy{
		"wcnf":   func(*testing.T) learner.Strategy { return viaExport{(*source).wcnf, solveWCNF, 1} },
		"asp":    func(t *testing.T) learner.Strategy { return viaExport{(*source).asp, clingoSolver(t), 1} },
		"maxsat": func(*testing.T) learner.Strategy { return maxsat.Strategy{} },
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(20) {
				p := roadsProblem(t, seed)
				want, err := learner.Solve(t.Context(), p, learner.Options{Strategy: deepen.Strategy{}})
				if err != nil {
					t.Fatal(err)
				}
				got, err := learner.Solve(t.Context(), p, learner.Options{Strategy: strategy(t)})
				if err != nil || got.Score != want.Score {
					t.Fatalf("seed %d: got %+v, %v; want %+v", seed, got, err, want)
				}
			}
		})
	}
}
