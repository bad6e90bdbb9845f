package sat

import (
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver/internal/loops"
)

// Copy is one instance of a ground program in a Formula. Copies are independent
// of each other.
type Copy struct {
	formula *Formula
	program *ground.Program
	atoms   []Lit // by atom
}

// AddProgram adds a copy of p, which is an answer set of p in every model of the
// formula. Its only error is ErrHeadCycle, and then it adds nothing.
func (f *Formula) AddProgram(p *ground.Program) (*Copy, error) {
	component := loops.Find(p)
	if component != nil && hasHeadCycle(p, component) {
		return nil, ErrHeadCycle
	}
	c := &Copy{formula: f, program: p, atoms: slices.Repeat([]Lit{False}, p.Atoms+1)}
	for _, r := range p.Rules {
		for _, a := range r.Head {
			if c.atoms[a] == False {
				c.atoms[a] = f.NewLit()
			}
		}
	}
	c.addCompletion()
	if component != nil {
		c.addRanks(component)
	}
	return c, nil
}

// addCompletion encodes the supported models of the program, which are its answer
// sets unless it has positive loops.
func (c *Copy) addCompletion() {
	supports := make([][]Lit, len(c.atoms))
	var clause []Lit
	for i := range c.program.Rules {
		r := &c.program.Rules[i]
		clause = clause[:0]
		if len(r.Head) == 0 && r.Weights == nil {
			for _, l := range r.Body {
				clause = append(clause, c.Lit(l).Not())
			}
		} else {
			body := c.body(r, c.Lit)
			clause = append(clause, body.Not())
			for _, a := range r.Head {
				clause = append(clause, c.atoms[a])
				supports[a] = append(supports[a], c.support(r, body, a))
			}
		}
		if !r.Choice {
			c.formula.Add(clause...)
		}
	}
	for a, atom := range c.atoms {
		c.formula.Add(append(supports[a], atom.Not())...)
	}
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

// support returns a literal that holds when r can derive an atom: its body holds,
// and no other atom satisfies its head.
func (c *Copy) support(r *ground.Rule, body Lit, atom ground.Atom) Lit {
	if r.Choice || len(r.Head) == 1 {
		return body
	}
	lits := []Lit{body}
	for _, h := range r.Head {
		if h != atom {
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
