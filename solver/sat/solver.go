package sat

import (
	"context"
	"errors"
)

// ErrOutOfWork ends a query when the Solver's Meter says so.
var ErrOutOfWork = errors.New("out of work")

// Solver is a Formula that can be solved, extended and solved again. The same
// calls in the same order give the same answers. It is not safe for concurrent
// use.
type Solver struct {
	Formula

	// Meter, if set, is told of the work done, in rough word operations, after each
	// query and about once a millisecond within one. The calls repeat exactly. It
	// may block, and returns false to give up.
	Meter func(work int64) bool

	engine   engine
	model    []bool // by variable
	spare    []bool
	looped   []*Copy // the copies whose completion has models that are not stable
	counters map[string]*totalizer
	differs  map[string]*difference
	metered  int64 // propagations
}

// New returns a Solver with no clauses. It costs nothing until it first solves.
func New() *Solver { return &Solver{} }

// Solve reports whether the formula has a model in which all assumptions hold
// and every program copy is an answer set. Its only errors are that of ctx and
// ErrOutOfWork, after which the Solver can still be used.
func (s *Solver) Solve(ctx context.Context, assumptions ...Lit) (bool, error) {
	result, err := s.query(ctx, toTheEnd, assumptions)
	return result == satisfiable, err
}

// effort says how long a query may search.
type effort bool

const (
	oneSlice effort = false
	toTheEnd effort = true
)

// Rough costs in word operations.
const (
	workPerPropagation = 100
	workPerLiteral     = 25
)

func (s *Solver) query(ctx context.Context, how effort, assumptions []Lit) (outcome, error) {
	for {
		result, err := s.search(ctx, how, assumptions)
		if err != nil {
			return undecided, err
		}
		if result != satisfiable {
			return result, nil
		}
		s.model, s.spare = s.engine.readModel(s.spare, s.Vars()), s.model
		stable, err := s.checkStability(ctx)
		if stable {
			return satisfiable, nil
		}
		if s.model, s.spare = s.spare, s.model; err != nil {
			return undecided, err
		}
	}
}

// search looks for a model of the clauses alone.
func (s *Solver) search(ctx context.Context, how effort, assumptions []Lit) (result outcome, err error) {
	loading := int64(len(s.clauses)) * workPerLiteral
	if err := s.engine.load(ctx, &s.Formula); err != nil {
		return undecided, err
	}
	// Most queries on a small formula end within a slice, which needs no goroutine.
	if how == oneSlice || s.Vars() < slice/10 {
		result = s.engine.searchSlice(assumptions)
	}
	if result == undecided && how == toTheEnd {
		result, err = s.engine.search(assumptions, func() error {
			s.metered += slice
			return s.spend(ctx, slice*workPerPropagation)
		})
	}
	unmetered := s.engine.propagations() - s.metered
	if s.metered += unmetered; err != nil {
		return undecided, err
	}
	return result, s.spend(ctx, loading+unmetered*workPerPropagation)
}

func (s *Solver) spend(ctx context.Context, work int64) error {
	if s.Meter != nil && ctx.Err() == nil && !s.Meter(work) && ctx.Err() == nil {
		return ErrOutOfWork
	}
	return ctx.Err()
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
