package audit

import (
	"context"
	"errors"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver"
)

// comparer looks for pairs of answer sets, for one goroutine. It holds the
// programs of the last ordering, with what it has found and proven about them.
type comparer struct {
	priorities []int // of all examples, falling; at least one
	loaded     [2]loadedProgram
	ties       solver.TieFinder
}

// source is what a solver holds: a program, perhaps with the assumptions of one example fixed.
type source struct {
	program *ground.Program
	fixed   *openExample
}

type loadedProgram struct {
	source
	solver     solver.Solver
	objectives []*solver.Objective // by index into priorities
	examples   map[*Example]*operand
}

// operand is what a comparer knows of an example.
type operand struct {
	*Example
	in         *loadedProgram // nil if all its answer sets cost the same
	assumed    []ground.Lit   // what is not fixed there
	known      []answerSet
	unverified []ground.Model
	minimizers map[extreme]*solver.Minimizer
}

type extreme struct {
	level    int
	greatest bool
}

var errFalseWitness = errors.New("the solver gave a pair of answer sets whose costs do not compare as asked")

// somePair reports whether o accepts some pair of answer sets.
func (c *comparer) somePair(ctx context.Context, o Ordering) (bool, error) {
	if o.acceptsSome(o.First.answerSets(), o.Second.answerSets()) {
		return true, nil
	}
	first, err := c.operand(ctx, o.First, nil)
	if err != nil {
		return false, err
	}
	second, err := c.operand(ctx, o.Second, first.in)
	if err != nil {
		return false, err
	}
	for !o.acceptsSome(first.known, second.known) {
		if len(first.unverified)+len(second.unverified) == 0 {
			return c.search(ctx, o, first, second)
		}
		if err := errors.Join(first.verifyHint(ctx), second.verifyHint(ctx)); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (c *comparer) search(ctx context.Context, o Ordering, first, second *operand) (bool, error) {
	question := solver.Question{
		Levels:  len(c.priorities),
		First:   c.forSolver(first),
		Second:  c.forSolver(second),
		Less:    o.Less,
		Equal:   o.Equal,
		Greater: o.Greater,
		Ties:    &c.ties,
	}
	pair, found, err := question.Decide(ctx)
	if !found || err != nil {
		return false, err
	}
	if !o.accepts(first.add(pair.Low), second.add(pair.High)) {
		return false, errFalseWitness
	}
	return true, nil
}

// operand loads the program of e if need be, but not in the place that is taken.
func (c *comparer) operand(ctx context.Context, e *Example, taken *loadedProgram) (*operand, error) {
	if e.open == nil {
		return &operand{Example: e, known: e.answerSets()}, nil
	}
	wanted := source{program: e.open.program}
	assumed := e.open.assumed
	if solver.WorthFixing(wanted.program, assumed) {
		wanted.fixed = e.open
		assumed = nil
	}
	in := &c.loaded[0]
	if in.source != wanted && (in == taken || c.loaded[1].source == wanted) {
		in = &c.loaded[1]
	}
	if in.source != wanted || in != taken && in.cluttered() {
		if err := in.load(ctx, wanted, c.priorities); err != nil {
			return nil, err
		}
	}
	if in.examples[e] == nil {
		in.examples[e] = &operand{
			Example:    e,
			in:         in,
			assumed:    assumed,
			known:      slices.Clip(e.open.known),
			unverified: e.open.hints,
			minimizers: map[extreme]*solver.Minimizer{},
		}
	}
	return in.examples[e], nil
}

// cluttered reports whether earlier orderings have left too much behind, in the solver or in memory.
func (in *loadedProgram) cluttered() bool {
	const atomsOfAllExamples = 1_000_000
	return in.solver.Cluttered() || len(in.examples)*in.program.Atoms > atomsOfAllExamples
}

func (in *loadedProgram) load(ctx context.Context, wanted source, priorities []int) error {
	var fixed []ground.Lit
	if wanted.fixed != nil {
		fixed = wanted.fixed.assumed
	}
	in.source = source{}
	if err := in.solver.Load(ctx, wanted.program, fixed...); err != nil {
		return err
	}
	in.source = wanted
	in.examples = map[*Example]*operand{}
	in.objectives = nil
	for _, priority := range priorities {
		in.objectives = append(in.objectives, in.solver.NewObjective(costAt(in.program, priority)))
	}
	return nil
}

func costAt(program *ground.Program, priority int) ground.Cost {
	for _, level := range program.Levels {
		if level.Priority == priority {
			return level.Cost
		}
	}
	return ground.Cost{}
}

// verifyHint takes the next hint, if there is one, and adds it if the solver finds it to be an answer set.
func (o *operand) verifyHint(ctx context.Context) error {
	if len(o.unverified) == 0 {
		return nil
	}
	hint := o.unverified[0]
	o.unverified = o.unverified[1:]
	assumed := slices.Clip(o.assumed)
	for atom := ground.Atom(1); int(atom) < min(len(hint), o.open.program.Atoms+1); atom++ {
		if hint[atom] {
			assumed = append(assumed, atom.Pos())
		} else {
			assumed = append(assumed, atom.Neg())
		}
	}
	found, err := o.in.solver.Solve(ctx, assumed...)
	if found {
		o.add(o.in.solver.Model())
	}
	return err
}

// add notes an answer set, and returns its costs.
func (o *operand) add(model ground.Model) Costs {
	if o.in == nil {
		return o.Costs
	}
	costs := costsOf(o.open.program.Levels, model)
	if !slices.ContainsFunc(o.known, func(a answerSet) bool { return compare(a.costs, costs) == 0 }) {
		o.known = append(o.known, answerSet{model, costs})
	}
	return costs
}

func (c *comparer) forSolver(o *operand) solver.Operand {
	return solver.Operand{
		Least:    c.side(o, false),
		Greatest: c.side(o, true),
		Costed:   func() solver.Costed { return c.costed(o) },
	}
}

func (c *comparer) side(o *operand, greatest bool) solver.Side {
	sign := 1
	if greatest {
		sign = -1
	}
	return func(level int, above *solver.Minimizer) *solver.Minimizer {
		if o.in == nil {
			return solver.Fixed(int64(sign)*o.Costs.at(c.priorities[level]), nil)
		}
		objective := o.in.objectives[level]
		if greatest {
			objective = objective.Negated()
		}
		m := o.minimizers[extreme{level, greatest}]
		switch {
		case m != nil:
		case above != nil:
			m = above.Then(objective)
		default:
			m = o.in.solver.NewMinimizer(objective, o.assumed...)
			best := slices.MinFunc(o.known, func(a, b answerSet) int { return sign * compare(a.costs, b.costs) })
			m.Offer(best.model)
		}
		o.minimizers[extreme{level, greatest}] = m
		return m
	}
}

func (c *comparer) costed(o *operand) solver.Costed {
	var costed solver.Costed
	for _, priority := range c.priorities {
		cost := ground.Cost{Constant: o.Costs.at(priority)}
		if o.open != nil {
			cost = costAt(o.open.program, priority)
		}
		costed.Levels = append(costed.Levels, []ground.Cost{cost})
	}
	if o.open != nil {
		costed.Program = o.open.program
		costed.Assumed = o.open.assumed
	}
	return costed
}
