package solver

import "context"

// Solver is a Formula that can be solved, extended and solved again. The same
// calls in the same order give the same answers. It is not safe for concurrent
// use.
type Solver struct {
	Formula
	engine   engine
	model    []bool // by variable
	spare    []bool
	looped   []*Copy // the copies whose completion has models that are not stable
	counters map[string]*totalizer
	differs  map[string]*difference
	work     int64
}

// New returns a Solver with no clauses. It costs nothing until it first solves.
func New() *Solver { return &Solver{} }

// Solve reports whether the formula has a model in which all assumptions hold
// and every program copy is an answer set. Its only error is that of ctx, after
// which the Solver can still be used.
func (s *Solver) Solve(ctx context.Context, assumptions ...Lit) (bool, error) {
	result, err := s.solveWithin(ctx, unlimited, assumptions)
	return result == satisfiable, err
}

// effort bounds a search, in slices.
type effort int

const (
	unlimited effort = -1

	slice              = 20_000 // propagations
	workPerPropagation = 100    // operations on a word, roughly
)

func (s *Solver) solveWithin(ctx context.Context, budget effort, assumptions []Lit) (outcome, error) {
	deadline := oneSlice
	// Most queries on a small formula end within a slice, which needs no
	// arrangement for being interrupted.
	if budget == unlimited && s.Vars() > slice/10 {
		deadline = noDeadline
	}
	for budget != 0 {
		if err := ctx.Err(); err != nil {
			return undecided, err
		}
		s.work += int64(len(s.clauses)) * workPerPropagation / 4
		if err := s.engine.load(ctx, &s.Formula); err != nil {
			return undecided, err
		}
		result := s.engine.search(ctx, assumptions, deadline)
		if err := ctx.Err(); err != nil {
			return undecided, err
		}
		s.work += int64(s.Vars()) * workPerPropagation
		switch result {
		case unsatisfiable:
			return unsatisfiable, nil
		case undecided:
			if budget == unlimited {
				deadline = noDeadline
			} else {
				budget--
			}
			s.work += slice * workPerPropagation
		case satisfiable:
			s.model, s.spare = s.engine.readModel(s.spare, s.Vars()), s.model
			stable, err := s.checkStability(ctx)
			if stable {
				return satisfiable, nil
			}
			s.model, s.spare = s.spare, s.model
			if err != nil {
				return undecided, err
			}
		}
	}
	return undecided, nil
}

// Value returns the value of l in the last model found. Later clauses and
// failed queries leave that model alone; later variables are false in it.
func (s *Solver) Value(l Lit) bool {
	v := int(l.variable())
	return (v < len(s.model) && s.model[v]) == (l > 0)
}

// Eval returns the value of sum in the last model found.
func (s *Solver) Eval(sum Sum) int64 {
	total := sum.Constant
	for _, t := range sum.Terms {
		if s.Value(t.Lit) {
			total += t.Weight
		}
	}
	return total
}

// Core returns, after Solve found no model, some of its assumptions that cannot
// hold together. It need not be minimal, and is empty only if the formula has no
// model at all.
func (s *Solver) Core() []Lit { return s.engine.core() }
