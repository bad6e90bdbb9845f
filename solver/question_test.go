package solver

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver/internal/programtest"
)

func TestFixedLiteralsMatchTheDefinition(t *testing.T) {
	var s Solver
	for seed := range 10_000 {
		rng := programtest.Seeded(seed)
		p := programtest.Random(rng, 8)
		fixed := programtest.Literals(rng, p.Atoms, rng.IntN(4))
		if err := s.Load(t.Context(), p, fixed...); err != nil {
			t.Fatal(err)
		}
		want := satisfying(programtest.AnswerSets(p), fixed)
		got := collect(t, s.AnswerSets(t.Context()))
		atoms := programtest.Atoms(p)
		if !slices.Equal(programtest.Projected(got, atoms), programtest.Projected(want, atoms)) {
			t.Fatalf("seed %d: %+v with %v: got %v, want %v", seed, p, fixed, got, want)
		}
		if found, _ := s.Solve(t.Context()); found && s.Forced() && len(want) != 1 {
			t.Fatalf("seed %d: one of %d answer sets is forced", seed, len(want))
		}
	}
}

func operandOf(t *testing.T, p *ground.Program, assumed ...ground.Lit) Operand {
	s := load(t, p)
	costed := Costed{Program: p, Assumed: assumed}
	var least, greatest []*Objective
	for level := range p.Levels {
		least = append(least, s.NewObjective(p.Levels[level].Cost))
		greatest = append(greatest, least[level].Negated())
		costed.Levels = append(costed.Levels, []ground.Cost{p.Levels[level].Cost})
	}
	return Operand{s.Side(least, assumed...), s.Side(greatest, assumed...), func() Costed { return costed }}
}

func randomOperand(t *testing.T, rng *rand.Rand, levels int) (Operand, *ground.Program, []ground.Model) {
	p, models := costedProgram(rng, levels)
	assumed := someOf(rng, models[rng.IntN(len(models))])
	assumed = assumed[:len(assumed)/2]
	return operandOf(t, p, assumed...), p, satisfying(models, assumed)
}

func TestAnswersMatchAllPairs(t *testing.T) {
	var ties TieFinder
	for seed := range 1500 {
		rng := programtest.Seeded(seed)
		levels := 1 + seed%2
		first, firstProgram, firstModels := randomOperand(t, rng, levels)
		second, secondProgram, secondModels := randomOperand(t, rng, levels)
		for _, signs := range [][]int{{0}, {-1, 1}, {0, 1}} {
			accepts := func(a, b ground.Model) bool {
				return slices.Contains(signs, slices.Compare(costs(firstProgram, a), costs(secondProgram, b)))
			}
			want := slices.ContainsFunc(firstModels, func(a ground.Model) bool {
				return slices.ContainsFunc(secondModels, func(b ground.Model) bool { return accepts(a, b) })
			})
			q := Question{Levels: levels, First: first, Second: second, Ties: &ties}
			q.Less = slices.Contains(signs, -1)
			q.Equal = slices.Contains(signs, 0)
			q.Greater = slices.Contains(signs, 1)
			// Small budgets leave every step undecided at first.
			pair, outcome := answer(t, &q, 1+rng.Int64N(2000))
			if (outcome == Satisfiable) != want {
				t.Fatalf("seed %d: got %v for the signs %v", seed, outcome, signs)
			}
			if !want {
				continue
			}
			areAnswerSets := contains(firstModels, pair.Low) && contains(secondModels, pair.High)
			if !areAnswerSets || !accepts(pair.Low, pair.High) {
				t.Fatalf("seed %d: %v is no witness for the signs %v", seed, pair, signs)
			}
		}
	}
}

func answer(t *testing.T, q *Question, budget int64) (Pair, Outcome) {
	for ; ; budget *= 4 {
		pair, outcome, err := q.Answer(t.Context(), budget)
		if err != nil {
			t.Fatal(err)
		}
		if outcome != Undecided {
			return pair, outcome
		}
	}
}

func TestBudgetsRiseToTheLimit(t *testing.T) {
	for _, limit := range []int64{1, 5_000_000, Unlimited} {
		budgets := slices.Collect(Budgets(limit))
		if !slices.IsSorted(budgets) || budgets[len(budgets)-1] != limit {
			t.Errorf("up to %d: got %v", limit, budgets)
		}
	}
}

func TestATieOfLargeSumsTakesFewConflicts(t *testing.T) {
	first := groundText(t, assignment(20, "(W*W*7+J*J*13+W*J*31)\\97"))
	second := groundText(t, assignment(20, "(W*W*5+J*J*11+W*J*29)\\89"))
	var ties TieFinder
	q := Question{Levels: 1, First: operandOf(t, first), Second: operandOf(t, second), Equal: true, Ties: &ties}
	if _, outcome := answer(t, &q, 20_000_000); outcome != Satisfiable || ties.solver.engine.Conflicts() > 100 {
		t.Errorf("got %v after %d conflicts", outcome, ties.solver.engine.Conflicts())
	}
}

// Each worker is paid once, though a wage does not say for which job.
func TestTuplesThatSeveralChoicesShareAreStillExclusive(t *testing.T) {
	p := groundText(t, `worker(1..16).
		1 { does(W,J) : worker(J) } 1 :- worker(W).
		:- does(W,J), does(V,J), W < V.
		paid(W,(W+J)/3) :- does(W,J).
		:~ paid(W,C). [1@2, W, C]
		:~ does(W,J). [1@1, W, J/2]`)
	for _, level := range p.Levels {
		s := load(t, p)
		m := s.NewMinimizer(s.NewObjective(level.Cost).Negated())
		if err := m.Minimize(t.Context()); err != nil || m.Upper() != -16 || m.turns > 2 {
			t.Errorf("got %d after %d turns, %v", m.Upper(), m.turns, err)
		}
	}
}

func TestALevelThatRepeatsOneAboveNeedsNoSearch(t *testing.T) {
	p := groundText(t, assignment(6, "(W*W*7+J*J*13+W*J*31)\\97"))
	s := load(t, p)
	m := s.NewMinimizer(s.NewObjective(p.Levels[0].Cost))
	if err := m.Minimize(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, o := range []*Objective{s.NewObjective(p.Levels[0].Cost), s.NewObjective(p.Levels[0].Cost).Negated()} {
		if next := m.Then(o); next.Lower() != o.sign*m.Upper() || next.Upper() != next.Lower() {
			t.Errorf("got %d..%d below the optimum %d", next.Lower(), next.Upper(), m.Upper())
		}
	}
}
