package sat

import (
	"context"
	"math/rand/v2"
	"slices"
)

const (
	loosenings  = 16 // cores that one step may loosen its assumptions by
	moreOutputs = 16 // per totalizer, whose size is its inputs times its outputs
	stuckAfter  = 3  // undecided slices before it starts over
)

// improver is the state of the search for better models.
type improver struct {
	atMost  func(int64) Lit // bounds the objective, as it stood rewritten at some time
	gap     int64           // the gap at that time
	counted Lit             // holds where atMost is exact

	terms   []Term // of the objective as given
	avoided []Lit  // the negations of those that the best model does not pay
	kept    []Lit  // those that the next query assumes
	stuck   int
	rng     *rand.Rand
}

// noteBest takes the last model as the one to improve on.
func (o *Optimizer) noteBest() {
	o.avoided = o.avoided[:0]
	for _, t := range o.terms {
		if !o.s.Value(t.Lit) {
			o.avoided = append(o.avoided, t.Lit.Not())
		}
	}
	o.keepAll()
}

func (m *improver) keepAll() {
	m.kept, m.stuck = append(m.kept[:0], m.avoided...), 0
	m.rng.Shuffle(len(m.kept), func(i, j int) { m.kept[i], m.kept[j] = m.kept[j], m.kept[i] })
}

// improve asks for any model below the target. The bound is put on the
// rewritten objective, where only the gap has to be counted (Berg et al., 2019).
//
// It looks near the best model first: what that avoids stays avoided until a
// core objects, and when queries get hard it starts over in another order.
func (o *Optimizer) improve(ctx context.Context) (Event, error) {
	if gap := o.target - o.lower; o.atMost == nil || gap < o.gap/2 {
		sum, counted := o.rewritten(gap)
		o.atMost, o.gap, o.counted = o.s.Thresholds(sum), gap, counted
	}
	o.turn--
	better := o.s.And(o.atMost(o.target-1), o.counted)
	for range loosenings {
		o.asked = append(append(o.asked[:0], better), o.kept...)
		switch result, err := o.s.query(ctx, oneSlice, o.asked); {
		case err != nil:
			return Searching, err
		case result == satisfiable:
			return Proposal, nil
		case result == undecided:
			if o.stuck++; o.stuck == stuckAfter {
				o.keepAll()
			}
			return Searching, nil
		}
		core := slices.DeleteFunc(o.s.Core(), func(l Lit) bool { return l == better })
		if len(core) == 0 && o.counted == True {
			return o.exhausted()
		}
		if len(core) == 0 {
			o.turn = 0
			break
		}
		drop := core[o.rng.IntN(len(core))]
		o.kept = slices.DeleteFunc(o.kept, func(l Lit) bool { return l == drop })
	}
	return Searching, nil
}

// rewritten returns a sum that equals the objective as long as counted holds and
// either of them is less than gap above the lower bound.
func (o *Optimizer) rewritten(gap int64) (sum Sum, counted Lit) {
	o.admitDeferred()
	sum, counted = Sum{Constant: o.lower}, True
	for _, t := range o.softs {
		if t.Weight == 0 {
			continue
		}
		sum.Terms = append(sum.Terms, t.Term)
		for n := 1; t.counter != nil && t.k+n <= t.counter.inputs && int64(n)*t.Weight < gap; n++ {
			output := t.counter.atLeast(&o.s.Formula, t.k+n)
			if n > moreOutputs {
				counted = o.s.And(counted, output.Not())
				break
			}
			sum.Terms = append(sum.Terms, Term{t.Weight, output})
		}
	}
	return sum, counted
}
