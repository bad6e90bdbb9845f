package sat

import (
	"context"
	"math"
	"slices"

	"github.com/loas/loas/solver/internal/oll"
	"github.com/loas/loas/solver/internal/totalizer"
)

// Event is what one step of an Optimizer found.
type Event int

const (
	Searching    Event = iota // no model, though Lower may have risen
	Intermediate              // a model of any cost, met on the way
	Optimum                   // a model that costs Lower, which is less than the target
	Exhausted                 // no model costs less than the target
)

// Optimizer solves weighted MaxSAT: it minimises a sum over the models of a
// Solver. It raises a lower bound with cores, heavy terms first.
//
// The caller drives it by steps and may add clauses between them, so a problem
// can be encoded lazily: add what a model shows to be missing.
type Optimizer struct {
	// ShrinkWork is the budget of each try to drop a literal from a core. Raise it where hard
	// queries are to be expected, since those gain most from small cores.
	ShrinkWork int64

	solver      *Solver
	objective   *oll.Relaxation[Lit]
	target      int64
	assumptions []Lit

	// sizeAtModel is the formula's size when the assumptions last had a model, or -1
	// if the last step found none.
	sizeAtModel int
}

// Limits on the search for a smaller core.
const (
	shrinkMisses      = 64
	defaultShrinkWork = 1_000_000
)

// Count costs Weight, which is positive, for each of Lits that holds beyond the first
// Free. Where few of very many literals will hold, an Optimizer does better with a Count
// than with a Term for each: its cores are then about how many hold, not which.
type Count struct {
	Weight int64
	Lits   []Lit
	Free   int
}

// NewOptimizer starts to minimise objective plus the counts. It will rule out
// for good the models of s that cost as much as a target.
func (s *Solver) NewOptimizer(objective Sum, counts ...Count) *Optimizer {
	objective = objective.Normalized()
	relaxed := oll.New(objective.Constant, func(inputs []Lit) oll.Counter[Lit] {
		slices.SortFunc(inputs, byVariable)
		return totalizer.New(s, inputs)
	})
	for _, t := range objective.Terms {
		relaxed.Add(oll.Soft[Lit]{Lit: t.Lit, Weight: t.Weight})
	}
	for _, c := range counts {
		if len(c.Lits) > c.Free {
			counter := totalizer.New(s, c.Lits)
			k := c.Free + 1
			relaxed.Add(oll.Soft[Lit]{Lit: counter.AtLeast(k), Weight: c.Weight, Counter: counter, K: k})
		}
	}
	return &Optimizer{
		ShrinkWork: defaultShrinkWork, solver: s, objective: relaxed, target: math.MaxInt64, sizeAtModel: -1,
	}
}

// Unstratify makes the search take all terms together, and not the heavy ones first.
func (o *Optimizer) Unstratify() { o.objective.Unstratify() }

// Lower returns the bound proven so far, which is at most the target.
func (o *Optimizer) Lower() int64 { return min(o.objective.Lower, o.target) }

// Step goes on with the search for a model that costs less than target. After
// an Optimum, lower the target to its cost or add a clause against it.
func (o *Optimizer) Step(ctx context.Context, target int64) (Event, error) {
	o.target = min(o.target, target)
	if o.objective.Lower >= o.target {
		return Exhausted, nil
	}
	// Move on from a model only if the caller had no clause against it.
	if o.sizeAtModel == o.solver.Size() {
		o.objective.Widen()
	}
	o.sizeAtModel = -1
	o.harden()
	o.assumptions = o.objective.Assumptions(o.assumptions[:0])
	found, err := o.solver.Solve(ctx, o.assumptions...)
	switch {
	case err != nil:
		return Searching, err
	case !found:
		return o.relax(ctx, o.solver.Core())
	}
	o.sizeAtModel = o.solver.Size()
	if o.objective.Complete() {
		return Optimum, nil
	}
	return Intermediate, nil
}

// harden forbids each soft that alone would use up the gap: a model costs at least the
// lower bound plus the weights of the softs that hold in it.
func (o *Optimizer) harden() {
	for i := range o.objective.Softs {
		soft := &o.objective.Softs[i]
		if o.objective.Lower+soft.Weight >= o.target {
			o.solver.Add(soft.Lit.Not())
			soft.Weight = 0
		}
	}
}

// relax shrinks a core and pays for it.
func (o *Optimizer) relax(ctx context.Context, core []Lit) (Event, error) {
	refute := func(assumptions []Lit) ([]Lit, bool, error) {
		result, err := o.solver.solveWithin(ctx, o.ShrinkWork, assumptions)
		return o.solver.Core(), result == unsatisfiable, err
	}
	core, err := o.objective.Shrink(core, shrinkMisses, refute)
	if err != nil {
		return Searching, err
	}
	if len(core) == 0 {
		o.objective.Lower = o.target
		return Exhausted, nil
	}
	o.objective.Relax(core)
	// Only one of the two engines has derived the core.
	clause := make([]Lit, len(core))
	for i, l := range core {
		clause[i] = l.Not()
	}
	o.solver.Add(clause...)
	return Searching, nil
}
