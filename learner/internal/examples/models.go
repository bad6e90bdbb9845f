package examples

import (
	"context"
	"errors"
	"iter"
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
	assumed, possible, err := f.assumptions(e.Statement)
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
	if !e.Ordered {
		e.Satisfiable, err = f.solver.Solve(ctx, assumed...)
		return err
	}
	models, several, err := FirstTwo(f.solver, f.solver.AnswerSets(ctx, assumed...))
	if len(models) == 0 || err != nil {
		return err
	}
	e.Satisfiable = true
	e.Model = models[0]
	if several {
		e.Samples = models
		e.Assumed, _ = f.solver.Consequences(assumed...)
		e.Hints = new(costmodel.Hints)
	}
	return nil
}

// secondModelWork is some tens of milliseconds.
const secondModelWork = 30_000_000

var errTooHard = errors.New("the search for a second answer set gave up")

// FirstTwo takes up to two models from an enumeration by s, and reports whether there
// may be several. A proof that there is no second can be far harder than any ordering,
// so it gives up on that after a while.
func FirstTwo(s *solver.Solver, all iter.Seq2[ground.Model, error]) (models []ground.Model, several bool, _ error) {
	allowed := int64(secondModelWork)
	s.SetMeter(func(work int64) error {
		if len(models) == 0 {
			allowed += work
			return nil
		}
		allowed -= work
		if allowed < 0 {
			return errTooHard
		}
		return nil
	})
	defer s.SetMeter(nil)
	for model, err := range all {
		if errors.Is(err, errTooHard) {
			return models, true, nil
		}
		if err != nil {
			return nil, false, err
		}
		models = append(models, model)
		if len(models) == 2 {
			break
		}
	}
	return models, len(models) == 2, nil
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
