package solver

import (
	"context"
	"encoding/binary"
	"fmt"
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

	// Neither the order of the levels nor their signs matter to a tie, so many
	// questions are the same one. They share their sums, and their budget.
	sums  map[string]*Objective // by their terms
	spent map[string]int64      // by the assumptions and equations of a question
}

// equation says that a sum has a value.
type equation struct {
	sum   *Objective
	value int64
	key   string
}

// keptSums limits the memory of sums that add no variable to the solver.
const keptSums = 200

// SetMeter is that of a Solver.
func (t *TieFinder) SetMeter(meter func(work int64) error) { t.solver.SetMeter(meter) }

// Find looks for an answer set of each side with the same costs on all levels,
// of which both must have equally many. The first side is the Low of the pair.
// It does no more for a question that has had the budget, in this call or an earlier one.
func (t *TieFinder) Find(ctx context.Context, budget int64, first, second Costed) (Pair, Outcome, error) {
	if err := t.load(ctx, first.Program, second.Program); err != nil {
		return Pair{}, Undecided, err
	}
	s := &t.solver
	offset := ground.Atom(atomsOf(first.Program))
	assumptions := s.appendLits(nil, slices.Concat(first.Assumed, shifted(second.Assumed, offset)))
	walk := tieWalk{finder: t, sides: [2]Costed{first, second}, assumptions: assumptions}
	var equations []equation
	keys := []string{fmt.Sprint(assumptions)}
	for level, costs := range first.Levels {
		costs = slices.Clone(costs)
		for _, cost := range second.Levels[level] {
			costs = append(costs, subtracted(cost, offset))
		}
		difference := s.NewObjective(costs...)
		if !difference.plainSum().divides(0) {
			return Pair{}, Unsatisfiable, nil
		}
		walk.differences = append(walk.differences, difference)
		if len(difference.plainSum().terms) > 0 {
			e := t.zeroOf(difference)
			equations = append(equations, e)
			keys = append(keys, e.key)
		}
	}
	slices.Sort(keys)
	key := fmt.Sprint(slices.Compact(keys))
	if t.spent[key] >= budget {
		return Pair{}, Undecided, nil
	}
	pair, outcome, err := t.search(ctx, budget, &walk, equations)
	if outcome == Undecided && err == nil {
		t.spent[key] = budget
	}
	return pair, outcome, err
}

// zeroOf states that a sum with some terms is zero, on the first sum that had those terms or their negations.
func (t *TieFinder) zeroOf(sum *Objective) equation {
	if sum.plainSum().terms[0].Lit.Negated() {
		sum = sum.Negated()
	}
	var terms []byte
	for _, term := range sum.plainSum().terms {
		terms = binary.AppendUvarint(terms, uint64(term.Lit))
		terms = binary.AppendVarint(terms, term.Weight)
	}
	known := t.sums[string(terms)]
	if known == nil {
		known = sum
		t.sums[string(terms)] = sum
	}
	value := known.plainSum().constant - sum.plainSum().constant
	return equation{sum: known, value: value, key: fmt.Sprintf("%x=%d", terms, value)}
}

// search walks for a while, and then asks the solver outright.
func (t *TieFinder) search(
	ctx context.Context, budget int64, walk *tieWalk, equations []equation,
) (Pair, Outcome, error) {
	pair, found, err := walk.run(ctx, min(budget/4, longestWalk))
	if err != nil {
		return Pair{}, Undecided, err
	}
	if found {
		return pair, Satisfiable, nil
	}
	assumptions := walk.assumptions
	for _, e := range equations {
		if !e.sum.ladderedSum().divides(e.value) {
			return Pair{}, Unsatisfiable, nil
		}
		assumptions = append(assumptions, e.sum.atMost(e.value), e.sum.Negated().atMost(-e.value))
	}
	outcome, err := t.solver.engine.Solve(ctx, assumptions, budget, func() { pair = t.readPair() })
	return pair, outcome, err
}

// longestWalk is a fraction of a second. A tie that takes longer to meet is rare, or absent.
const longestWalk = 200_000_000

// readPair splits the engine's assignment into a model of each program.
func (t *TieFinder) readPair() (pair Pair) {
	both := t.solver.readModel()
	offset := atomsOf(t.first)
	if t.first != nil {
		pair.Low = both[: offset+1 : offset+1]
	}
	if t.second != nil {
		pair.High = append(ground.Model{false}, both[offset+1:]...)
	}
	return pair
}

// divides reports whether the common divisor of the weights divides what they must add
// for a value. If not, the sum never has that value, which a search would take very long to see.
func (sum *linearSum) divides(value int64) bool {
	var divisor int64
	for _, t := range sum.terms {
		divisor = integer.GCD(divisor, t.Weight)
	}
	return value == sum.constant || divisor != 0 && (value-sum.constant)%divisor == 0
}

func (t *TieFinder) load(ctx context.Context, first, second *ground.Program) error {
	if t.loaded && first == t.first && second == t.second && !t.solver.Cluttered() && len(t.sums) < keptSums {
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
	t.sums = map[string]*Objective{}
	t.spent = map[string]int64{}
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
