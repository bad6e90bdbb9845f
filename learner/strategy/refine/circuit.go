package refine

import (
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/grow"
)

// circuit holds definitions of atoms, of which the master problem takes those that it needs.
//
// Most atoms are gates: conjunctions and sums of earlier literals, which lie on no
// loop. Equal conjunctions share an atom, so examples that act alike become one.
type circuit struct {
	nodes        []node // by atom
	loops        []loop // in the order of their atoms
	conjunctions map[uint64]ground.Atom
	store        []ground.Lit // bodies are cut from this
	scratch      []ground.Lit
}

// node is the definition of an atom. With none, it is false.
type node struct {
	inputs []ground.Lit  // of a conjunction
	rules  []ground.Rule // of any other atom
}

// loop is a run of atoms whose rules may read each other. Any other atom reads only earlier ones.
type loop struct{ first, last ground.Atom }

// always and never are the constants. Their atom is a conjunction of nothing.
const (
	always ground.Lit = 1
	never  ground.Lit = -1
)

func constant(value bool) ground.Lit {
	if value {
		return always
	}
	return never
}

func newCircuit() *circuit {
	return &circuit{nodes: []node{{}, {inputs: []ground.Lit{}}}, conjunctions: map[uint64]ground.Atom{}}
}

// newAtom returns an atom that has no rules yet.
func (c *circuit) newAtom() ground.Atom {
	c.nodes = append(grow.Doubling(c.nodes, 1), node{})
	return ground.Atom(len(c.nodes) - 1)
}

// newChoice returns an atom that may hold or not.
func (c *circuit) newChoice() ground.Atom {
	a := c.newAtom()
	c.addRule(ground.Rule{Head: []ground.Atom{a}, Choice: true})
	return a
}

// addRule adds r to the definition of its first head atom.
func (c *circuit) addRule(r ground.Rule) {
	n := &c.nodes[r.Head[0]]
	n.rules = append(n.rules, r)
}

// keep returns a copy of lits that lasts.
func (c *circuit) keep(lits []ground.Lit) []ground.Lit {
	const block = 4096
	if len(lits) > cap(c.store)-len(c.store) {
		c.store = make([]ground.Lit, 0, max(block, len(lits)))
	}
	start := len(c.store)
	c.store = append(c.store, lits...)
	return slices.Clip(c.store[start:])
}

func (c *circuit) and(lits ...ground.Lit) ground.Lit {
	c.scratch = append(c.scratch[:0], lits...)
	return c.conjoin(c.scratch)
}

func (c *circuit) or(lits ...ground.Lit) ground.Lit {
	c.scratch = c.scratch[:0]
	for _, l := range lits {
		c.scratch = append(c.scratch, -l)
	}
	return -c.conjoin(c.scratch)
}

// conjoin overwrites lits.
func (c *circuit) conjoin(lits []ground.Lit) ground.Lit {
	if slices.Contains(lits, never) {
		return never
	}
	lits = slices.DeleteFunc(lits, func(l ground.Lit) bool { return l == always })
	slices.Sort(lits)
	lits = slices.Compact(lits)
	switch len(lits) {
	case 0:
		return always
	case 1:
		return lits[0]
	}
	key := hashOf(lits)
	if a, known := c.conjunctions[key]; known && slices.Equal(c.nodes[a].inputs, lits) {
		return a.Pos()
	}
	a := c.newAtom()
	c.nodes[a].inputs = c.keep(lits)
	c.conjunctions[key] = a
	return a.Pos()
}

// term is a literal that adds its weight, of either sign, when it holds.
type term struct {
	lit    ground.Lit
	weight int64
}

// weightBody returns a rule, with no head yet, whose body is "the terms add up to at least bound".
// It reports false if they cannot.
func weightBody(terms []term, bound int64) (ground.Rule, bool) {
	r := ground.Rule{Bound: bound}
	var reach int64
	for _, t := range terms {
		if t.weight < 0 {
			r.Bound -= t.weight
			t = term{-t.lit, -t.weight}
		}
		switch {
		case t.lit == always:
			r.Bound -= t.weight
		case t.lit != never && t.weight > 0:
			r.Body = append(r.Body, t.lit)
			r.Weights = append(r.Weights, t.weight)
			reach += t.weight
		}
	}
	if r.Bound <= 0 {
		return ground.Rule{}, true
	}
	return r, reach >= r.Bound
}

// gate returns a literal for the body of r.
func (c *circuit) gate(r ground.Rule) ground.Lit {
	if r.Weights == nil {
		return c.and(r.Body...)
	}
	var total int64
	for _, weight := range r.Weights {
		total += weight
	}
	lightest := slices.Min(r.Weights)
	switch {
	case r.Bound <= lightest:
		return c.or(r.Body...)
	case r.Bound > total-lightest:
		return c.and(r.Body...)
	}
	r.Head = []ground.Atom{c.newAtom()}
	r.Choice = false
	c.addRule(r)
	return r.Head[0].Pos()
}

func (c *circuit) atLeast(terms []term, bound int64) ground.Lit {
	r, possible := weightBody(terms, bound)
	if !possible {
		return never
	}
	return c.gate(r)
}

func hashOf[E ~int32](items []E) uint64 {
	hash := uint64(len(items))
	for _, item := range items {
		hash = (hash ^ uint64(item)) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	return hash
}
