package solver

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver/internal/programtest"
)

// costedProgram draws a program that has answer sets, often with exclusive choices.
func costedProgram(rng *rand.Rand, levels int) (*ground.Program, []ground.Model) {
	for {
		p := programtest.Random(rng, 9)
		p.Rules = p.Rules[:len(p.Rules)/2]
		p.Rules = append(p.Rules, ground.Rule{Head: programtest.Atoms(p)[:rng.IntN(p.Atoms+1)], Choice: true})
		for range rng.IntN(3) {
			group := programtest.Literals(rng, p.Atoms, 2+rng.IntN(3))
			ones := slices.Repeat([]int64{1}, len(group))
			p.Rules = append(p.Rules, ground.Rule{Body: group, Weights: ones, Bound: 2})
		}
		for level := range levels {
			p.Levels = append(p.Levels, ground.Level{Priority: levels - level, Cost: programtest.Cost(rng, p.Atoms)})
		}
		if models := programtest.AnswerSets(p); len(models) > 0 {
			return p, models
		}
	}
}

func costs(p *ground.Program, m ground.Model) (values []int64) {
	for _, level := range p.Levels {
		values = append(values, level.Cost.Of(m))
	}
	return values
}

func allCosts(p *ground.Program, models []ground.Model) (all [][]int64) {
	for _, m := range models {
		all = append(all, costs(p, m))
	}
	return all
}

func TestOptimalAnswerSetsMatchTheDefinition(t *testing.T) {
	for seed := range 3000 {
		p, models := costedProgram(programtest.Seeded(seed), seed%4)
		least := slices.MinFunc(allCosts(p, models), slices.Compare)
		want := slices.DeleteFunc(models, func(m ground.Model) bool { return !slices.Equal(costs(p, m), least) })
		got := collect(t, OptimalAnswerSets(t.Context(), p))
		atoms := programtest.Atoms(p)
		if !slices.Equal(programtest.Projected(got, atoms), programtest.Projected(want, atoms)) {
			t.Fatalf("seed %d: %+v: got %v, want %v", seed, p, got, want)
		}
	}
}

// Small programs end in the first descent, so this makes cores do some or all of the work.
func TestCoresAndDescentAgreeWithTheDefinition(t *testing.T) {
	for seed := range 4000 {
		rng := programtest.Seeded(seed)
		p, all := costedProgram(rng, 1)
		assumed := programtest.Literals(rng, p.Atoms, rng.IntN(3))
		models := satisfying(all, assumed)
		if len(models) == 0 {
			continue
		}
		s := load(t, p)
		objective := s.NewObjective(p.Levels[0].Cost)
		if rng.IntN(2) == 0 {
			objective = objective.Negated()
		}
		least := int64(Unbounded)
		for _, model := range models {
			least = min(least, objective.Of(model))
		}
		m := s.NewMinimizer(objective, assumed...)
		m.Offer(models[rng.IntN(len(models))])
		for turns := int64(1); m.lower < m.upper; turns++ {
			turn := m.collectCores
			if seed%2 == 0 && rng.IntN(3) == 0 {
				turn = m.descend
			}
			err := turn(t.Context(), window{-Unbounded, Unbounded}, s.engine.Work()+1+rng.Int64N(500*turns))
			if err != nil || m.lower > least || m.upper < least {
				t.Fatalf("seed %d: the optimum %d is outside %d..%d; %v", seed, least, m.lower, m.upper, err)
			}
		}
		want := slices.DeleteFunc(models, func(model ground.Model) bool { return objective.Of(model) > least })
		got := collect(t, s.enumerate(t.Context(), m.optimal(), nil))
		if len(got) != len(want) || !contains(want, got[0]) {
			t.Fatalf("seed %d: the optimal answer sets are %v, not %v", seed, want, got)
		}
	}
}

