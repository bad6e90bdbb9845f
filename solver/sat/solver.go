package sat

import (
	"context"

	"github.com/loas/loas/solver/internal/cdcl"
)

// Solver is a Formula that can be solved, extended and solved again. The same
// calls in the same order give the same answers. It is not safe for concurrent
// use.
type Solver struct {
	Formula

	// Meter, if set, is told of the work done, in rough nanoseconds. The calls
	// repeat exactly. It may block, and an error from it ends the query.
	Meter func(work int64) error

	// Sliced puts every query on an engine that calls Meter several times a
	// millisecond. Otherwise Solve uses gini, which only the context can interrupt,
	// and Meter hears of a query when it is over.
	Sliced bool

	gini    giniEngine
	metered meteredEngine
	model   []bool // by variable
	core    []Lit
}

// New returns a Solver with no clauses. It costs nothing until it first solves.
func New() *Solver { return &Solver{} }

// Solve reports whether the formula has a model in which all assumptions hold. Its only
// errors are those of ctx and Meter, after which the Solver can still be used.
func (s *Solver) Solve(ctx context.Context, assumptions ...Lit) (bool, error) {
	if s.Sliced {
		result, err := s.solveWithin(ctx, cdcl.Unlimited, assumptions)
		return result == satisfiable, err
	}
	work := int64(len(s.clauses)-s.gini.loaded) * workPerLoadedLiteral
	work += int64(s.Vars())*workPerQueryVariable + int64(s.Size())*workPerQueryLiteral
	if err := s.gini.load(ctx, &s.Formula); err != nil {
		return false, err
	}
	result := s.gini.solve(ctx, assumptions)
	if err := ctx.Err(); err != nil {
		return false, err
	}
	if result == satisfiable {
		s.readModel(s.gini.holds)
	} else {
		s.core = s.gini.core()
	}
	if s.Meter != nil {
		if err := s.Meter(work); err != nil {
			return false, err
		}
	}
	return result == satisfiable, nil
}

// solveWithin is Solve for a query that gives up after so much work.
func (s *Solver) solveWithin(ctx context.Context, budget int64, assumptions []Lit) (outcome, error) {
	if err := s.metered.load(ctx, &s.Formula); err != nil {
		return undecided, err
	}
	s.metered.search.Meter = s.Meter
	result, err := s.metered.solve(ctx, assumptions, budget, func() { s.readModel(s.metered.holds) })
	if result == unsatisfiable {
		s.core = s.metered.core()
	}
	return result, err
}

func (s *Solver) readModel(holds func(variable Lit) bool) {
	s.model = append(s.model[:0], false) // there is no variable 0
	for v := range Lit(s.Vars()) {
		s.model = append(s.model, holds(v+1))
	}
}

// Value returns the value of l in the last model found. Later clauses and
// failed queries leave that model alone; later variables are false in it.
func (s *Solver) Value(l Lit) bool {
	v := int(l.variable())
	holds := v < len(s.model) && s.model[v]
	return holds == (l > 0)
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
func (s *Solver) Core() []Lit { return s.core }
