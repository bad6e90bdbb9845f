package solver

import (
	"context"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/integer"
)

// Costed is the answer sets of a program in which some assumptions hold, with their costs.
type Costed struct {
	Program *ground.Program // nil if the costs are constants
	Assumed []ground.Lit
	Levels  [][]ground.Cost // what adds up on each level
}

// TieFinder looks for answer sets of two programs that cost the same. Unlike
// "cheaper", that is no question about each program alone, so it holds both in one
// Solver, which it keeps while the programs stay the same. The zero value is ready to use.
type TieFinder struct {
	solver        Solver
	loaded        bool
	first, second *ground.Program
}

// SetMeter is that of a Solver.
func (t *TieFinder) SetMeter(meter func(work int64) error) { t.solver.SetMeter(meter) }

// Find looks for an answer set of each side with the same costs on all levels,
// of which both must have equally many. The first side is the Low of the pair.
func (t *TieFinder) Find(ctx context.Context, budget int64, first, second Costed) (Pair, Outcome, error) {
	if err := t.load(ctx, first.Program, second.Program); err != nil {
		return Pair{}, Undecided, err
	}
	s := &t.solver
	offset := ground.Atom(atomsOf(first.Program))
	assumptions := s.appendLits(nil, slices.Concat(first.Assumed, shifted(second.Assumed, offset)))
	for level, costs := range first.Levels {
		difference := slices.Clone(costs)
		for _, cost := range second.Levels[level] {
			difference = append(difference, subtracted(cost, offset))
		}
		objective := s.NewObjective(difference...)
		if !objective.ladderedSum().dividesConstant() {
			return Pair{}, Unsatisfiable, nil
		}
		assumptions = append(assumptions, objective.atMost(0), objective.Negated().atMost(0))
	}
	var pair Pair
	outcome, err := s.engine.Solve(ctx, assumptions, budget, func() {
		both := s.readModel()
		if first.Program != nil {
			pair.Low = slices.Clone(both[:offset+1])
		}
		if second.Program != nil {
			pair.High = append(ground.Model{false}, both[offset+1:]...)
		}
	})
	return pair, outcome, err
}

// dividesConstant reports whether the common divisor of the weights divides the
// constant. If not, the sum is never zero, which a search would take very long to see.
func (sum *linearSum) dividesConstant() bool {
	var divisor int64
	for _, t := range sum.terms {
		divisor = integer.GCD(divisor, t.Weight)
	}
	return divisor == 0 || sum.constant%divisor == 0
}

func (t *TieFinder) load(ctx context.Context, first, second *ground.Program) error {
	if t.loaded && first == t.first && second == t.second && !t.solver.Cluttered() {
		return nil
	}
	both := &ground.Program{Atoms: atomsOf(first) + atomsOf(second)}
	if first != nil {
		both.Rules = slices.Clip(first.Rules)
	}
	if second != nil {
		offset := ground.Atom(atomsOf(first))
		both.Rules = slices.Grow(both.Rules, len(second.Rules))
		for _, rule := range second.Rules {
			rule.Body = shifted(rule.Body, offset)
			rule.Head = slices.Clone(rule.Head)
			for i := range rule.Head {
				rule.Head[i] += offset
			}
			both.Rules = append(both.Rules, rule)
		}
	}
	err := t.solver.Load(ctx, both)
	t.loaded = err == nil
	t.first = first
	t.second = second
	return err
}

func atomsOf(p *ground.Program) int {
	if p == nil {
		return 0
	}
	return p.Atoms
}

// subtracted returns the negative of a cost, on atoms that are moved up by offset.
func subtracted(cost ground.Cost, offset ground.Atom) ground.Cost {
	negative := ground.Cost{Constant: -cost.Constant, Tuples: make([]ground.Tuple, len(cost.Tuples))}
	for i, tuple := range cost.Tuples {
		negative.Tuples[i].Weight = -tuple.Weight
		for _, body := range tuple.Bodies {
			negative.Tuples[i].Bodies = append(negative.Tuples[i].Bodies, shifted(body, offset))
		}
	}
	return negative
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
