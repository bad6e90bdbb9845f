package maxsat

import (
	"context"
	"errors"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/cnf"
	"github.com/loas/loas/solver/sat"
)

// A failure always gets a clause against it, which is cheap but narrow. The
// exact encodings of sums and of programs are wide but slow every later query,
// so an ordering must earn them by failing often enough for their size.
const (
	sumSizePerFailure  = 256 // the square of the number of candidates
	copySizePerFailure = 40  // rules and cost tuples
)

// refiner holds the formula to what the orderings really say.
type refiner struct {
	p       *learner.Problem
	run     *learner.Run
	solver  *sat.Solver
	space   *cnf.Space
	checker *learner.Checker
	refuter *cnf.Refuter

	encoded  []bool // by ordering: at least roughly
	failures []int  // by ordering: how often a model claimed it wrongly
	refined  int
}

// review scores the model's hypothesis, and refines some of the orderings that
// the model wrongly claims. Those that need no SAT call come first.
func (r *refiner) review(ctx context.Context) error {
	h := r.space.Hypothesis(r.solver.Value)
	score := r.p.Length(h)
	before := r.refined
	quota := 4 + before/8 // small while few orderings may do, but growing geometrically
	note := func(i int, verdict learner.Verdict) error {
		if verdict.Covered {
			return nil
		}
		score += r.p.Orderings[i].Penalty
		if r.p.Orderings[i].Hard() {
			score = learner.Infinite
		}
		if !r.solver.Value(r.space.Covered[i]) || r.refined-before >= quota {
			return nil
		}
		return r.refine(ctx, h, i, verdict)
	}
	var unsure []int
	for i := range r.p.Orderings {
		if verdict, sure := r.checker.CheckKnown(h, i); !sure {
			unsure = append(unsure, i)
		} else if err := note(i, verdict); err != nil {
			return err
		}
	}
	for _, i := range unsure {
		if score >= r.run.Target() && r.refined > before {
			return nil
		}
		verdict, err := r.checker.Check(ctx, h, i)
		if err == nil {
			err = note(i, verdict)
		}
		if err != nil {
			return err
		}
	}
	r.run.Offer(h, score)
	return nil
}

// encodeRoughly adds, once, what the signs of the costs say about ordering i.
// With one rule per level and one answer set per example, that is everything.
func (r *refiner) encodeRoughly(i int) {
	if o := r.p.Orderings[i]; !r.encoded[i] {
		r.encoded[i] = true
		r.space.RequireSigns(r.space.Covered[i], o.Accept, cnf.RangeGaps(r.p, r.checker, o))
	}
}

// refine rules out the claim that h covers ordering i.
func (r *refiner) refine(ctx context.Context, h learner.Hypothesis, i int, verdict learner.Verdict) error {
	r.refined++
	r.failures[i]++
	r.encodeRoughly(i)
	if verdict.Witnessed {
		r.refinePair(h, i, verdict.First, verdict.Second)
		return ctx.Err()
	}
	o := r.p.Orderings[i]
	size := cnf.CopySize(r.p, o.First) + cnf.CopySize(r.p, o.Second)
	if r.failures[i] == 1+size/copySizePerFailure {
		// A program with a head cycle has no copy, and makes do with the clauses.
		err := r.space.RequireBrave(ctx, r.space.Covered[i], o)
		if err != nil && !errors.Is(err, sat.ErrHeadCycle) {
			return err
		}
	}
	return r.refuter.Exclude(ctx, h, i)
}

// refinePair is refine where two answer sets show the failure: the only ones
// there are, or a pair that violates a cautious ordering.
func (r *refiner) refinePair(h learner.Hypothesis, i int, first, second learner.Profile) {
	o := r.p.Orderings[i]
	claim := r.space.Covered[i]
	if !r.p.Fixed(o) {
		r.space.RequireSigns(claim, o.Accept, cnf.PairGaps(r.p, first, second))
	}
	if !r.p.MultiWC {
		return
	}
	r.space.ExcludePair(h, i, first, second)
	if n := len(r.p.Candidates); r.failures[i]%(1+n*n/sumSizePerFailure) == 0 {
		r.space.RequirePair(claim, o.Accept, cnf.PairGaps(r.p, first, second))
	}
}
