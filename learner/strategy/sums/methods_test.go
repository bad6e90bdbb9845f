package sums

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/internal/problemtest"
	"github.com/loas/loas/learner/strategy/sums/internal/feasible"
)

// method is one way to search a level, with no annealing to hide what it misses.
type method struct {
	Strategy
	listUpTo float64
	noCores  bool
}

func (m method) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	s, err := newShared(ctx, p, run)
	if err != nil {
		return err
	}
	c := newSchedule(s)
	if !m.noCores {
		s.cores = s.findCores()
	}
	c.conclude(newSearch(s, m.listUpTo).solve(0, c.all, 0, c.ceiling+1))
	return s.err
}

var methods = []learner.Strategy{
	method{listUpTo: listAll}, method{listUpTo: 0}, method{listUpTo: 0, noCores: true}, method{listUpTo: 20}, Clauses{},
}

type shape struct{ levels, columns, candidates, examples, orderings int }

// problem has candidates that are multiples of a few columns, and orderings that mostly follow one sum of them.
func (s shape) problem(seed uint64) *learner.Problem {
	rng := rand.New(rand.NewPCG(seed, 1))
	p := &learner.Problem{Examples: s.examples, MultiWC: true}
	column := func() []int64 {
		costs := make([]int64, s.examples)
		for e := range costs {
			costs[e] = rng.Int64N(2) * rng.Int64N(4)
		}
		return costs
	}
	unlike := rng.IntN(3) == 0
	for priority := s.levels; priority > 0; priority-- {
		level := learner.Level{Priority: priority}
		if unlike && rng.IntN(2) == 0 {
			level.Background = column()
		}
		p.Levels = append(p.Levels, level)
	}
	columns := make([][]int64, s.columns)
	for i := range columns {
		columns[i] = column()
	}
	hidden := make([]int64, s.examples)
	for i := range s.candidates {
		c := learner.Candidate{Length: (2 + rng.Int64N(9)) / 3, Costs: slices.Clone(columns[i%s.columns])}
		factor := []int64{1, -1, 1, -1, 2, -2, 3, -5}[rng.IntN(8)]
		used := rng.Int64N(2)
		for e := range c.Costs {
			c.Costs[e] *= factor
			hidden[e] += used * c.Costs[e]
		}
		if unlike && rng.IntN(4) == 0 {
			c.Levels = []int{rng.IntN(s.levels)}
		}
		p.Candidates = append(p.Candidates, c)
	}
	highest := []int64{1, 3, 12}[rng.IntN(3)]
	for range s.orderings {
		o := learner.Ordering{First: rng.IntN(s.examples), Second: rng.IntN(s.examples)}
		o.Accept = learner.Relate(hidden[o.First], hidden[o.Second])
		if rng.IntN(3) == 0 {
			o.Accept = learner.Relation(1 + rng.IntN(6))
		}
		if rng.IntN(12) > 0 {
			o.Penalty = 1 + rng.Int64N(highest)
		}
		p.Orderings = append(p.Orderings, o)
	}
	return p
}

func optimum(t *testing.T, p *learner.Problem, opts learner.Options) int64 {
	t.Helper()
	result, err := learner.Solve(t.Context(), p, opts)
	if err != nil {
		t.Fatal(err)
	}
	if result.Status != learner.Optimal && result.Status != learner.Unsatisfiable {
		t.Fatalf("%+v ended as %s", opts.Strategy, result.Status)
	}
	return result.Score
}

// A bound that is too high shows when the limit is just above the optimum, so both are tried.
func checkMethods(t *testing.T, p *learner.Problem, seed uint64, want int64) {
	t.Helper()
	for _, m := range methods {
		for _, below := range []int64{0, want + 1} {
			if got := optimum(t, p, learner.Options{Strategy: m, ScoreBelow: below, Threads: 1}); got != want {
				t.Fatalf("seed %d, %#v, below %d: the optimum is %d, want %d", seed, m, below, got, want)
			}
		}
	}
}

