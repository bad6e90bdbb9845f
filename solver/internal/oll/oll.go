// Package oll keeps the books of core-guided minimisation by the OLL algorithm
// (Andres et al., 2012; Morgado et al., 2014), for any solver that gives cores.
//
// Each core moves some weight from its literals into a lower bound, and what it
// may cost beyond that into a counter, so that at all times
//
//	objective = Lower + the cost of the softs, the deferred ones included.
package oll

import (
	"cmp"
	"math"
	"slices"
)

// Literal is a solver's type of literals.
type Literal[L comparable] interface {
	comparable
	Not() L
}

// Counter counts how many of its inputs hold.
type Counter[L Literal[L]] interface {
	Inputs() int
	// AtLeast returns a literal that holds if k or more inputs do, for k up to Inputs.
	AtLeast(k int) L
}

// Soft is a literal that costs its weight when it holds. If it is output K of a
// counter, it also stands for the outputs above K, at the same weight.
type Soft[L Literal[L]] struct {
	Lit     L
	Weight  int64
	Counter Counter[L]
	K       int
}

// Relaxation is an objective as the cores so far have rewritten it.
type Relaxation[L Literal[L]] struct {
	Lower int64
	Softs []Soft[L]

	count    func(inputs []L) Counter[L]
	index    map[L]int
	deferred []Soft[L] // still without a literal: meanwhile, cores stay disjoint
	stratum  int64     // lighter softs are not assumed yet; 0 until the first query
}

// New returns the relaxation of a constant objective. It makes its counters with count.
func New[L Literal[L]](constant int64, count func(inputs []L) Counter[L]) *Relaxation[L] {
	return &Relaxation[L]{Lower: constant, count: count, index: map[L]int{}}
}

// Add adds a soft with a positive weight to the objective.
func (r *Relaxation[L]) Add(soft Soft[L]) {
	if i, known := r.index[soft.Lit]; known {
		r.Softs[i].Weight += soft.Weight
		return
	}
	r.index[soft.Lit] = len(r.Softs)
	r.Softs = append(r.Softs, soft)
}

// Unstratify takes all softs into the Assumptions.
func (r *Relaxation[L]) Unstratify() { r.stratum = 1 }

// Assumptions appends the negation of each soft of the present stratum. Heavy
// softs go first, since their cores gain most.
func (r *Relaxation[L]) Assumptions(lits []L) []L {
	if r.stratum == 0 {
		r.stratum = max(1, r.stratumBelow(math.MaxInt64))
	}
	return r.NoneHeavier(lits, r.stratum-1)
}

// NoneHeavier appends the negation of each soft that weighs more than weight.
func (r *Relaxation[L]) NoneHeavier(lits []L, weight int64) []L {
	for _, soft := range r.Softs {
		if soft.Weight > weight {
			lits = append(lits, soft.Lit.Not())
		}
	}
	return lits
}

// stratumBelow returns the weight from which to take in softs next, or 0 if
// none is lighter than stratum. Weights within a factor of two go together.
func (r *Relaxation[L]) stratumBelow(stratum int64) int64 {
	var heaviest int64
	for _, soft := range r.Softs {
		if soft.Weight < stratum {
			heaviest = max(heaviest, soft.Weight)
		}
	}
	if heaviest == 0 {
		return 0
	}
	return heaviest/2 + 1
}

// Complete reports whether a model of the Assumptions costs exactly Lower.
func (r *Relaxation[L]) Complete() bool {
	return len(r.deferred) == 0 && r.stratumBelow(r.stratum) == 0
}

// Widen takes more softs into the Assumptions, after those had a model.
func (r *Relaxation[L]) Widen() {
	if len(r.deferred) == 0 {
		r.stratum = max(1, r.stratumBelow(r.stratum))
	}
	r.AdmitDeferred()
}

// AdmitDeferred builds the counter outputs that cores have called for.
func (r *Relaxation[L]) AdmitDeferred() {
	for _, soft := range r.deferred {
		soft.Lit = soft.Counter.AtLeast(soft.K)
		r.Add(soft)
	}
	r.deferred = r.deferred[:0]
}

// Assumes reports whether l is the negation of a soft.
func (r *Relaxation[L]) Assumes(l L) bool {
	i, known := r.index[l.Not()]
	return known && r.Softs[i].Weight > 0
}

func (r *Relaxation[L]) softOf(assumption L) *Soft[L] { return &r.Softs[r.index[assumption.Not()]] }

// Relax pays for a core: distinct assumptions, at least one, that cannot hold together.
func (r *Relaxation[L]) Relax(core []L) {
	gain := r.softOf(core[0]).Weight
	for _, assumption := range core {
		gain = min(gain, r.softOf(assumption).Weight)
	}
	r.Lower += gain
	costs := make([]L, len(core))
	for i, assumption := range core {
		soft := r.softOf(assumption)
		soft.Weight -= gain
		costs[i] = soft.Lit
		if soft.Counter != nil && soft.K < soft.Counter.Inputs() {
			r.deferred = append(r.deferred, Soft[L]{Weight: gain, Counter: soft.Counter, K: soft.K + 1})
		}
	}
	if len(core) > 1 {
		r.deferred = append(r.deferred, Soft[L]{Weight: gain, Counter: r.count(costs), K: 2})
	}
}

// Refuter makes a limited attempt to refute assumptions. If it succeeds, it
// returns those of them that it needed.
type Refuter[L Literal[L]] func(assumptions []L) (needed []L, refuted bool, err error)

// Shrink drops the assumptions that a core does not need, as far as refute can
// tell. It gives up after so many misses in a row.
func (r *Relaxation[L]) Shrink(core []L, misses int, refute Refuter[L]) ([]L, error) {
	// The lightest are tried first, since the lightest that stays sets the gain.
	untried := slices.Clone(core)
	slices.SortStableFunc(untried, func(a, b L) int { return cmp.Compare(r.softOf(b).Weight, r.softOf(a).Weight) })
	var kept []L
	for left := misses; len(untried) > 0 && left > 0 && len(kept)+len(untried) > 1; {
		last := untried[len(untried)-1]
		untried = untried[:len(untried)-1]
		needed, refuted, err := refute(slices.Concat(kept, untried))
		if err != nil {
			return nil, err
		}
		if !refuted {
			kept = slices.Insert(kept, 0, last)
			left--
			continue
		}
		isNeeded := make(map[L]bool, len(needed))
		for _, l := range needed {
			isNeeded[l] = true
		}
		unneeded := func(l L) bool { return !isNeeded[l] }
		kept = slices.DeleteFunc(kept, unneeded)
		untried = slices.DeleteFunc(untried, unneeded)
		left = misses
	}
	return append(untried, kept...), nil
}
