// Package solver finds the answer sets of ground programs, by a conflict-driven
// search after Gebser, Kaufmann and Schaub (2012).
//
// A [Solver] holds one program and answers queries under assumptions. Sums
// propagate natively, and unfounded sets are found during propagation. A
// [Minimizer] closes in on the least value of an [Objective], and [FindCheaper]
// uses two of them to compare the answer sets of two programs. [AnswerSets] and
// [OptimalAnswerSets] serve the plain cases.
//
// Nothing here reads a clock, so the same calls give the same answers.
package solver

import (
	"context"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver/internal/cdcl"
)

// Outcome is the answer to a query with a budget.
type Outcome = cdcl.Outcome

// A query is Undecided if its budget ran out.
const (
	Undecided     = cdcl.Undecided
	Satisfiable   = cdcl.Satisfiable
	Unsatisfiable = cdcl.Unsatisfiable
)

// Unlimited is a budget that never runs out.
const Unlimited = cdcl.Unlimited

// Solver answers queries about one program, and keeps what it learns from each.
// The zero value needs a Load. It is not safe for concurrent use.
//
// The only errors of its queries are those of the context and of the meter, and
// it can be used again after either.
type Solver struct {
	engine cdcl.Solver
	gates  gates
	atoms  []cdcl.Lit // by atom; equivalent atoms share a variable

	translation translation
	loops       unfoundedCheck
	loaded      int // the number of variables that the program took

	model   ground.Model
	forced  bool
	assumed []cdcl.Lit
}

// New returns a Solver for p, which must not change afterwards.
func New(ctx context.Context, p *ground.Program) (*Solver, error) {
	s := new(Solver)
	return s, s.Load(ctx, p)
}

// Load makes s a Solver for p, in the memory that it has. After an error, it needs another Load.
//
// It keeps only the answer sets in which the fixed literals hold. Unlike
// assumptions, those cost later queries nothing: see WorthFixing.
func (s *Solver) Load(ctx context.Context, p *ground.Program, fixed ...ground.Lit) error {
	s.engine.Reset()
	s.gates.reset(&s.engine)
	s.atoms = append(s.atoms[:0], cdcl.False) // there is no atom 0
	s.translation.bodies = s.translation.bodies[:0]
	s.loaded = 0
	return s.add(ctx, p, fixed)
}

// Extend makes s a Solver for p, and keeps what it has learned. The program is the
// loaded one with atoms and rules appended, and the new rules have only new atoms
// in their heads. A Minimizer needs Restart afterwards. After an error, s needs a Load.
func (s *Solver) Extend(ctx context.Context, p *ground.Program) error { return s.add(ctx, p, nil) }

func (s *Solver) add(ctx context.Context, p *ground.Program, fixed []ground.Lit) error {
	variables := s.engine.Vars()
	firstRule := len(s.translation.bodies)
	s.model = nil
	if err := s.translate(ctx, p, fixed); err != nil {
		return err
	}
	s.loops.attach(s, p, firstRule)
	s.loaded += s.engine.Vars() - variables
	return s.engine.Report(ctx)
}

// WorthFixing reports whether literals on distinct atoms leave so little of p open
// that a Load with them fixed is quicker than a few queries that assume them.
func WorthFixing(p *ground.Program, lits []ground.Lit) bool { return 4*len(lits) >= 3*p.Atoms }

// SetMeter has meter told of the work done, in rough word operations, after each
// query and often within one. The calls repeat exactly. It may block, and its
// error ends the query.
func (s *Solver) SetMeter(meter func(work int64) error) { s.engine.Meter = meter }

// Cluttered reports whether past objectives have left so much behind that
// queries would be faster after a new Load.
func (s *Solver) Cluttered() bool {
	const allowance = 500
	return s.engine.Vars() > 3*s.loaded+allowance
}

// Solve reports whether some answer set satisfies the assumptions.
func (s *Solver) Solve(ctx context.Context, assumptions ...ground.Lit) (bool, error) {
	outcome, err := s.SolveWithin(ctx, cdcl.Unlimited, assumptions...)
	return outcome == Satisfiable, err
}

// SolveWithin is Solve with a budget of work, in the units of SetMeter.
func (s *Solver) SolveWithin(ctx context.Context, budget int64, assumptions ...ground.Lit) (Outcome, error) {
	s.assumed = s.appendLits(s.assumed[:0], assumptions)
	return s.engine.Solve(ctx, s.assumed, budget, func() {
		s.model = s.readModel()
		s.forced = s.engine.Decisions() <= len(s.assumed)
	})
}

// Model returns the answer set that Solve last found. The caller may keep it.
func (s *Solver) Model() ground.Model { return s.model }

// Forced reports whether Solve reached its Model with no choice left to make. That
// is then the only answer set under the assumptions.
func (s *Solver) Forced() bool { return s.forced }

// Core returns, right after Solve found no answer set under the assumptions,
// some of them that cannot hold together. It need not be minimal, and is empty
// only if the program has no answer set at all.
func (s *Solver) Core(assumptions []ground.Lit) []ground.Lit {
	failed := slices.Sorted(slices.Values(s.engine.Core()))
	var core []ground.Lit
	for _, l := range assumptions {
		if at, found := slices.BinarySearch(failed, s.lit(l)); found {
			core = append(core, l)
			failed = slices.Delete(failed, at, at+1)
		}
	}
	return core
}

// Consequences returns literals that hold in every answer set that satisfies the
// assumptions, as far as it can tell with no search: at most one for each atom,
// in the atoms' order. If it reports false, there is no such answer set.
func (s *Solver) Consequences(assumptions ...ground.Lit) (lits []ground.Lit, consistent bool) {
	s.assumed = s.appendLits(s.assumed[:0], assumptions)
	consistent = s.engine.Probe(s.assumed, func([]cdcl.Lit) {
		lits = make([]ground.Lit, 0, len(s.atoms)-1)
		for a := 1; a < len(s.atoms); a++ {
			switch s.engine.Value(s.atoms[a]) {
			case cdcl.IsTrue:
				lits = append(lits, ground.Atom(a).Pos())
			case cdcl.IsFalse:
				lits = append(lits, ground.Atom(a).Neg())
			}
		}
	})
	return lits, consistent
}

func (s *Solver) lit(l ground.Lit) cdcl.Lit {
	if l < 0 {
		return s.atoms[-l].Not()
	}
	return s.atoms[l]
}

func (s *Solver) appendLits(lits []cdcl.Lit, more []ground.Lit) []cdcl.Lit {
	for _, l := range more {
		lits = append(lits, s.lit(l))
	}
	return lits
}

// readModel returns the atoms that are true in the engine's assignment.
func (s *Solver) readModel() ground.Model {
	model := make(ground.Model, len(s.atoms))
	for a, l := range s.atoms {
		model[a] = s.engine.Value(l) == cdcl.IsTrue
	}
	s.engine.Charge(len(model))
	return model
}