func TestEachMethodAgainstExhaustiveSearch(t *testing.T) {
	shapes := []shape{
		{levels: 1, columns: 3, candidates: 9, examples: 8, orderings: 14},
		{levels: 2, columns: 3, candidates: 5, examples: 6, orderings: 10},
		{levels: 3, columns: 3, candidates: 3, examples: 6, orderings: 10},
	}
	for seed := range uint64(900) {
		p := shapes[seed%3].problem(seed)
		checker := p.NewChecker()
		want := learner.Infinite
		for _, h := range problemtest.Hypotheses(p) {
			score, err := checker.Score(t.Context(), h)
			if err != nil {
				t.Fatal(err)
			}
			want = min(want, score)
		}
		checkMethods(t, p, seed, want)
	}
}

func TestTheMethodsAgreeOnLargerProblems(t *testing.T) {
	shapes := []shape{
		{levels: 1, columns: 6, candidates: 24, examples: 16, orderings: 24},
		{levels: 2, columns: 4, candidates: 14, examples: 12, orderings: 20},
		{levels: 3, columns: 5, candidates: 10, examples: 10, orderings: 18},
	}
	for seed := range uint64(150) {
		p := shapes[seed%3].problem(seed)
		checkMethods(t, p, seed, optimum(t, p, learner.Options{Strategy: Strategy{}}))
	}
}

// Costs near the limit leave a certificate few bits, and rounding then spoils it.
func TestHugeCostsDoNotChangeTheAnswer(t *testing.T) {
	for seed := range uint64(100) {
		p := shape{levels: 1 + int(seed%2), columns: 4, candidates: 10, examples: 10, orderings: 14}.problem(seed)
		rng := rand.New(rand.NewPCG(seed, 2))
		for _, c := range p.Candidates {
			for e := range c.Costs {
				c.Costs[e] = c.Costs[e]*(learner.MaxCost/32) + rng.Int64N(2)
			}
		}
		checkMethods(t, p, seed, optimum(t, p, learner.Options{Strategy: method{listUpTo: listAll, noCores: true}}))
	}
}

// powersOfTwo has one direction with a million weights, of which one with four rules is needed.
func powersOfTwo() *learner.Problem {
	p := &learner.Problem{Examples: 2, MultiWC: true}
	for bit := range 20 {
		p.Candidates = append(p.Candidates, learner.Candidate{Length: 1, Costs: []int64{1 << bit, 0}})
	}
	p.Levels = []learner.Level{{Priority: 1, Background: []int64{0, 1<<19 + 1<<12 + 1<<3 + 1}}}
	p.Orderings = []learner.Ordering{{First: 0, Second: 1, Accept: learner.Equal}}
	return p
}

func TestADirectionWithTooManyWeightsIsSplit(t *testing.T) {
	if got := optimum(t, powersOfTwo(), learner.Options{Strategy: Strategy{}}); got != 4 {
		t.Errorf("the optimum is %d, want 4", got)
	}
}

// A faulty linear program could offer any rows as a core. Two that only ask for a tie are not one.
func TestRowsThatMayTieAreNoCore(t *testing.T) {
	for wants, isCore := range map[demand]bool{negative: true, notPositive: false, notZero: false} {
		s := &shared{
			model: &model{
				rows:       []row{{wants: wants, penalty: 1}, {wants: notPositive, penalty: 1}},
				directions: []direction{{gaps: []int64{2, -3}, multiples: []multiple{{factor: 1}, {factor: -1}}}},
			},
			meter: &learner.Meter{Batch: learner.Infinite},
		}
		c := s.newCone()
		for r := range c.lp.Rows {
			c.lp.Rows[r] = feasible.Bounds{Low: math.Inf(-1), High: -1}
		}
		if s.solveLP(c.lp) != feasible.Infeasible {
			t.Fatal("opposite gaps are both negative")
		}
		var rows []int32
		for _, m := range c.lp.Certificate() {
			rows = append(rows, int32(m.Row))
		}
		if got := c.refutes(rows); got != isCore {
			t.Errorf("with demand %d, refutes is %t", wants, got)
		}
	}
}
