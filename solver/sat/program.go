package sat

import (
	"slices"

	"github.com/loas/loas/ground"
)

// Copy is one instance of a ground program in a Formula. Copies are independent
// of each other.
type Copy struct {
	formula *Formula
	program *ground.Program
	atoms   []Lit // by atom
	sources *Propagator
}

// AddProgram adds a copy of p. In every model where when holds, the copy is an
// answer set of p; in the others its atoms are false. Pass True for a copy that
// is always there. p must not change afterwards.
func (s *Solver) AddProgram(p *ground.Program, when Lit) *Copy {
	c := s.addCompletion(p, when)
	if findLoops(p) != nil {
		c.sources = new(Propagator)
		c.sources.load(p)
		s.looped = append(s.looped, c)
	}
	return c
}

// addCompletion encodes the supported models of p, which are its answer sets
// unless it has positive loops.
func (f *Formula) addCompletion(p *ground.Program, when Lit) *Copy {
	c := &Copy{formula: f, program: p, atoms: make([]Lit, p.Atoms+1)}
	for a := range c.atoms {
		c.atoms[a] = False
	}
	for _, r := range p.Rules {
		for _, a := range r.Head {
			if c.atoms[a] == False {
				c.atoms[a] = f.NewLit()
				f.Add(c.atoms[a].Not(), when)
			}
		}
	}
	supports := make([][]Lit, p.Atoms+1)
	var clause []Lit
	for i := range p.Rules {
		r := &p.Rules[i]
		clause = append(clause[:0], when.Not())
		if len(r.Head) == 0 && r.Weights == nil {
			for _, l := range r.Body {
				clause = append(clause, c.Lit(l).Not())
			}
		} else {
			body := c.body(r, c.Lit)
			clause = append(clause, body.Not())
			for _, a := range r.Head {
				clause = append(clause, c.atoms[a])
				supports[a] = append(supports[a], c.support(r, body, func(h ground.Atom) bool { return h == a }))
			}
		}
		if !r.Choice {
			f.Add(clause...)
		}
	}
	for a, atom := range c.atoms {
		f.Add(append(supports[a], atom.Not())...)
	}
	return c
}

// body returns a literal for the body of r, with its literals read through lit.
func (c *Copy) body(r *ground.Rule, lit func(ground.Lit) Lit) Lit {
	if r.Weights == nil {
		lits := make([]Lit, 0, 8)
		for _, l := range r.Body {
			lits = append(lits, lit(l))
		}
		return c.formula.And(lits...)
	}
	terms := make([]Term, len(r.Body))
	for i, l := range r.Body {
		terms[i] = Term{r.Weights[i], lit(l)}
	}
	return c.formula.AtLeast(Sum{Terms: terms}, r.Bound)
}

// support returns a literal that holds when r can derive one of the wanted
// atoms: its body holds, and no other atom satisfies its head.
func (c *Copy) support(r *ground.Rule, body Lit, wanted func(ground.Atom) bool) Lit {
	if r.Choice || len(r.Head) == 1 {
		return body
	}
	lits := []Lit{body}
	for _, h := range r.Head {
		if !wanted(h) {
			lits = append(lits, c.atoms[h].Not())
		}
	}
	return c.formula.And(lits...)
}

// Lit returns the literal that stands for l in this copy.
func (c *Copy) Lit(l ground.Lit) Lit {
	if l < 0 {
		return c.atoms[-l].Not()
	}
	return c.atoms[l]
}

// Lits maps each of lits with Lit.
func (c *Copy) Lits(lits []ground.Lit) []Lit {
	mapped := make([]Lit, len(lits))
	for i, l := range lits {
		mapped[i] = c.Lit(l)
	}
	return mapped
}

// Sum returns the cost of this copy's answer set, normalized. Asking again adds
// no clauses.
func (c *Copy) Sum(cost ground.Cost) Sum {
	sum := Sum{cost.Constant, make([]Term, len(cost.Tuples))}
	var bodies []Lit
	for i, t := range cost.Tuples {
		bodies = bodies[:0]
		for _, body := range t.Bodies {
			bodies = append(bodies, c.body(&ground.Rule{Body: body}, c.Lit))
		}
		sum.Terms[i] = Term{t.Weight, c.formula.Or(bodies...)}
	}
	return sum.Normalized()
}

// Model returns the answer set of c in the last model found.
func (s *Solver) Model(c *Copy) ground.Model {
	model := make(ground.Model, len(c.atoms))
	for a, l := range c.atoms {
		model[a] = s.Value(l)
	}
	return model
}

func hasHeadIn(r *ground.Rule, set []bool) bool {
	return slices.ContainsFunc(r.Head, func(a ground.Atom) bool { return set[a] })
}
