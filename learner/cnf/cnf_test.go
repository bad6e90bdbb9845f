package cnf_test

import (
	"slices"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/cnf"
	"github.com/loas/loas/learner/internal/problemtest"
	"github.com/loas/loas/solver/sat"
)

// encoded is a small problem with its space in a solver.
type encoded struct {
	t       *testing.T
	problem *learner.Problem
	checker *learner.Checker
	solver  *sat.Solver
	space   *cnf.Space
}

func eachProblem(t *testing.T, test func(encoded)) {
	for seed := range uint64(120) {
		p := problemtest.Matrix(seed, seed%2 == 0)
		for i := range p.Orderings {
			p.Orderings[i].Penalty++ // a hard one would rule hypotheses out
		}
		s := sat.New()
		space, err := cnf.NewSpace(t.Context(), &s.Formula, p)
		if err != nil {
			t.Fatal(err)
		}
		test(encoded{t: t, problem: p, checker: p.NewChecker(), solver: s, space: space})
		if t.Failed() {
			t.Fatalf("that was seed %d", seed)
		}
	}
}

// admits reports whether the formula has a model with just the rules of h, and these claims.
func (e encoded) admits(h learner.Hypothesis, claims ...sat.Lit) bool {
	assumptions := slices.Clone(claims)
	for level, chosen := range e.space.Chosen {
		for c, lit := range chosen {
			if !slices.Contains(h, learner.Rule{Candidate: c, Level: level}) {
				lit = lit.Not()
			}
			assumptions = append(assumptions, lit)
		}
	}
	found, err := e.solver.Solve(e.t.Context(), assumptions...)
	if err != nil {
		e.t.Fatal(err)
	}
	return found
}

// hypotheses returns those that the space keeps.
func (e encoded) hypotheses() []learner.Hypothesis {
	return slices.DeleteFunc(problemtest.Hypotheses(e.problem), func(h learner.Hypothesis) bool { return !e.admits(h) })
}

func (e encoded) check(h learner.Hypothesis, ordering int) learner.Verdict {
	verdict, err := e.checker.Check(e.t.Context(), h, ordering)
	if err != nil {
		e.t.Fatal(err)
	}
	return verdict
}

// checkClaims fails unless every covered ordering can be claimed and, if exact, no other.
func (e encoded) checkClaims(exact bool) {
	for _, h := range e.hypotheses() {
		for i, claim := range e.space.Covered {
			covered := e.check(h, i).Covered
			if admitted := e.admits(h, claim); admitted != covered && (covered || exact) {
				e.t.Errorf("under %v, ordering %d is covered: %t, but can be claimed: %t", h, i, covered, admitted)
			}
		}
	}
}

func (e encoded) leastScore(hypotheses []learner.Hypothesis) int64 {
	least := learner.Infinite
	for _, h := range hypotheses {
		score, err := e.checker.Score(e.t.Context(), h)
		if err != nil {
			e.t.Fatal(err)
		}
		least = min(least, score)
	}
	return least
}

func TestSpaceKeepsAnOptimumAndCountsLengths(t *testing.T) {
	eachProblem(t, func(e encoded) {
		kept := e.hypotheses()
		if got, want := e.leastScore(kept), e.leastScore(problemtest.Hypotheses(e.problem)); got != want {
			t.Errorf("the best that it keeps scores %d, want %d", got, want)
		}
		for _, h := range kept {
			e.admits(h, e.space.Covered...)
			length := e.solver.Eval(e.space.Score)
			for _, count := range e.space.Counts {
				for _, lit := range count.Lits {
					if e.solver.Value(lit) {
						length += count.Weight
					}
				}
			}
			if read := e.space.Hypothesis(e.solver.Value); !slices.Equal(read, h) || length != e.problem.Length(h) {
				t.Errorf("%v is read as %v, of length %d", h, read, length)
			}
		}
	})
}

func TestSignsAreNecessaryAndExactForOneRulePerLevel(t *testing.T) {
	eachProblem(t, func(e encoded) {
		for i, o := range e.problem.Orderings {
			e.space.RequireSigns(e.space.Covered[i], o.Accept, cnf.RangeGaps(e.problem, e.checker, o))
		}
		e.checkClaims(!e.problem.MultiWC)
	})
}

func TestPairsAreExact(t *testing.T) {
	eachProblem(t, func(e encoded) {
		for i, o := range e.problem.Orderings {
			e.space.RequirePair(e.space.Covered[i], o.Accept, cnf.RangeGaps(e.problem, e.checker, o))
		}
		e.checkClaims(true)
	})
}

func TestBraveOrderingsAreExact(t *testing.T) {
	eachProblem(t, func(e encoded) {
		for i, o := range e.problem.Orderings {
			if err := e.space.RequireBrave(t.Context(), e.space.Covered[i], o); err != nil {
				t.Fatal(err)
			}
		}
		e.checkClaims(true)
	})
}

// Excluding every failure must leave just the hypotheses that cover.
func TestConflictClausesExcludeFailuresAndNothingElse(t *testing.T) {
	for _, byPair := range []bool{true, false} {
		eachProblem(t, func(e encoded) {
			refuter := e.space.NewRefuter()
			for _, h := range e.hypotheses() {
				for i := range e.problem.Orderings {
					switch verdict := e.check(h, i); {
					case verdict.Covered:
					case byPair:
						e.space.ExcludePair(h, i, verdict.First, verdict.Second)
					default:
						if err := refuter.Exclude(t.Context(), h, i); err != nil {
							t.Fatal(err)
						}
					}
				}
			}
			e.checkClaims(true)
		})
	}
}
