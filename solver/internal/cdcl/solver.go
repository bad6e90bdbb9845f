// Package cdcl is a conflict-driven search over clauses and weighted sums, with
// a hook for one further propagator. It knows nothing of logic programs.
//
// Variables, clauses and sums are added at the root, that is, between searches.
// Nothing here reads a clock: the same calls give the same answers.
package cdcl

import (
	"context"
	"slices"
)

// Lit is a variable or its negation: twice the variable, plus one if negated.
type Lit uint32

// True and False are the constants of every Solver.
const (
	True  Lit = 0
	False Lit = 1
)

// Not returns the negation of l.
func (l Lit) Not() Lit { return l ^ 1 }

// Var returns the number of the variable under l.
func (l Lit) Var() int32 { return int32(l >> 1) }

// Negated reports whether l is the negation of its variable.
func (l Lit) Negated() bool { return l&1 == 1 }

func positive(variable int32) Lit { return Lit(variable) << 1 }

// Truth is the value of a literal in a partial assignment.
type Truth int8

// The negation of a Truth is its arithmetic negation.
const (
	IsFalse Truth = -1
	Unknown Truth = 0
	IsTrue  Truth = 1
)

// Propagator is a constraint that is not written out as clauses or sums.
type Propagator interface {
	// Propagate is called when clauses and sums imply nothing more, with the
	// literals assigned since the last call. It draws its consequences with
	// Solver.Imply, and returns false as soon as that does.
	Propagate(assigned []Lit) bool
}

// Solver holds the constraints, and what has been learned from them. The zero
// value needs a Reset. It is not safe for concurrent use.
type Solver struct {
	propagator Propagator // may be nil

	// Verify, if set, is asked about each total assignment. To reject one, it
	// returns a valid clause that the assignment falsifies.
	Verify func(context.Context) (violated []Lit, err error)

	// Meter, if set, is told of the work done, in rough word operations, after
	// each search and often within one. An error from it ends the search.
	Meter func(work int64) error

	assignment
	clauses  clauseStore
	watches  [][]watch // by literal: what to visit when it becomes false
	spare    []watch   // the first room of each new watch list is cut from this
	sums     sumStore
	order    order
	analysis analysis
	schedule schedule

	auxiliary []bool // by variable

	refuted  bool  // the constraints have no model, whatever is assumed
	conflict []Lit // the false clause that ended the last propagation
	core     []Lit
	scratch  []Lit

	work    int64
	metered int64 // the part of work that Meter knows of
}

// New returns a Solver with no constraints.
func New() *Solver {
	s := new(Solver)
	s.Reset()
	return s
}

// Reset removes all variables and constraints, and keeps their memory.
func (s *Solver) Reset() {
	s.propagator = nil
	s.Verify = nil
	s.assignment.reset()
	s.clauses.reset()
	s.watches = s.watches[:0]
	s.sums.reset()
	s.order.reset()
	s.analysis.reset()
	s.schedule = newSchedule()
	s.auxiliary = s.auxiliary[:0]
	s.refuted = false
	s.assign(s.newVariable(), noReason)
}

// Attach sets the one Propagator. Its first call is at the root, with all that is assigned there.
func (s *Solver) Attach(p Propagator) {
	s.propagator = p
	s.reported = 0
}

// Reserve makes room for so many more variables.
func (s *Solver) Reserve(variables int) {
	s.values = slices.Grow(s.values, 2*variables)
	s.variables = slices.Grow(s.variables, variables)
	s.trail = slices.Grow(s.trail, variables)
	s.watches = slices.Grow(s.watches, 2*variables)
	s.analysis.marks = slices.Grow(s.analysis.marks, variables)
	s.auxiliary = slices.Grow(s.auxiliary, variables)
	s.order.reserve(variables)
}

// NewLit returns a fresh variable, which the search first tries to make false.
func (s *Solver) NewLit() Lit {
	l := s.newVariable()
	s.order.enlist(l.Var())
	return l
}

// newAuxiliary returns a variable that tells no two models apart, since it may hold when it need not.
func (s *Solver) newAuxiliary() Lit {
	l := s.newVariable()
	s.auxiliary[l.Var()] = true
	return l
}

// newVariable returns a variable that the search never branches on.
func (s *Solver) newVariable() Lit {
	if len(s.variables) == cap(s.variables) {
		s.Reserve(len(s.variables))
	}
	l := positive(int32(len(s.variables)))
	s.values = append(s.values, Unknown, Unknown)
	s.variables = append(s.variables, variable{})
	s.analysis.marks = append(s.analysis.marks, unmarked)
	s.auxiliary = append(s.auxiliary, false)
	s.order.addVariable()
	s.addWatchList()
	s.addWatchList()
	return l
}

// Vars returns the number of variables, the constant included.
func (s *Solver) Vars() int { return len(s.variables) }

// Conflicts returns how many conflicts all searches have met.
func (s *Solver) Conflicts() int64 { return s.schedule.conflicts }

// Work returns the work done so far, in the units of Meter.
func (s *Solver) Work() int64 { return s.work }

// Charge counts work that was done on the Solver's behalf.
func (s *Solver) Charge(work int) { s.work += int64(work) }

// Refuted reports whether the constraints are known to have no model at all.
func (s *Solver) Refuted() bool { return s.refuted }
