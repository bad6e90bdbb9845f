package sat

import (
	"context"
	"math"
	"slices"
)

// Minimize finds a model, under the assumptions, whose sums are least in
// lexicographic order, and reports whether there is any model. Value, Eval and
// Model then read it. The Solver's models stay as they were, so it can be asked
// again about other sums.
func (s *Solver) Minimize(ctx context.Context, sums []Sum, assumptions ...Lit) (bool, error) {
	if len(sums) == 0 {
		return s.Solve(ctx, assumptions...)
	}
	for _, sum := range sums {
		var found bool
		var err error
		if assumptions, found, err = s.Least(ctx, sum, assumptions...); !found {
			return false, err
		}
	}
	return true, nil
}

// Maximize is Minimize for the greatest sums.
func (s *Solver) Maximize(ctx context.Context, sums []Sum, assumptions ...Lit) (bool, error) {
	negated := make([]Sum, len(sums))
	for i, sum := range sums {
		negated[i] = sum.Negated()
	}
	return s.Minimize(ctx, negated, assumptions...)
}

// Least is one step of Minimize. It also returns the assumptions, extended so
// that they allow exactly the models in which sum has its least value.
func (s *Solver) Least(ctx context.Context, sum Sum, assumptions ...Lit) (optimal []Lit, found bool, err error) {
	sum = sum.Normalized()
	wishes := slices.Grow(slices.Clip(assumptions), len(sum.Terms))
	for _, t := range sum.Terms {
		wishes = append(wishes, t.Lit.Not())
	}
	// Mostly each term either can be avoided together with all others, or
	// cannot be avoided at all. That needs no rewriting of the sum.
	for {
		if found, err := s.Solve(ctx, wishes...); found || err != nil {
			return wishes, found, err
		}
		core := slices.DeleteFunc(s.Core(), func(l Lit) bool { return slices.Contains(assumptions, l) })
		if len(core) == 0 {
			return nil, false, nil
		}
		if len(core) > 1 {
			break
		}
		// The wishes ahead of the failed one have been tried: they go last.
		free := wishes[len(assumptions):]
		at := slices.Index(free, core[0])
		slices.Reverse(free[at:])
		slices.Reverse(free[:len(free)-1])
		wishes = wishes[:len(wishes)-1]
	}
	r := relaxation{s: s, base: assumptions}
	r.addSum(sum)
	return r.minimize(ctx)
}

func (r *relaxation) minimize(ctx context.Context) (optimal []Lit, found bool, err error) {
	for stratum := max(1, r.stratumBelow(math.MaxInt64)); ; {
		found, err := r.s.Solve(ctx, r.wishes(stratum)...)
		if err != nil {
			return nil, false, err
		}
		if found {
			if !r.admitDeferred() {
				if stratum = r.stratumBelow(stratum); stratum == 0 {
					return r.asked, true, nil
				}
			}
			continue
		}
		core := r.core()
		if len(core) > 2 {
			const misses = 3 // these queries are easy, and their cores mostly minimal
			if core, err = r.shrink(ctx, core, misses); err != nil {
				return nil, false, err
			}
		}
		if len(core) == 0 {
			return nil, false, nil
		}
		r.relax(core)
	}
}
