package sat

import (
	"context"
	"math"
	"math/rand/v2"
)

// Event is what one step of an Optimizer found.
type Event int

const (
	Searching Event = iota // no model, though Lower may have risen
	Sketch                 // a model of any cost, met on the way
	Proposal               // a model that costs less than the target
	Exhausted              // no model costs less than the target
)

// Optimizer solves weighted MaxSAT: it minimises a sum over the models of a
// Solver. It raises a lower bound with cores, heavy terms first, and whenever
// cores come slowly it turns to looking for any model that beats the best.
//
// The caller drives it by steps and may add clauses between them, so a problem
// can be encoded lazily: add what a model shows to be missing.
type Optimizer struct {
	relaxation
	improver
	target  int64
	stratum int64

	// sizeAtModel is the formula's size when all wishes were last granted, or -1
	// if the last step was of another kind.
	sizeAtModel int

	waited int // slices spent on cores, since models had their turn
	turn   int // what is left of that turn
}

const (
	coreTurn  = 64
	modelTurn = 24

	shrinkMisses = 64
)

// Count costs Weight, which is positive, for each of Lits that holds. Where few
// of very many literals will hold, an Optimizer does better with a Count than with
// a Term for each: its cores are then about how many hold, not which.
type Count struct {
	Weight int64
	Lits   []Lit
}

// NewOptimizer starts to minimise objective plus the counts. It will rule out
// for good the models of s that cost as much as a target.
func (s *Solver) NewOptimizer(objective Sum, counts ...Count) *Optimizer {
	o := &Optimizer{relaxation: relaxation{s: s}, target: math.MaxInt64, sizeAtModel: -1}
	o.terms, o.rng = objective.Normalized().Terms, rand.New(rand.NewPCG(1, 1))
	o.addSum(objective)
	for _, c := range counts {
		if len(c.Lits) > 0 {
			o.deferred = append(o.deferred, soft{Term{Weight: c.Weight}, newTotalizer(c.Lits), 1})
		}
	}
	o.admitDeferred()
	o.stratum = max(1, o.stratumBelow(math.MaxInt64))
	return o
}

// Lower returns the bound proven so far, which is at most the target.
func (o *Optimizer) Lower() int64 { return min(o.lower, o.target) }

// Step goes on with the search for a model that costs less than target. After
// a Proposal, lower the target to its cost or add a clause against it.
func (o *Optimizer) Step(ctx context.Context, target int64) (Event, error) {
	if target < o.target {
		o.target = target
		o.noteBest()
	}
	if o.lower >= o.target {
		return Exhausted, nil
	}
	// Move on from a model only if the caller had no clause against it.
	if o.sizeAtModel == o.s.Size() && !o.admitDeferred() {
		o.stratum = max(1, o.stratumBelow(o.stratum))
	}
	o.sizeAtModel = -1
	o.harden()
	if o.turn > 0 {
		return o.improve(ctx)
	}
	return o.seekCore(ctx)
}

// harden forbids the softs that alone would use up the gap.
func (o *Optimizer) harden() {
	for i := range o.softs {
		if t := &o.softs[i]; t.Weight > 0 && o.lower+t.Weight >= o.target {
			o.s.Add(t.Lit.Not())
			t.Weight = 0
		}
	}
}

// stride is how long one query for a core may run. Short ones also stand in for
// frequent restarts, which gini lacks, and so make proofs faster.
func (o *Optimizer) stride() effort {
	if o.s.engine.modelFitsSlice(o.s.Vars()) {
		return oneSlice
	}
	return toTheEnd
}

func (o *Optimizer) seekCore(ctx context.Context) (Event, error) {
	result, err := o.s.query(ctx, o.stride(), o.wishes(o.stratum))
	switch {
	case err != nil:
		return Searching, err
	case result == satisfiable:
		o.sizeAtModel = o.s.Size()
		if len(o.deferred) == 0 && o.stratumBelow(o.stratum) == 0 {
			return Proposal, nil
		}
		return Sketch, nil
	case result == undecided:
		if o.waited++; o.waited == coreTurn {
			o.turn, o.waited = modelTurn, 0
		}
		return Searching, nil
	}
	core, err := o.shrink(ctx, o.core(), shrinkMisses)
	if err != nil {
		return Searching, err
	}
	if len(core) == 0 {
		return o.exhausted()
	}
	o.relax(core)
	return Searching, nil
}

func (o *Optimizer) exhausted() (Event, error) {
	o.lower = o.target
	return Exhausted, nil
}
