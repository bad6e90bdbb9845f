package check

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/solver"
)

const (
	atoms      = 8 // enough for more answer sets than are ever listed
	candidates = 4
	levels     = 3
)

func randomLits(rng *rand.Rand, count int) (lits []ground.Lit) {
	for _, atom := range rng.Perm(atoms)[:count] {
		lits = append(lits, ground.Lit((atom+1)*(1-2*rng.IntN(2))))
	}
	return lits
}

func randomCost(rng *rand.Rand, tuples int) ground.Cost {
	cost := ground.Cost{Constant: rng.Int64N(3) - 1}
	for range tuples {
		body := randomLits(rng, 1+rng.IntN(2))
		cost.Tuples = append(cost.Tuples, ground.Tuple{Weight: rng.Int64N(5) - 2, Bodies: [][]ground.Lit{body}})
	}
	return cost
}

// freeChoice returns a program with all sets of atoms as its answer sets.
func freeChoice(rng *rand.Rand) *costmodel.CostedProgram {
	choice := ground.Rule{Choice: true}
	for atom := range ground.Atom(atoms) {
		choice.Head = append(choice.Head, atom+1)
	}
	p := &costmodel.CostedProgram{Program: &ground.Program{Atoms: atoms, Rules: []ground.Rule{choice}}}
	for range candidates {
		p.Candidates = append(p.Candidates, randomCost(rng, rng.IntN(7)))
	}
	for range levels {
		p.Background = append(p.Background, randomCost(rng, max(rng.IntN(8)-5, 0)))
	}
	return p
}

type totals [levels]int64

func totalsOf(q *Query, s Side, model ground.Model) (sums totals) {
	if s.Example == nil {
		return totals(s.Totals)
	}
	for level, cost := range s.Example.sets.Background {
		sums[level] = cost.Of(model)
	}
	for _, r := range q.Rules {
		sums[r.Level] += s.Example.sets.Candidates[r.Candidate].Of(model)
	}
	return sums
}

// allTotals tries every set of atoms.
func allTotals(q *Query, s Side) map[totals]bool {
	all := map[totals]bool{}
	model := make(ground.Model, atoms+1)
	for set := range 1 << atoms {
		for atom := range atoms {
			model[atom+1] = set&(1<<atom) != 0
		}
		if s.Example == nil || model.HoldsAll(s.Example.sets.Assumed) {
			all[totalsOf(q, s, model)] = true
		}
	}
	return all
}

func relate(a, b totals) costmodel.Relation {
	return costmodel.Relate(int64(slices.Compare(a[:], b[:])), 0)
}

func hasPair(q *Query) bool {
	seconds := allTotals(q, q.Second)
	for a := range allTotals(q, q.First) {
		for b := range seconds {
			if q.Sought.Has(relate(a, b)) {
				return true
			}
		}
	}
	return false
}

func isWitness(s Side, w *Witness) bool {
	return s.Example == nil || w != nil && w.model.HoldsAll(s.Example.sets.Assumed)
}

func randomQuery(rng *rand.Rand, examples []*Example) *Query {
	q := &Query{Levels: levels, Sought: costmodel.Relation(1 + rng.IntN(6))}
	for level := range levels {
		for _, candidate := range rng.Perm(candidates)[:rng.IntN(5)/2] {
			q.Rules = append(q.Rules, Rule{Candidate: candidate, Level: level})
		}
	}
	q.First.Example = examples[rng.IntN(len(examples))]
	q.Second.Example = examples[rng.IntN(len(examples))]
	if rng.IntN(2) == 0 {
		// Costs at or near an extreme need the most levels and proofs.
		var all [][]int64
		for sums := range allTotals(q, q.First) {
			all = append(all, sums[:])
		}
		slices.SortFunc(all, slices.Compare)
		q.Second = Side{Totals: all[rng.IntN(2)*(len(all)-1)]}
		q.Second.Totals[rng.IntN(levels)] += rng.Int64N(3) - 1
	}
	return q
}

var errPaused = errors.New("paused")

// decide asks as the Checker does, and again after each pause.
func decide(t *testing.T, c *Solvers, q *Query, budget int64) Answer {
	for ; ; budget = min(2*budget, solver.Unlimited) {
		answer, sure := q.Recall()
		if sure {
			return answer
		}
		answer, sure, err := c.Solve(t.Context(), q, budget)
		if err != nil && !errors.Is(err, errPaused) {
			t.Fatal(err)
		}
		if sure && err == nil {
			return answer
		}
	}
}

