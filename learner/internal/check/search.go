package check

import (
	"context"
	"errors"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/solver/sat"
)

// Solvers keeps a solver for each program between queries, but no verdicts.
type Solvers struct {
	byPrograms map[programPair]*programSolver
}

// programPair is one program and nil, or two programs.
type programPair [2]*costmodel.CostedProgram

// programSolver holds a copy of each program of a pair.
type programSolver struct {
	*sat.Solver
	copies [2]*sat.Copy
}

// solverSizeLimit is the count of literals past which a solver is made afresh.
// Each query leaves circuits behind, and they slow the later ones.
const solverSizeLimit = 200_000

var errNoAnswerSet = errors.New("an example in Problem.Many has no answer set")

// NewSolvers returns an empty set of solvers, for one goroutine.
func NewSolvers() *Solvers { return &Solvers{map[programPair]*programSolver{}} }

func (c *Solvers) solverFor(programs programPair) *programSolver {
	s := c.byPrograms[programs]
	if s == nil || s.Size() > solverSizeLimit+20*programs.rules() {
		s = &programSolver{Solver: sat.New()}
		for i, program := range programs {
			if program != nil {
				s.copies[i] = s.AddProgram(program.Program, sat.True)
			}
		}
		c.byPrograms[programs] = s
	}
	return s
}

func (programs programPair) rules() (count int) {
	for _, program := range programs {
		if program != nil {
			count += len(program.Program.Rules)
		}
	}
	return count
}

// encodedSide is one side of a query, inside a solver.
type encodedSide struct {
	Side
	solver      *programSolver
	copy        *sat.Copy // nil for an example in the matrix
	assumptions []sat.Lit
	model       ground.Model
}

func (s Side) program() *costmodel.CostedProgram {
	if s.Example == nil {
		return nil
	}
	return s.Example.sets.CostedProgram
}

func (s *programSolver) encode(side Side, copyIndex int) *encodedSide {
	encoded := &encodedSide{Side: side, solver: s, copy: s.copies[copyIndex]}
	if encoded.copy != nil {
		encoded.assumptions = encoded.copy.Lits(side.Example.sets.Assumed)
	}
	return encoded
}

// alone returns a side in a solver that holds only its own program.
func (c *Solvers) alone(side Side) *encodedSide {
	return c.solverFor(programPair{side.program()}).encode(side, 0)
}

// total returns the cost of a level under the rules.
func (s *encodedSide) total(rules []Rule, level int) sat.Sum {
	if s.copy == nil {
		return sat.Sum{Constant: s.Totals[level]}
	}
	sum := s.copy.Sum(s.program().Background[level])
	for _, r := range rules {
		if r.Level == level {
			sum = sum.Plus(s.copy.Sum(s.program().Candidates[r.Candidate]))
		}
	}
	return sum
}

// minimize keeps only the answer sets in which sum is least, and returns that value.
func (s *encodedSide) minimize(ctx context.Context, sum sat.Sum) (int64, error) {
	if s.copy == nil || len(sum.Terms) == 0 && s.model != nil {
		return sum.Constant, nil
	}
	assumptions, found, err := s.solver.Least(ctx, sum, s.assumptions...)
	if err != nil {
		return 0, err
	}
	if !found {
		return 0, errNoAnswerSet
	}
	s.assumptions = assumptions
	s.model = s.solver.Model(s.copy)
	return s.solver.Eval(sum), nil
}

func (s *encodedSide) witness() *Witness {
	if s.copy == nil {
		return nil
	}
	return newWitness(s.program(), s.model)
}

func (c *Solvers) findPair(ctx context.Context, q *Query) (Answer, error) {
	if q.Sought.Has(costmodel.Less) {
		answer, err := c.findLess(ctx, q, q.First, q.Second)
		if answer.Found || err != nil {
			return answer, err
		}
	}
	if q.Sought.Has(costmodel.Greater) {
		answer, err := c.findLess(ctx, q, q.Second, q.First)
		return Answer{answer.Found, answer.Second, answer.First}, err
	}
	if q.Sought == costmodel.Equal {
		return c.findEqual(ctx, q)
	}
	return Answer{}, nil
}

// findLess looks for an answer set of one example that costs less than one of
// another, or as much if q seeks that too. The two are independent, so there is
// such a pair exactly if the best of the first beats the worst of the second.
func (c *Solvers) findLess(ctx context.Context, q *Query, low, high Side) (Answer, error) {
	a, b := c.alone(low), c.alone(high)
	relation := costmodel.Equal
	for level := 0; relation == costmodel.Equal && level <= q.Levels; level++ {
		var lowSum, highSum sat.Sum // past the last level these only make sure of a model
		if level < q.Levels {
			lowSum, highSum = a.total(q.Rules, level), b.total(q.Rules, level)
		}
		least, err := a.minimize(ctx, lowSum)
		if err != nil {
			return Answer{}, err
		}
		negatedMost, err := b.minimize(ctx, highSum.Negated())
		if err != nil {
			return Answer{}, err
		}
		relation = costmodel.Relate(least, -negatedMost)
	}
	if relation == costmodel.Greater || relation == costmodel.Equal && !q.Sought.Has(costmodel.Equal) {
		return Answer{}, nil
	}
	return Answer{true, a.witness(), b.witness()}, nil
}

func (c *Solvers) findEqual(ctx context.Context, q *Query) (Answer, error) {
	s := c.solverFor(programPair{q.First.program(), q.Second.program()})
	a, b := s.encode(q.First, 0), s.encode(q.Second, 1)
	assumptions := slices.Concat(a.assumptions, b.assumptions)
	for level := range q.Levels {
		assumptions = append(assumptions, s.Equal(a.total(q.Rules, level), b.total(q.Rules, level)))
	}
	found, err := s.Solve(ctx, assumptions...)
	if !found {
		return Answer{}, err
	}
	for _, side := range []*encodedSide{a, b} {
		if side.copy != nil {
			side.model = s.Model(side.copy)
		}
	}
	return Answer{true, a.witness(), b.witness()}, nil
}

// List returns some answer sets, told apart only by atoms that a cost can see,
// if there are at most limit of them.
func (c *Solvers) List(ctx context.Context, sets *costmodel.AnswerSets, limit int) (_ []*Witness, few bool, _ error) {
	s := c.solverFor(programPair{sets.CostedProgram})
	assumptions := s.copies[0].Lits(sets.Assumed)
	var all []*Witness
	for model, err := range s.Projections(ctx, s.copies[0], VisibleAtoms(sets.CostedProgram), assumptions...) {
		if err != nil || len(all) == limit {
			return nil, false, err
		}
		all = append(all, newWitness(sets.CostedProgram, model))
	}
	return all, true, nil
}
