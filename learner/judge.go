package learner

import (
	"context"
	"errors"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver"
)

// judge settles orderings between examples with many answer sets, by asking a
// SAT solver. It keeps solvers between calls, but no verdicts.
type judge struct {
	problem *Problem
	solvers map[[2]*CostedProgram]*programSolver
}

// programSolver holds a copy of one program, or of each of two.
type programSolver struct {
	*solver.Solver
	copies [2]*solver.Copy
}

// solverSizeLimit is the count of literals past which a solver is made afresh.
// Each query leaves circuits behind, and they slow the later ones.
const solverSizeLimit = 200_000

var errNoAnswerSet = errors.New("an example in Problem.Many has no answer set")

func newJudge(p *Problem) *judge {
	return &judge{problem: p, solvers: map[[2]*CostedProgram]*programSolver{}}
}

func (j *judge) solverFor(programs [2]*CostedProgram) *programSolver {
	s := j.solvers[programs]
	if s == nil || s.Size() > solverSizeLimit+20*programSize(programs) {
		s = &programSolver{Solver: solver.New()}
		for i, program := range programs {
			if program != nil {
				s.copies[i] = s.AddProgram(program.Program, solver.True)
			}
		}
		j.solvers[programs] = s
	}
	return s
}

func programSize(programs [2]*CostedProgram) (rules int) {
	for _, program := range programs {
		if program != nil {
			rules += len(program.Program.Rules)
		}
	}
	return rules
}

// side is one example of an ordering, inside a solver.
type side struct {
	problem     *Problem
	example     int
	solver      *programSolver
	copy        *solver.Copy // nil for an example in the matrix
	assumptions []solver.Lit
	model       ground.Model
}

func (j *judge) programOf(example int) *CostedProgram {
	if sets := j.problem.AnswerSets(example); sets != nil {
		return sets.CostedProgram
	}
	return nil
}

func (j *judge) sideIn(s *programSolver, copyIndex, example int) *side {
	one := &side{problem: j.problem, example: example, solver: s, copy: s.copies[copyIndex]}
	if one.copy != nil {
		one.assumptions = one.copy.Lits(j.problem.Many[example].Assumed)
	}
	return one
}

// alone returns an example in a solver that holds only its own program.
func (j *judge) alone(example int) *side {
	return j.sideIn(j.solverFor([2]*CostedProgram{j.programOf(example)}), 0, example)
}

// total returns the cost of a level under h.
func (s *side) total(h Hypothesis, level int) solver.Sum {
	if s.copy == nil {
		return solver.Sum{Constant: Profile{problem: s.problem, example: s.example}.Total(h, level)}
	}
	sets := s.problem.Many[s.example]
	sum := s.copy.Sum(sets.Background[level])
	for _, r := range h {
		if r.Level == level {
			sum = sum.Plus(s.copy.Sum(sets.Candidates[r.Candidate]))
		}
	}
	return sum
}

// narrow keeps only the answer sets in which sum is least, and returns that value.
func (s *side) narrow(ctx context.Context, sum solver.Sum) (int64, error) {
	if s.copy == nil || len(sum.Terms) == 0 && s.model != nil {
		return sum.Constant, nil
	}
	assumptions, found, err := s.solver.Least(ctx, sum, s.assumptions...)
	if err == nil && !found {
		err = errNoAnswerSet
	}
	if err != nil {
		return 0, err
	}
	s.assumptions, s.model = assumptions, s.solver.Model(s.copy)
	return s.solver.Eval(sum), nil
}

func (s *side) profile() Profile {
	if s.copy == nil {
		return Profile{problem: s.problem, example: s.example}
	}
	return s.problem.newProfile(s.example, s.model)
}

func (j *judge) check(ctx context.Context, h Hypothesis, o Ordering) (Verdict, error) {
	sought := o.sought()
	if sought.Has(Less) {
		if low, high, found, err := j.findLess(ctx, h, o.First, o.Second, sought.Has(Equal)); found || err != nil {
			return o.settledBy(low, high), err
		}
	}
	if sought.Has(Greater) {
		if low, high, found, err := j.findLess(ctx, h, o.Second, o.First, sought.Has(Equal)); found || err != nil {
			return o.settledBy(high, low), err
		}
	}
	if sought == Equal {
		if first, second, found, err := j.findEqual(ctx, h, o.First, o.Second); found || err != nil {
			return o.settledBy(first, second), err
		}
	}
	return o.unsettled(), nil
}

// findLess looks for an answer set of one example that costs less than one of
// another. The two are independent, so there is such a pair exactly if the
// best of the first beats the worst of the second.
func (j *judge) findLess(ctx context.Context, h Hypothesis, first, second int, orEqual bool) (low, high Profile, found bool, err error) {
	a, b := j.alone(first), j.alone(second)
	relation := Equal
	for level := 0; relation == Equal && level <= len(j.problem.Levels); level++ {
		var lowSum, highSum solver.Sum // past the last level these only make sure of a model
		if level < len(j.problem.Levels) {
			lowSum, highSum = a.total(h, level), b.total(h, level)
		}
		least, err := a.narrow(ctx, lowSum)
		if err != nil {
			return low, high, false, err
		}
		negatedMost, err := b.narrow(ctx, highSum.Negated())
		if err != nil {
			return low, high, false, err
		}
		relation = Relate(least, -negatedMost)
	}
	if relation == Greater || relation == Equal && !orEqual {
		return low, high, false, nil
	}
	return a.profile(), b.profile(), true, nil
}

func (j *judge) findEqual(ctx context.Context, h Hypothesis, first, second int) (one, other Profile, found bool, err error) {
	s := j.solverFor([2]*CostedProgram{j.programOf(first), j.programOf(second)})
	a, b := j.sideIn(s, 0, first), j.sideIn(s, 1, second)
	assumptions := slices.Concat(a.assumptions, b.assumptions)
	for level := range j.problem.Levels {
		assumptions = append(assumptions, s.Equal(a.total(h, level), b.total(h, level)))
	}
	if found, err = s.Solve(ctx, assumptions...); !found {
		return one, other, false, err
	}
	for _, each := range []*side{a, b} {
		if each.copy != nil {
			each.model = s.Model(each.copy)
		}
	}
	return a.profile(), b.profile(), true, nil
}

// list returns an example's answer sets, told apart only by atoms that a cost
// can see, and whether there are at most limit of them.
func (j *judge) list(ctx context.Context, example, limit int) (profiles []Profile, few bool, err error) {
	s := j.alone(example)
	for model, err := range s.solver.Projections(ctx, s.copy, j.programOf(example).visibleAtoms(), s.assumptions...) {
		if err != nil || len(profiles) == limit {
			return nil, false, err
		}
		profiles = append(profiles, j.problem.newProfile(example, model))
	}
	return profiles, true, nil
}

// visibleAtoms returns the atoms that some cost depends on.
func (c *CostedProgram) visibleAtoms() []ground.Atom {
	seen := make([]bool, c.Program.Atoms+1)
	var atoms []ground.Atom
	for _, cost := range slices.Concat(c.Candidates, c.Background) {
		for _, tuple := range cost.Tuples {
			for _, body := range tuple.Bodies {
				for _, l := range body {
					if !seen[l.Atom()] {
						seen[l.Atom()], atoms = true, append(atoms, l.Atom())
					}
				}
			}
		}
	}
	return atoms
}
