package audit

import (
	"context"
	"maps"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver"
)

// canTie reports whether an answer set of a costs the same as one of b. It
// solves one program that holds both, and in which the difference of their
// costs is zero on every level.
func canTie(ctx context.Context, a, b *Example) (bool, error) {
	var both ground.Program
	differences := map[int]ground.Cost{}
	add := func(e *Example, sign int64) {
		for _, level := range include(&both, e.asProgram(), sign) {
			sum := differences[level.Priority]
			sum.Constant += level.Cost.Constant
			sum.Tuples = append(sum.Tuples, level.Cost.Tuples...)
			differences[level.Priority] = sum
		}
	}
	add(a, 1)
	add(b, -1)
	for _, priority := range slices.Sorted(maps.Keys(differences)) {
		requireZero(&both, differences[priority])
	}
	_, found, err := first(solver.AnswerSets(ctx, &both))
	return found, err
}

func (e *Example) asProgram() *openExample {
	if e.open != nil {
		return e.open
	}
	var program ground.Program
	for _, c := range e.Costs {
		program.Levels = append(program.Levels, ground.Level{Priority: c.Priority, Cost: ground.Cost{Constant: c.Cost}})
	}
	return &openExample{program: &program}
}

// requireZero adds rules that leave only the answer sets in which cost is zero.
func requireZero(p *ground.Program, cost ground.Cost) {
	// The cost is least plus the weights of the raising literals that hold,
	// and also most less the weights of the lowering ones that hold.
	var raising, lowering []ground.Lit
	var weights []int64
	least, most := cost.Constant, cost.Constant
	for _, tuple := range cost.Tuples {
		if tuple.Weight == 0 {
			continue
		}
		p.Atoms++
		atom := ground.Atom(p.Atoms)
		for _, body := range tuple.Bodies {
			p.Rules = append(p.Rules, ground.Rule{Head: []ground.Atom{atom}, Body: body})
		}
		raises := atom.Pos()
		if tuple.Weight < 0 {
			raises = atom.Neg()
		}
		raising = append(raising, raises)
		lowering = append(lowering, -raises)
		weights = append(weights, max(tuple.Weight, -tuple.Weight))
		least += min(tuple.Weight, 0)
		most += max(tuple.Weight, 0)
	}
	if least > 0 || most < 0 {
		p.Rules = append(p.Rules, ground.Rule{})
		return
	}
	if most > 0 {
		p.Rules = append(p.Rules, ground.Rule{Body: raising, Weights: weights, Bound: 1 - least})
	}
	if least < 0 {
		p.Rules = append(p.Rules, ground.Rule{Body: lowering, Weights: weights, Bound: 1 + most})
	}
}