// One set of solvers takes many queries, so that each meets what earlier ones left, cut short or not.
func TestQueriesMatchAllPairsOfAnswerSets(t *testing.T) {
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 0))
		c := NewSolvers()
		c.Meter = func(int64) error {
			if rng.IntN(30) == 0 {
				return errPaused
			}
			return nil
		}
		var examples []*Example
		for range 2 {
			p := freeChoice(rng)
			for _, assumed := range []int{rng.IntN(2), 1, 3 + rng.IntN(4)} {
				sets := &costmodel.AnswerSets{CostedProgram: p, Assumed: randomLits(rng, assumed)}
				examples = append(examples, c.NewExample(sets))
			}
		}
		for i := range 200 {
			if len(c.loaded) > 0 && rng.IntN(10) == 0 {
				c.unload(rng.IntN(len(c.loaded)))
			}
			q := randomQuery(rng, examples)
			answer := decide(t, c, q, 1+rng.Int64N(3000))
			if answer.Found != hasPair(q) {
				t.Fatalf("seed %d, query %d: got %v for %+v", seed, i, answer.Found, q)
			}
			if !answer.Found {
				continue
			}
			a, b := totalsOf(q, q.First, answer.First.modelOrNil()), totalsOf(q, q.Second, answer.Second.modelOrNil())
			if !isWitness(q.First, answer.First) || !isWitness(q.Second, answer.Second) || !q.Sought.Has(relate(a, b)) {
				t.Fatalf("seed %d, query %d: %v and %v are no witnesses for %+v", seed, i, a, b, q)
			}
		}
	}
}

// clash has a candidate that costs at least 1, which ranges cannot see.
func clash() *costmodel.CostedProgram {
	p := freeChoice(rand.New(rand.NewPCG(0, 0)))
	p.Background = make([]ground.Cost, levels)
	p.Candidates[0] = ground.Cost{Tuples: []ground.Tuple{
		{Weight: 1, Bodies: [][]ground.Lit{{1}, {2}}},
		{Weight: 1, Bodies: [][]ground.Lit{{-1}, {-2}}},
	}}
	return p
}

func below(e *Example, level int, bound int64) *Query {
	q := &Query{Levels: levels, Rules: []Rule{{Level: level}}, Sought: costmodel.Less}
	q.First.Example = e
	q.Second.Totals = make([]int64, levels)
	q.Second.Totals[level] = bound
	return q
}

func TestAProofServesOtherHypothesesWithNoSolver(t *testing.T) {
	c := NewSolvers()
	e := c.NewExample(&costmodel.AnswerSets{CostedProgram: clash()})
	if decide(t, c, below(e, 0, 1), solver.Unlimited).Found {
		t.Fatal("some answer set costs nothing")
	}
	c.unload(0)
	if decide(t, c, below(e, 2, 1), solver.Unlimited).Found || len(c.loaded) > 0 {
		t.Errorf("the same cost on another level took %d solvers", len(c.loaded))
	}
}

func TestAnAnswerSetServesOtherExamplesWithNoSolver(t *testing.T) {
	c := NewSolvers()
	p := clash()
	narrow := c.NewExample(&costmodel.AnswerSets{CostedProgram: p, Assumed: []ground.Lit{1, 3}})
	wide := c.NewExample(&costmodel.AnswerSets{CostedProgram: p, Assumed: []ground.Lit{3}})
	decide(t, c, below(narrow, 0, 2), solver.Unlimited)
	c.unload(0)
	if !decide(t, c, below(wide, 0, 2), solver.Unlimited).Found || len(c.loaded) > 0 {
		t.Errorf("the wider example took %d solvers", len(c.loaded))
	}
}

func TestFewSolversStayLoaded(t *testing.T) {
	c := NewSolvers()
	for range 2 * loadedRulesLimit / solverRules {
		e := c.NewExample(&costmodel.AnswerSets{CostedProgram: clash()})
		if decide(t, c, below(e, 0, 1), solver.Unlimited).Found || len(c.loaded) > loadedRulesLimit/solverRules {
			t.Fatalf("wrong, or with %d solvers", len(c.loaded))
		}
	}
}
