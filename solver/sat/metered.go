package sat

import (
	"context"

	"github.com/loas/loas/solver/internal/cdcl"
)

// meteredEngine puts a formula on the search of package cdcl. Unlike gini, that counts its work
// as it goes, so a query can have a budget and can pause for its meter.
type meteredEngine struct {
	search  *cdcl.Solver
	loaded  int // how much of Formula.clauses it has
	scratch []cdcl.Lit
}

// toCDCL relies on both sides making their variables in the same order, the constant first.
func toCDCL(l Lit) cdcl.Lit {
	positive := cdcl.Lit(2 * (l.variable() - 1))
	if l < 0 {
		return positive.Not()
	}
	return positive
}

func fromCDCL(l cdcl.Lit) Lit {
	variable := Lit(l.Var() + 1)
	if l.Negated() {
		return variable.Not()
	}
	return variable
}

// translate returns lits in a buffer that the next call reuses.
func (e *meteredEngine) translate(lits []Lit) []cdcl.Lit {
	e.scratch = e.scratch[:0]
	for _, l := range lits {
		e.scratch = append(e.scratch, toCDCL(l))
	}
	return e.scratch
}

// load gives the search the clauses of f that it lacks.
func (e *meteredEngine) load(ctx context.Context, f *Formula) error {
	if e.search == nil {
		e.search = cdcl.New()
	}
	e.search.Reserve(f.Vars() - e.search.Vars())
	for e.search.Vars() < f.Vars() {
		e.search.NewLit()
	}
	return f.replay(ctx, &e.loaded, func(clause ...Lit) { e.search.Add(e.translate(clause)...) })
}

// solve gives up after so much work. If it finds a model it calls found, in which holds reads it.
func (e *meteredEngine) solve(ctx context.Context, assumptions []Lit, budget int64, found func()) (outcome, error) {
	result, err := e.search.Solve(ctx, e.translate(assumptions), budget, found)
	switch result {
	case cdcl.Satisfiable:
		return satisfiable, err
	case cdcl.Unsatisfiable:
		return unsatisfiable, err
	}
	return undecided, err
}

func (e *meteredEngine) holds(variable Lit) bool {
	return e.search.Value(toCDCL(variable)) == cdcl.IsTrue
}

// core returns the assumptions that the last unsatisfiable answer rests on.
func (e *meteredEngine) core() []Lit {
	var core []Lit
	for _, l := range e.search.Core() {
		core = append(core, fromCDCL(l))
	}
	return core
}
