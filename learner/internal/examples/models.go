package examples

import (
	"context"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/solver"
)

// modelFinder finds answer sets of one instance, with a solver only if grounding leaves it open.
type modelFinder struct {
	instance *ground.Instance
	solver   *solver.Solver // its memory serves one instance after another
	loaded   bool
}

// solve fills in the answer sets of e.
func (f *modelFinder) solve(ctx context.Context, e *Example) error {
	e.Instance = f.instance
	assumed, possible, err := f.assumptions(e.statement)
	if err != nil || !possible || f.instance.Inconsistent() {
		return err
	}
	if f.instance.Decided() {
		e.Satisfiable = true
		return nil
	}
	if !f.loaded {
		if err := f.solver.Load(ctx, &f.instance.Program); err != nil {
			return err
		}
		f.loaded = true
	}
	for model, err := range f.solver.AnswerSets(ctx, assumed...) {
		if err != nil {
			return err
		}
		if e.Satisfiable {
			e.Other = model
			break
		}
		e.Satisfiable = true
		e.Model = model
		if !e.Ordered {
			break
		}
	}
	if e.Other != nil {
		e.Assumed, _ = f.solver.Consequences(assumed...)
		e.Hints = new(costmodel.Hints)
	}
	return nil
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
