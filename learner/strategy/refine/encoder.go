package refine

import (
	"context"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/rules"
)

// encoder turns requirements into literals of a circuit over the options.
type encoder struct {
	problem *rules.Problem
	meter   *learner.Meter
	circuit *circuit
	options *options
	sources map[int]*source      // by context
	assumed map[int][]ground.Lit // by example

	undetermined int // how many of the sources
}

// workPerRule is the rough cost of grounding a rule, or of copying it.
const workPerRule = 200

func newEncoder(p *rules.Problem, meter *learner.Meter) *encoder {
	return &encoder{
		problem: p,
		meter:   meter,
		circuit: newCircuit(),
		options: newOptions(&p.Space),
		sources: map[int]*source{},
		assumed: map[int][]ground.Lit{},
	}
}

// prepare grounds the examples of some requirements, which the other methods need.
func (e *encoder) prepare(ctx context.Context, requirements []int, threads int) error {
	type grounded struct {
		example int
		isFirst bool // of its context
		guarded *ground.Guarded
		assumed []ground.Lit
		strata  *strata
	}
	var added []grounded
	for _, r := range requirements {
		for _, example := range e.problem.Requirements[r].Examples {
			if _, known := e.assumed[example]; known {
				continue
			}
			number := e.problem.Examples[example].Context
			_, known := e.sources[number]
			if !known {
				e.sources[number] = nil
			}
			e.assumed[example] = nil
			added = append(added, grounded{example: example, isFirst: !known})
		}
	}
	err := parallel.For(ctx, threads, len(added), func(_, i int) (err error) {
		g := &added[i]
		g.guarded, g.assumed, err = e.problem.Ground(ctx, g.example)
		if err == nil && g.isFirst {
			g.strata = newStrata(&g.guarded.Program)
		}
		return err
	})
	if err != nil {
		return err
	}
	guardOf := func(rules []int32) ground.Lit { return e.options.guardOf(e.circuit, rules) }
	for _, g := range added {
		e.assumed[g.example] = g.assumed
		if g.isFirst {
			s := newSource(e.circuit, g.guarded, g.strata, guardOf)
			e.sources[e.problem.Examples[g.example].Context] = s
			if !s.determined() {
				e.undetermined++
			}
			e.meter.Spend(int64(len(g.guarded.Program.Rules))*2*workPerRule + int64(len(e.options.lengths)))
		}
		if e.meter.Stopped() {
			return e.meter.Err()
		}
	}
	return nil
}

func (e *encoder) sourceOf(example int) *source {
	return e.sources[e.problem.Examples[example].Context]
}

// allDetermined reports whether the guards are the only choices in the circuit.
func (e *encoder) allDetermined() bool { return e.undetermined == 0 }

// statesWhole reports whether anyWitness says all there is to say of a requirement.
// The master can be asked to find an answer set, but not to show that there is none.
func (e *encoder) statesWhole(r rules.Requirement) bool {
	isOpen := func(example int) bool { return !e.sourceOf(example).determined() }
	return r.Wanted || !slices.ContainsFunc(r.Examples, isOpen)
}

// anyWitness returns a literal that can hold exactly if the requirement has a
// witness, and the guessed atoms of its copies.
func (e *encoder) anyWitness(r rules.Requirement) (ground.Lit, []ground.Atom) {
	var guessed []ground.Atom
	exists := e.isWitness(r, func(_ int, s *source) copied {
		c := s.freeCopy(e.circuit, r.Hard())
		guessed = append(guessed, c.guessed...)
		return c
	})
	return exists, guessed
}

// witnessLike returns a literal that holds under the hypothesis that had this
// witness, and only under hypotheses that have some witness.
func (e *encoder) witnessLike(r rules.Requirement, witness []ground.Model) ground.Lit {
	var like ground.Lit
	if len(r.Examples) == 1 {
		s := e.sourceOf(r.Examples[0])
		s.addWitness(e.circuit, witness[0])
		like = s.hasKnownAnswerSet(e.circuit, e.assumed[r.Examples[0]])
		e.meter.Spend(int64(len(s.program.Rules)) * workPerRule / 4)
	} else {
		like = e.isWitness(r, func(i int, s *source) copied { return s.guidedCopy(e.circuit, witness[i]) })
	}
	if !slices.ContainsFunc(r.Examples, func(example int) bool { return e.sourceOf(example).disjunctive }) {
		return like
	}
	same := e.isWitness(r, func(i int, s *source) copied { return s.pinnedCopy(e.circuit, witness[i]) })
	return e.circuit.or(like, same)
}

// isWitness returns a literal for "copies of the examples of r are a witness of it".
func (e *encoder) isWitness(r rules.Requirement, copyOf func(i int, s *source) copied) ground.Lit {
	var sides []side
	var conditions []ground.Lit
	for i, example := range r.Examples {
		source := e.sourceOf(example)
		s := side{copyOf(i, source), source.guarded}
		sides = append(sides, s)
		conditions = append(conditions, s.isAnswerSet)
		for _, l := range e.assumed[example] {
			conditions = append(conditions, s.lit(l))
		}
		if !source.determined() {
			e.meter.Spend(int64(len(source.program.Rules)) * workPerRule / 4)
		}
	}
	if len(sides) == 2 {
		conditions = append(conditions, e.costsCompare(sides[0], sides[1], r.Costs))
		e.meter.Spend(int64(len(e.options.weaks)) * workPerRule)
	}
	return e.circuit.and(conditions...)
}
