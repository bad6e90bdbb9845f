package rules

import (
	"context"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/solver"
)

// Witness returns a witness of a requirement under h, or nil if it has none: an
// answer set for each of its examples, over the atoms of the programs that Ground
// gives. The work is in the units of learner.Run.Spend.
func (p *Problem) Witness(ctx context.Context, h Hypothesis, r Requirement) (_ []ground.Model, work int64, _ error) {
	sides := make([]side, len(r.Examples))
	for i, example := range r.Examples {
		guarded, assumed, err := p.Ground(ctx, example)
		if err != nil {
			return nil, 0, err
		}
		sides[i] = side{under(h, guarded), assumed, guarded.Costs}
	}
	return new(finder).find(ctx, sides, r.Costs, h.Weaks)
}

// under returns a guarded program with the guards of h as facts, and without the rules of the others.
func under(h Hypothesis, guarded *ground.Guarded) *ground.Program {
	program := &ground.Program{Atoms: guarded.Program.Atoms, Levels: guarded.Program.Levels}
	off := make([]bool, program.Atoms+1)
	for _, guard := range guarded.Guards {
		off[guard.Atom] = !slices.ContainsFunc(h.Rules, func(r int) bool {
			_, found := slices.BinarySearch(guard.Rules, int32(r))
			return found
		})
		if !off[guard.Atom] {
			program.Rules = append(program.Rules, ground.Rule{Head: []ground.Atom{guard.Atom}})
		}
	}
	for _, r := range guarded.Program.Rules {
		if !slices.ContainsFunc(r.Body, func(l ground.Lit) bool { return off[l.Atom()] }) {
			program.Rules = append(program.Rules, r)
		}
	}
	return program
}

// side is an example of a requirement, under one hypothesis.
type side struct {
	program *ground.Program
	assumed []ground.Lit
	weaks   []ground.Cost // by candidate
}

// finder looks for witnesses. It keeps only memory, so that its answers and its
// work do not depend on what it was asked before.
type finder struct {
	solvers [2]solver.Solver
	work    int64
}

func (f *finder) count(work int64) error {
	f.work += work
	return nil
}

func (f *finder) find(
	ctx context.Context, sides []side, costs costmodel.Relation, weaks []Weak,
) (witness []ground.Model, work int64, err error) {
	f.work = 0
	witness, err = f.answerSets(ctx, sides)
	if witness != nil && len(sides) == 2 {
		witness, err = f.pair(ctx, sides, witness, costs, weaks)
	}
	return witness, f.work, err
}

// answerSets returns one of each side, or nil if a side has none.
func (f *finder) answerSets(ctx context.Context, sides []side) ([]ground.Model, error) {
	models := make([]ground.Model, len(sides))
	for i, s := range sides {
		f.solvers[i].SetMeter(f.count)
		if err := f.solvers[i].Load(ctx, s.program, s.assumed...); err != nil {
			return nil, err
		}
		if found, err := f.solvers[i].Solve(ctx); !found {
			return nil, err
		}
		models[i] = f.solvers[i].Model()
	}
	return models, nil
}

// pair goes on from one answer set of each side to two whose costs compare as asked.
func (f *finder) pair(
	ctx context.Context, sides []side, models []ground.Model, relation costmodel.Relation, weaks []Weak,
) ([]ground.Model, error) {
	priorities := prioritiesOf(sides, weaks)
	first := sides[0].costed(priorities, weaks)
	second := sides[1].costed(priorities, weaks)
	order := slices.Compare(costsIn(first, models[0]), costsIn(second, models[1]))
	if relation.Has(costmodel.Relate(int64(order), 0)) {
		return models, nil
	}
	if len(priorities) == 0 || f.solvers[0].Forced() && f.solvers[1].Forced() {
		return nil, nil
	}
	question := solver.Question{
		Levels:  len(priorities),
		First:   f.solvers[0].Operand(first),
		Second:  f.solvers[1].Operand(second),
		Less:    relation.Has(costmodel.Less),
		Equal:   relation.Has(costmodel.Equal),
		Greater: relation.Has(costmodel.Greater),
		Ties:    new(solver.TieFinder),
	}
	question.Ties.SetMeter(f.count)
	pair, found, err := question.Decide(ctx)
	if !found {
		return nil, err
	}
	return []ground.Model{pair.Low, pair.High}, nil
}

// prioritiesOf returns the levels that have costs, from the highest down.
func prioritiesOf(sides []side, weaks []Weak) []int {
	var priorities []int
	for _, w := range weaks {
		priorities = append(priorities, w.Level)
	}
	for _, s := range sides {
		for _, level := range s.program.Levels {
			priorities = append(priorities, level.Priority)
		}
	}
	slices.Sort(priorities)
	slices.Reverse(priorities)
	return slices.Compact(priorities)
}

func (s side) costed(priorities []int, weaks []Weak) solver.Costed {
	levels := make([][]ground.Cost, len(priorities))
	add := func(priority int, cost ground.Cost) {
		at := slices.Index(priorities, priority)
		levels[at] = append(levels[at], cost)
	}
	for _, level := range s.program.Levels {
		add(level.Priority, level.Cost)
	}
	for _, w := range weaks {
		add(w.Level, s.weaks[w.Candidate])
	}
	return solver.Costed{Program: s.program, Assumed: s.assumed, Levels: levels}
}

func costsIn(costed solver.Costed, model ground.Model) []int64 {
	totals := make([]int64, len(costed.Levels))
	for i, costs := range costed.Levels {
		for _, cost := range costs {
			totals[i] += cost.Of(model)
		}
	}
	return totals
}
