package audit

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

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
	program     *ground.Program
	assumed     []ground.Lit
	best, worst extreme
}

// extreme is the costs of a best or a worst answer set, once they were needed.
type extreme struct {
	once  sync.Once
	costs Costs
	err   error
}

// Finder finds the answer sets of one example after another. The zero value is ready to use.
type Finder struct {
	solver solver.Solver
	loaded *ground.Program
}

// Solve returns the answer sets of a program in which the assumptions hold, or nil if there are none.
func (f *Finder) Solve(ctx context.Context, program *ground.Program, assumed []ground.Lit) (*Example, error) {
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
	e := &Example{Costs: costsOf(program.Levels, f.solver.Model())}
	varies := func(l ground.Level) bool { return len(l.Cost.Tuples) > 0 }
	if !f.solver.Forced() && slices.ContainsFunc(program.Levels, varies) {
		e.open = &openExample{program: program, assumed: assumed}
	}
	return e, nil
}

func first(models iter.Seq2[ground.Model, error]) (_ ground.Model, found bool, _ error) {
	for model, err := range models {
		return model, err == nil, err
	}
	return nil, false, nil
}

func (e *Example) best(ctx context.Context) (Costs, error) {
	if e.open == nil {
		return e.Costs, nil
	}
	return e.open.optimize(ctx, &e.open.best, 1)
}

func (e *Example) worst(ctx context.Context) (Costs, error) {
	if e.open == nil {
		return e.Costs, nil
	}
	return e.open.optimize(ctx, &e.open.worst, -1)
}

var errLostAnswerSet = errors.New("the solver found an answer set, but no optimal one")

// optimize returns the costs of the answer set that is best when all weights are multiplied by sign.
func (e *openExample) optimize(ctx context.Context, x *extreme, sign int64) (Costs, error) {
	x.once.Do(func() {
		var program ground.Program
		program.Levels = include(&program, e, sign)
		model, found, err := first(solver.OptimalAnswerSets(ctx, &program))
		if !found {
			x.err = cmp.Or(err, errLostAnswerSet)
			return
		}
		x.costs = costsOf(e.program.Levels, model)
	})
	return x.costs, x.err
}

// include adds to p a copy of the example, on new atoms and with its assumptions
// as constraints. It returns the costs of that copy, multiplied by sign.
func include(p *ground.Program, e *openExample, sign int64) []ground.Level {
	offset := ground.Atom(p.Atoms)
	p.Atoms += e.program.Atoms
	for _, rule := range e.program.Rules {
		rule.Body = shifted(rule.Body, offset)
		rule.Head = slices.Clone(rule.Head)
		for i := range rule.Head {
			rule.Head[i] += offset
		}
		p.Rules = append(p.Rules, rule)
	}
	for _, literal := range shifted(e.assumed, offset) {
		p.Rules = append(p.Rules, ground.Rule{Body: []ground.Lit{-literal}})
	}
	var levels []ground.Level
	for _, level := range e.program.Levels {
		cost := ground.Cost{Constant: sign * level.Cost.Constant}
		for _, tuple := range level.Cost.Tuples {
			copied := ground.Tuple{Weight: sign * tuple.Weight}
			for _, body := range tuple.Bodies {
				copied.Bodies = append(copied.Bodies, shifted(body, offset))
			}
			cost.Tuples = append(cost.Tuples, copied)
		}
		levels = append(levels, ground.Level{Priority: level.Priority, Cost: cost})
	}
	return levels
}

func shifted(literals []ground.Lit, offset ground.Atom) []ground.Lit {
	moved := make([]ground.Lit, len(literals))
	for i, literal := range literals {
		moved[i] = (literal.Atom() + offset).Pos()
		if literal < 0 {
			moved[i] = -moved[i]
		}
	}
	return moved
}
