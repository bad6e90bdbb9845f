package sat

import (
	"context"
	"slices"

	"github.com/loas/loas/solver/internal/cdcl"
)

// meteredEngine puts a formula on the search of package cdcl. Unlike gini, that counts its work
// as it goes, so a query can have a budget and can pause for its meter.
type meteredEngine struct {
	search  *cdcl.Solver
	loaded  int        // how much of Formula.clauses it has
	lits    []cdcl.Lit // by variable of the formula
	pending []limitedSum
	scratch []cdcl.Lit
}

func (e *meteredEngine) toCDCL(l Lit) cdcl.Lit {
	positive := e.lits[l.variable()]
	if l < 0 {
		return positive.Not()
	}
	return positive
}

func (e *meteredEngine) fromCDCL(l cdcl.Lit) Lit {
	// Both sides make their variables in the same order, but the search adds some of its own.
	at, _ := slices.BinarySearchFunc(e.lits[1:], l.Var(), func(l cdcl.Lit, v int32) int { return int(l.Var() - v) })
	if l.Negated() {
		return Lit(at + 1).Not()
	}
	return Lit(at + 1)
}

// translate returns lits in a buffer that the next call reuses.
func (e *meteredEngine) translate(lits []Lit) []cdcl.Lit {
	e.scratch = e.scratch[:0]
	for _, l := range lits {
		e.scratch = append(e.scratch, e.toCDCL(l))
	}
	return e.scratch
}

// load gives the search the variables, sums and clauses that it lacks.
func (e *meteredEngine) load(ctx context.Context, f *Formula) error {
	if e.search == nil {
		e.search = cdcl.New()
		e.lits = []cdcl.Lit{cdcl.True, cdcl.True} // there is no variable 0
	}
	e.search.Reserve(f.Vars() + 1 - len(e.lits))
	for len(e.lits) <= f.Vars() {
		e.lits = append(e.lits, e.search.NewLit())
	}
	e.loadSums()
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
	return e.search.Value(e.toCDCL(variable)) == cdcl.IsTrue
}

// core returns the assumptions that the last unsatisfiable answer rests on.
func (e *meteredEngine) core() []Lit {
	var core []Lit
	for _, l := range e.search.Core() {
		core = append(core, e.fromCDCL(l))
	}
	return core
}
