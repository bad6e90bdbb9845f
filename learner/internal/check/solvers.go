package check

import (
	"context"
	"errors"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/solver"
)

const (
	// loadedRulesLimit keeps the solvers of one goroutine to some tens of megabytes.
	loadedRulesLimit = 150_000

	// solverRules is the memory of an empty solver, counted in rules.
	solverRules = 1000

	// minimizerAtomsLimit does the same for the minimizers of one program, each of
	// which takes a few bytes for every atom.
	minimizerAtomsLimit = 2_000_000

	// sharedWitnesses is how many answer sets of a program are kept for all its examples.
	sharedWitnesses = 32
)

// Solvers holds the solvers of one goroutine, and what examples with one program share.
type Solvers struct {
	// Meter, if set before the first query, is told of all solver work. Its error ends the query.
	Meter func(work int64) error

	programs map[*costmodel.CostedProgram]*program
	loaded   []*searcher // the least recently used first
	size     int         // of those, in rules
	work     int64       // of all solvers so far
	lastWork int64       // past which a query fails

	evaluations int64 // work that has not been taken yet

	ties        solver.TieFinder
	refutedTies map[tieKey]bool
}

// program is what the examples of one ground program share.
type program struct {
	*costmodel.CostedProgram
	solvers   *Solvers
	witnesses []*Witness // the latest, of any example
	visible   []ground.Atom
	whole     *searcher
}

// searcher is a program, perhaps with the assumptions of one example fixed, for a solver to hold.
type searcher struct {
	program *ground.Program
	fixed   []ground.Lit

	// While it is loaded.
	solver     *solver.Solver
	objectives map[string]*solver.Objective // by levelCost.key
	minimizers map[*extreme]*solver.Minimizer
}

// NewSolvers returns an empty set of solvers.
func NewSolvers() *Solvers {
	c := &Solvers{
		programs:    map[*costmodel.CostedProgram]*program{},
		lastWork:    solver.Unlimited,
		refutedTies: map[tieKey]bool{},
	}
	c.ties.SetMeter(c.charge)
	return c
}

var errPastLastWork = errors.New("the work allowed for this step is done")

func (c *Solvers) charge(work int64) error {
	c.work += work
	if c.Meter != nil {
		if err := c.Meter(work); err != nil {
			return err
		}
	}
	if c.work > c.lastWork {
		return errPastLastWork
	}
	return nil
}

func (c *Solvers) countEvaluation(cost *ground.Cost) {
	const workPerCost, workPerTuple = 30, 10
	c.evaluations += workPerCost + int64(len(cost.Tuples))*workPerTuple
}

// TakeEvaluationWork returns the work, since its last call, of evaluating costs on
// witnesses and ranges. That has no way to fail, so Meter is not told of it.
func (c *Solvers) TakeEvaluationWork() int64 {
	work := c.evaluations
	c.evaluations = 0
	return work
}

func (c *Solvers) programOf(costed *costmodel.CostedProgram) *program {
	if c.programs[costed] == nil {
		c.programs[costed] = &program{CostedProgram: costed, solvers: c, whole: &searcher{program: costed.Program}}
	}
	return c.programs[costed]
}

func (p *searcher) size() int { return solverRules + len(p.program.Rules) }

// load gives p a solver. It may take that of any searcher but the last one loaded,
// and voids the minimizers of p if they have grown too many.
func (c *Solvers) load(ctx context.Context, p *searcher) error {
	var spare *solver.Solver
	if p.solver != nil {
		at := slices.Index(c.loaded, p)
		if !p.solver.Cluttered() && len(p.minimizers)*(solverRules+p.program.Atoms) < minimizerAtomsLimit {
			c.loaded = append(slices.Delete(c.loaded, at, at+1), p)
			return nil
		}
		spare = c.unload(at)
	}
	for len(c.loaded) > 1 && c.size+p.size() > loadedRulesLimit {
		spare = c.unload(0)
	}
	if spare == nil {
		spare = new(solver.Solver)
		spare.SetMeter(c.charge)
	}
	if err := spare.Load(ctx, p.program, p.fixed...); err != nil {
		return err
	}
	p.solver = spare
	p.objectives = map[string]*solver.Objective{}
	p.minimizers = map[*extreme]*solver.Minimizer{}
	c.loaded = append(c.loaded, p)
	c.size += p.size()
	return nil
}

// unload takes the solver from the searcher at that place in c.loaded.
func (c *Solvers) unload(at int) *solver.Solver {
	p := c.loaded[at]
	c.loaded = slices.Delete(c.loaded, at, at+1)
	c.size -= p.size()
	s := p.solver
	p.solver = nil
	p.objectives = nil
	p.minimizers = nil
	return s
}
