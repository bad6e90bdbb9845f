package compile

import (
	"context"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/solver/sat"
)

// modelFinder finds answer sets of one instance, with a search only if
// grounding and propagation leave it open.
type modelFinder struct {
	instance   *ground.Instance
	propagator *sat.Propagator
	solver     *sat.Solver
	copy       *sat.Copy
}

// solve fills in the answer sets of e.
func (f *modelFinder) solve(ctx context.Context, e *example) error {
	e.instance = f.instance
	assumed, possible, err := f.assumptions(e.statement)
	if err != nil || !possible || f.instance.Inconsistent() {
		return err
	}
	if f.instance.Decided() {
		e.satisfiable = true
		return nil
	}
	switch f.propagator.Propagate(&f.instance.Program, assumed...) {
	case sat.Conflict:
		return nil
	case sat.Unique:
		e.satisfiable = true
		e.model = f.propagator.Model()
		return nil
	}
	var open []ground.Atom
	for atom := ground.Atom(1); int(atom) <= f.instance.Program.Atoms; atom++ {
		switch f.propagator.Value(atom.Pos()) {
		case sat.IsTrue:
			e.assumed = append(e.assumed, atom.Pos())
		case sat.IsFalse:
			e.assumed = append(e.assumed, atom.Neg())
		default:
			open = append(open, atom)
		}
	}
	return f.search(ctx, e, open)
}

func (f *modelFinder) search(ctx context.Context, e *example, open []ground.Atom) error {
	if f.solver == nil {
		f.solver = sat.New()
		f.copy = f.solver.AddProgram(&f.instance.Program, sat.True)
	}
	assumed := f.copy.Lits(e.assumed)
	found, err := f.solver.Solve(ctx, assumed...)
	if !found {
		return err
	}
	e.satisfiable = true
	e.model = f.solver.Model(f.copy)
	if !e.ordered || len(open) == 0 {
		return nil
	}
	differs := make([]sat.Lit, len(open))
	for i, atom := range open {
		differs[i] = f.copy.Lit(atom.Pos())
		if e.model[atom] {
			differs[i] = differs[i].Not()
		}
	}
	// Flipping one atom usually gives a second answer set, and adds no clause.
	found, err = f.solver.Solve(ctx, append(assumed, differs[0])...)
	if !found && err == nil {
		found, err = f.solver.Solve(ctx, append(assumed, f.solver.Or(differs...))...)
	}
	if found {
		e.other = f.solver.Model(f.copy)
	}
	return err
}

// assumptions returns the inclusions and exclusions that grounding left open,
// and whether it allows the rest.
func (f *modelFinder) assumptions(e *syntax.Example) (assumed []ground.Lit, possible bool, err error) {
	possible = true
	for i, atom := range slices.Concat(e.Inclusions, e.Exclusions) {
		included := i < len(e.Inclusions)
		truth, literal, err := f.instance.Lookup(atom)
		switch {
		case err != nil:
			return nil, false, syntax.Errorf(e.Pos, "in %v: %v", atom, err)
		case truth != ground.Open:
			possible = possible && (truth == ground.True) == included
		case included:
			assumed = append(assumed, literal)
		default:
			assumed = append(assumed, -literal)
		}
	}
	return assumed, possible, nil
}
