package audit

import (
	"cmp"
	"context"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver"
)

// LevelCost is what an answer set costs on one level.
type LevelCost struct {
	Priority int
	Cost     int64
}

// Costs are those of one answer set, highest priority first. A level that is left out costs nothing.
type Costs []LevelCost

func costsOf(levels []ground.Level, model ground.Model) Costs {
	costs := make(Costs, len(levels))
	for i, level := range levels {
		costs[i] = LevelCost{level.Priority, level.Cost.Of(model)}
	}
	return costs
}

func (costs Costs) at(priority int) int64 {
	for _, c := range costs {
		if c.Priority == priority {
			return c.Cost
		}
	}
	return 0
}

// compare returns -1 if a is preferred to b, 1 if b is preferred to a, and 0 for a tie.
func compare(a, b Costs) int {
	for len(a) > 0 || len(b) > 0 {
		inA := len(b) == 0 || len(a) > 0 && a[0].Priority >= b[0].Priority
		inB := len(a) == 0 || len(b) > 0 && b[0].Priority >= a[0].Priority
		var aCost, bCost int64
		if inA {
			aCost = a[0].Cost
			a = a[1:]
		}
		if inB {
			bCost = b[0].Cost
			b = b[1:]
		}
		if aCost != bCost {
			return cmp.Compare(aCost, bCost)
		}
	}
	return 0
}

// Example is the answer sets of an example that has some. One that is built from
// Costs alone has no others.
type Example struct {
	Costs Costs // of one answer set

	open *openExample // nil if all cost the same
}

// openExample is an example whose answer sets may differ in cost.
type openExample struct {
	program *ground.Program
	assumed []ground.Lit
	known   []answerSet
	hints   []ground.Model // each may be the start of an answer set
}

type answerSet struct {
	model ground.Model
	costs Costs
}

// newExample returns an example of which the solver has found these answer sets, one or more.
func newExample(program *ground.Program, assumed []ground.Lit, models, hints []ground.Model) *Example {
	open := &openExample{program: program, assumed: assumed, hints: hints}
	for _, model := range models {
		open.known = append(open.known, answerSet{model, costsOf(program.Levels, model)})
	}
	e := &Example{Costs: open.known[0].costs}
	if slices.ContainsFunc(program.Levels, func(l ground.Level) bool { return len(l.Cost.Tuples) > 0 }) {
		e.open = open
	}
	return e
}

// answerSets returns those that were found before any ordering asked.
func (e *Example) answerSets() []answerSet {
	if e.open == nil {
		return []answerSet{{costs: e.Costs}}
	}
	return e.open.known
}

// Finder finds the answer sets of one example after another. The zero value is ready to use.
type Finder struct {
	solver solver.Solver
	loaded *ground.Program
}

// Solve returns the answer sets of a program in which the assumptions hold, or nil if there are none.
// The hints are models that may be among them. They can save time, and cannot change a verdict.
func (f *Finder) Solve(
	ctx context.Context, program *ground.Program, assumed []ground.Lit, hints []ground.Model,
) (*Example, error) {
	if program.Atoms == 0 && len(program.Rules) == 0 {
		return &Example{Costs: costsOf(program.Levels, nil)}, nil
	}
	if f.loaded != program {
		if err := f.solver.Load(ctx, program); err != nil {
			return nil, err
		}
		f.loaded = program
	}
	found, err := f.solver.Solve(ctx, assumed...)
	if !found {
		return nil, err
	}
	if f.solver.Forced() {
		return &Example{Costs: costsOf(program.Levels, f.solver.Model())}, nil
	}
	return newExample(program, assumed, []ground.Model{f.solver.Model()}, hints), nil
}
