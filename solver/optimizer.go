package solver

import (
	"context"
	"math"
	"os"
	"strconv"
)

func knob(name string, def int) int {
	if v, err := strconv.Atoi(os.Getenv(name)); err == nil {
		return v
	}
	return def
}

var kShrink, kSlices, kLSU, kStrat, kWCE = knob("SHRINK", 1), knob("SLICES", 1), knob("LSU", 4), knob("STRAT", 1), knob("WCE", 1)

// Event is what one step of an Optimizer found.
type Event int

const (
	Searching Event = iota // no model, though Lower may have risen
	Model                  // a model, for Value and Eval
	Optimum                // a model that costs Lower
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
	target   int64
	stratum  int64
	accepted int // the formula's size at the last model of the wishes

	patience effort // how long cores may take before models get a turn
	waited   effort
	turn     effort // what is left of that turn
	ceiling  ceiling
}

// ceiling bounds the objective as it stood rewritten at some moment.
type ceiling struct {
	atMost func(int64) Lit
	gap    int64
}

const (
	firstPatience effort = 64

	// A slice starts afresh, so it never completes a model of a formula much
	// larger than this. Those are searched without a bound on effort.
	slicedVars = slice / 3
)

// NewOptimizer starts to minimise objective. It will rule out for good the
// models of s that cost as much as a target.
func (s *Solver) NewOptimizer(objective Sum) *Optimizer {
	o := &Optimizer{relaxation: relaxation{s: s}, target: math.MaxInt64, patience: firstPatience}
	o.addSum(objective)
	o.stratum = max(1, o.stratumBelow(math.MaxInt64))
	if kStrat == 0 {
		o.stratum = 1
	}
	return o
}

// Lower returns the bound proven so far, which is at most the target.
func (o *Optimizer) Lower() int64 { return min(o.lower, o.target) }

// Work returns a repeatable estimate of the word operations since it was last called.
func (o *Optimizer) Work() int64 {
	work := o.s.work
	o.s.work = 0
	return work
}

// Step goes on with the search for a model that costs less than target. After
// a model that does, lower the target to its cost or add a clause against it.
func (o *Optimizer) Step(ctx context.Context, target int64) (Event, error) {
	o.target = min(o.target, target)
	if o.lower >= o.target {
		return Exhausted, nil
	}
	if o.accepted == o.s.Size()+1 && !o.admitDeferred() {
		o.stratum = max(1, o.stratumBelow(o.stratum))
	}
	o.accepted = 0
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

func (o *Optimizer) stride() effort {
	if o.s.Vars() > slicedVars || kSlices == 0 {
		return unlimited
	}
	return 1
}

func (o *Optimizer) seekCore(ctx context.Context) (Event, error) {
	result, err := o.s.solveWithin(ctx, o.stride(), o.wishes(o.stratum))
	switch {
	case err != nil:
		return Searching, err
	case result == satisfiable:
		o.accepted = o.s.Size() + 1
		if len(o.deferred) == 0 && o.stratumBelow(o.stratum) == 0 {
			return Optimum, nil
		}
		return Model, nil
	case result == undecided:
		if o.waited++; o.waited >= o.patience && kLSU > 0 {
			o.turn, o.waited, o.patience = o.patience*4/effort(kLSU*4), 0, 2*o.patience
		}
		return Searching, nil
	}
	core := o.core()
	if kShrink > 0 {
		core, err = o.shrink(ctx, core, effort(kShrink))
	}
	if err != nil {
		return Searching, err
	}
	if len(core) == 0 {
		return o.exhausted()
	}
	o.relax(core)
	if kWCE == 0 {
		o.admitDeferred()
	}
	return Searching, nil
}

func (o *Optimizer) exhausted() (Event, error) {
	o.lower = o.target
	return Exhausted, nil
}

// improve asks for any model below the target. The bound is put on the
// rewritten objective, where only the gap has to be counted (Berg et al., 2019).
func (o *Optimizer) improve(ctx context.Context) (Event, error) {
	if gap := o.target - o.lower; o.ceiling.atMost == nil || gap < o.ceiling.gap/2 {
		o.ceiling = ceiling{o.s.Thresholds(o.rewritten(gap)), gap}
	}
	o.turn--
	result, err := o.s.solveWithin(ctx, 1, []Lit{o.ceiling.atMost(o.target - 1)})
	switch {
	case err != nil || result == undecided:
		return Searching, err
	case result == satisfiable:
		return Model, nil
	}
	return o.exhausted()
}

// rewritten returns a sum that equals the objective as long as either of them
// is less than gap above the lower bound.
func (o *Optimizer) rewritten(gap int64) Sum {
	o.admitDeferred()
	sum := Sum{Constant: o.lower}
	for _, t := range o.softs {
		if t.Weight == 0 {
			continue
		}
		sum.Terms = append(sum.Terms, t.Term)
		for n := 1; t.counter != nil && t.k+n <= t.counter.inputs && int64(n)*t.Weight < gap; n++ {
			sum.Terms = append(sum.Terms, Term{t.Weight, t.counter.atLeast(&o.s.Formula, t.k+n)})
		}
	}
	return sum
}
