package solver

import (
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver/internal/cdcl"
)

// Objective is a sum of costs, or its negation, for a Solver to minimise. It adds
// nothing to the Solver until a search needs it, and is void after the next Load.
type Objective struct {
	*sharedCosts
	sign    int64
	negated *Objective

	plain    *linearSum // a term for each tuple
	laddered *linearSum // the same, with exclusive tuples joined
	sum      cdcl.Sum   // of the laddered terms
}

// sharedCosts is what an objective shares with its negation.
type sharedCosts struct {
	solver  *Solver
	costs   []ground.Cost
	tuples  *linearSum
	cases   map[cdcl.Lit][]cdcl.Lit // by term; see casesOf
	ladders *linearSum
}

// linearSum is a constant plus the weights of the terms that hold.
type linearSum struct {
	constant int64
	terms    []cdcl.Term
}

// NewObjective returns the objective that adds up the costs.
func (s *Solver) NewObjective(costs ...ground.Cost) *Objective {
	return &Objective{sharedCosts: &sharedCosts{solver: s, costs: costs}, sign: 1}
}

// Negated returns the objective that is least where o is greatest.
func (o *Objective) Negated() *Objective {
	if o.negated == nil {
		o.negated = &Objective{sharedCosts: o.sharedCosts, sign: -o.sign, negated: o}
	}
	return o.negated
}

// Of returns the value of the objective in an answer set.
func (o *Objective) Of(model ground.Model) int64 {
	var total int64
	for _, cost := range o.costs {
		total += cost.Of(model)
		o.solver.engine.Charge(len(cost.Tuples) * workPerTuple)
	}
	return o.sign * total
}

const workPerTuple = 8

// tupleSum returns a term for each tuple. The weights have either sign.
func (c *sharedCosts) tupleSum() *linearSum {
	if c.tuples != nil {
		return c.tuples
	}
	s := c.solver
	c.tuples = new(linearSum)
	c.cases = map[cdcl.Lit][]cdcl.Lit{}
	var lits, bodies []cdcl.Lit
	for _, cost := range c.costs {
		c.tuples.constant += cost.Constant
		for _, tuple := range cost.Tuples {
			bodies = bodies[:0]
			for _, body := range tuple.Bodies {
				lits = s.appendLits(lits[:0], body)
				bodies = append(bodies, s.gates.and(lits...))
			}
			holds := s.gates.or(bodies...)
			c.tuples.terms = append(c.tuples.terms, cdcl.Term{Weight: tuple.Weight, Lit: holds})
			if cases := s.casesOf(tuple, bodies); cases != nil {
				c.cases[holds] = cases
			}
		}
		s.engine.Charge(len(cost.Tuples) * 5 * workPerTuple)
	}
	return c.tuples
}

// oriented returns sum times the sign of o, with positive weights on distinct variables.
func (o *Objective) oriented(sum *linearSum) *linearSum {
	terms := slices.Clone(sum.terms)
	for i := range terms {
		terms[i].Weight *= o.sign
	}
	terms, fixed := normalize(&o.solver.engine, terms)
	o.solver.engine.Charge(len(sum.terms) * 5 * workPerTuple)
	return &linearSum{o.sign*sum.constant + fixed, terms}
}

// plainSum is the form that costs least to make.
func (o *Objective) plainSum() *linearSum {
	if o.plain == nil {
		o.plain = o.oriented(o.tupleSum())
	}
	return o.plain
}

// ladderedSum is the form that propagates best.
func (o *Objective) ladderedSum() *linearSum {
	if o.laddered != nil {
		return o.laddered
	}
	if o.ladders == nil {
		tuples := o.tupleSum()
		o.ladders = o.solver.joinExclusive(tuples, o.cases)
	}
	o.laddered = o.oriented(o.ladders)
	o.sum = o.solver.engine.NewSum(o.laddered.terms)
	return o.laddered
}

// atMost returns a literal that, when assumed, keeps the objective within bound.
func (o *Objective) atMost(bound int64) cdcl.Lit {
	constant := o.ladderedSum().constant
	return o.solver.engine.Reaches(o.sum, bound-constant+1).Not()
}
