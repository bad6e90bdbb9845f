package sat

import (
	"cmp"
	"context"
	"slices"
)

// soft is a literal that costs its weight when it holds. If it is output k of a
// totalizer, it also stands for the outputs above k, at the same weight.
type soft struct {
	Term
	counter *totalizer
	k       int
}

// relaxation is an objective as the OLL algorithm rewrites it (Andres et al.,
// 2012; Morgado et al., 2014). Each core moves some weight from its literals into
// the lower bound, and what it may cost beyond that into a totalizer, so that
//
//	objective = lower + cost of the softs, the deferred ones included.
type relaxation struct {
	s        *Solver
	base     []Lit // assumed in every query
	lower    int64
	softs    []soft
	index    map[Lit]int
	deferred []soft // still without a literal: meanwhile, cores stay disjoint
	asked    []Lit  // the assumptions of the last query
}

func (r *relaxation) add(t soft) {
	if t.Lit == False {
		return
	}
	if i, ok := r.index[t.Lit]; ok {
		r.softs[i].Weight += t.Weight
		return
	}
	if r.index == nil {
		r.index = map[Lit]int{}
	}
	r.index[t.Lit] = len(r.softs)
	r.softs = append(r.softs, t)
}

// addSum adds sum to the objective.
func (r *relaxation) addSum(sum Sum) {
	sum = sum.Normalized()
	r.lower += sum.Constant
	for _, t := range sum.Terms {
		r.add(soft{Term: t})
	}
}

// wishes returns the base, and the negation of each soft of at least this weight.
func (r *relaxation) wishes(stratum int64) []Lit {
	r.asked = append(r.asked[:0], r.base...)
	for _, t := range r.softs {
		if t.Weight >= stratum {
			r.asked = append(r.asked, t.Lit.Not())
		}
	}
	return r.asked
}

// stratumBelow returns the weight from which to take in softs next, or 0 if
// none is lighter than stratum. Weights within a factor of two go together.
func (r *relaxation) stratumBelow(stratum int64) int64 {
	var heaviest int64
	for _, t := range r.softs {
		if t.Weight < stratum {
			heaviest = max(heaviest, t.Weight)
		}
	}
	if heaviest == 0 {
		return 0
	}
	return heaviest/2 + 1
}

// core returns the wishes, beyond the base, that made the last query fail.
func (r *relaxation) core() []Lit {
	return slices.DeleteFunc(r.s.Core(), func(l Lit) bool { return slices.Contains(r.base, l) })
}

// shrink drops the wishes that a core does not need, as far as one slice on each
// can tell. It gives up after so many misses in a row.
func (r *relaxation) shrink(ctx context.Context, core []Lit, misses int) ([]Lit, error) {
	// The lightest go first, since the lightest that stays sets the gain.
	slices.SortStableFunc(core, func(a, b Lit) int { return cmp.Compare(r.softOf(b).Weight, r.softOf(a).Weight) })
	for i, left := len(core)-1, misses; i >= 0 && left > 0 && len(core) > 1; i-- {
		r.asked = append(append(append(r.asked[:0], r.base...), core[i+1:]...), core[:i]...)
		result, err := r.s.query(ctx, oneSlice, r.asked)
		if err != nil {
			return nil, err
		}
		if left--; result == unsatisfiable {
			needed := r.s.Core()
			slices.Sort(needed)
			unneeded := func(l Lit) bool {
				_, found := slices.BinarySearch(needed, l)
				return !found
			}
			untried := slices.DeleteFunc(slices.Clone(core[:i]), unneeded)
			core, i, left = append(untried, slices.DeleteFunc(core[i+1:], unneeded)...), len(untried), misses
		}
	}
	return core, nil
}

func (r *relaxation) softOf(wish Lit) *soft { return &r.softs[r.index[wish.Not()]] }

// relax pays for a core, which must not be empty.
func (r *relaxation) relax(core []Lit) {
	gain := r.softOf(core[0]).Weight
	for _, wish := range core {
		gain = min(gain, r.softOf(wish).Weight)
	}
	r.lower += gain
	costs := make([]Lit, len(core))
	for i, wish := range core {
		t := r.softOf(wish)
		t.Weight -= gain
		costs[i] = t.Lit
		if t.counter != nil {
			r.deferred = append(r.deferred, soft{Term{Weight: gain}, t.counter, t.k + 1})
		}
	}
	if len(core) > 1 {
		r.deferred = append(r.deferred, soft{Term{Weight: gain}, r.s.counter(costs), 2})
	}
}

// admitDeferred builds the deferred softs and reports whether there were any.
func (r *relaxation) admitDeferred() bool {
	admitted := len(r.deferred) > 0
	for _, t := range r.deferred {
		t.Lit = t.counter.atLeast(&r.s.Formula, t.k)
		r.add(t)
	}
	r.deferred = r.deferred[:0]
	return admitted
}