func TestFindCheaperMatchesTheDefinition(t *testing.T) {
	for seed := range 3000 {
		rng := programtest.Seeded(seed)
		levels := 1 + seed%3
		lowProgram, lowModels := costedProgram(rng, levels)
		highProgram, highModels := lowProgram, lowModels
		lowSolver := load(t, lowProgram)
		highSolver := lowSolver
		if rng.IntN(3) == 0 {
			highProgram, highModels = costedProgram(rng, levels)
			highSolver = load(t, highProgram)
		}
		lowAssumed := someOf(rng, lowModels[rng.IntN(len(lowModels))])
		highAssumed := someOf(rng, highModels[rng.IntN(len(highModels))])
		lowModels = satisfying(lowModels, lowAssumed)
		highModels = satisfying(highModels, highAssumed)
		var lowObjectives, highObjectives []*Objective
		for level := range levels {
			lowObjectives = append(lowObjectives, lowSolver.NewObjective(lowProgram.Levels[level].Cost))
			highObjectives = append(highObjectives, highSolver.NewObjective(highProgram.Levels[level].Cost).Negated())
		}
		low := lowSolver.Side(lowObjectives, lowAssumed...)
		high := highSolver.Side(highObjectives, highAssumed...)
		best := slices.MinFunc(allCosts(lowProgram, lowModels), slices.Compare)
		worst := slices.MaxFunc(allCosts(highProgram, highModels), slices.Compare)
		for _, orEqual := range []bool{false, true} {
			cheaper := func(a, b []int64) bool { return slices.Compare(a, b) < 0 || orEqual && slices.Equal(a, b) }
			pair, outcome, err := FindCheaper(t.Context(), Unlimited, levels, low, high, orEqual)
			found := outcome == Satisfiable
			if err != nil || found != cheaper(best, worst) {
				t.Fatalf("seed %d: got %v, %v for %v against %v", seed, found, err, best, worst)
			}
			if !found {
				continue
			}
			real := contains(lowModels, pair.Low) && contains(highModels, pair.High)
			if !real || !cheaper(costs(lowProgram, pair.Low), costs(highProgram, pair.High)) {
				t.Fatalf("seed %d: %v is no witness", seed, pair)
			}
		}
	}
}

// someOf returns some of the literals that hold in m.
func someOf(rng *rand.Rand, m ground.Model) (lits []ground.Lit) {
	share := rng.Float64()
	for a := ground.Atom(1); int(a) < len(m); a++ {
		if rng.Float64() > share {
			continue
		}
		if m[a] {
			lits = append(lits, a.Pos())
		} else {
			lits = append(lits, a.Neg())
		}
	}
	return lits
}

func assignment(workers int, weight string) string {
	return fmt.Sprintf(`worker(1..%d).
		1 { does(W,J) : worker(J) } 1 :- worker(W).
		:- does(W,J), does(V,J), W < V.
		:~ does(W,J). [%s, W, J]`, workers, weight)
}

// Every assignment costs the same here. A bound on the plain sum would take a pigeonhole proof to show it.
func TestExclusiveTermsAreBoundedWithoutSearch(t *testing.T) {
	p := groundText(t, assignment(20, "W"))
	s := load(t, p)
	objective := s.NewObjective(p.Levels[0].Cost)
	for _, o := range []*Objective{objective, objective.Negated()} {
		m := s.NewMinimizer(o)
		if err := m.Minimize(t.Context()); err != nil || m.Upper() != 210*o.sign || s.engine.Conflicts() > 0 {
			t.Errorf("got %d after %d conflicts, %v", m.Upper(), s.engine.Conflicts(), err)
		}
	}
}

func TestAWitnessNeedsNoOptimum(t *testing.T) {
	p := groundText(t, assignment(40, "(W*W*7+J*J*13+W*J*31)\\97"))
	s := load(t, p)
	objective := s.NewObjective(p.Levels[0].Cost)
	loading := s.engine.Work()
	low := s.Side([]*Objective{objective})
	high := s.Side([]*Objective{objective.Negated()})
	_, outcome, err := FindCheaper(t.Context(), Unlimited, 1, low, high, false)
	if outcome != Satisfiable || s.engine.Work() > 4*loading {
		t.Errorf("got %v after %d work, where loading took %d; %v", outcome, s.engine.Work(), loading, err)
	}
}

// stopAfter is a context that ends once it has been asked so many times.
type stopAfter struct {
	context.Context
	looks int
}

func (c *stopAfter) Err() error {
	c.looks--
	if c.looks < 0 {
		return context.Canceled
	}
	return nil
}

func TestAStoppedOptimisationGivesItsBest(t *testing.T) {
	p := groundText(t, pigeons+"#maximize { 1 : crowded }.")
	yields := 0
	for model, err := range OptimalAnswerSets(&stopAfter{t.Context(), 200}, p) {
		yields++
		if !errors.Is(err, context.Canceled) || model == nil || model[1] {
			t.Errorf("got %v, %v", model, err)
		}
	}
	if yields != 1 {
		t.Errorf("%d yields", yields)
	}
}
