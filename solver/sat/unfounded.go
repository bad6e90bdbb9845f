package sat

import (
	"context"
	"slices"

	"github.com/loas/loas/ground"
)

// checkStability reports whether the model is an answer set in every copy. For
// each copy where it is not, it adds a loop formula that the model violates.
func (s *Solver) checkStability(ctx context.Context) (bool, error) {
	stable := true
	for _, c := range s.looped {
		set, err := c.unfoundedSet(ctx, s.Model(c))
		if err != nil {
			return false, err
		}
		if set != nil {
			c.addLoopFormula(set)
			stable = false
		}
	}
	return stable, nil
}

// unfoundedSet returns true atoms of m that only support each other, or nil.
func (c *Copy) unfoundedSet(ctx context.Context, m ground.Model) ([]bool, error) {
	c.sources.adopt(m)
	founded := c.sources.derivable(shifted)
	set := make([]bool, len(m))
	for a := range set {
		set[a] = m[a] && !founded[a]
	}
	first := slices.Index(set, true)
	if first < 0 {
		return nil, nil
	}
	for i := range c.program.Rules {
		if r := &c.program.Rules[i]; len(r.Head) > 1 && !r.Choice && hasHeadIn(r, set) && c.sources.trueHeads(r) > 1 {
			return c.searchUnfoundedSet(ctx, m, set)
		}
	}
	return c.reachedFrom(ground.Atom(first), set), nil
}

// reachedFrom returns the part of an unfounded set that start leans on. It is
// unfounded too, and a smaller set has a stronger loop formula.
func (c *Copy) reachedFrom(start ground.Atom, set []bool) []bool {
	reached := make([]bool, len(set))
	reached[start] = true
	for todo := []ground.Atom{start}; len(todo) > 0; todo = todo[1:] {
		for _, i := range c.sources.heads.of(int32(todo[0])) {
			if c.sources.blocked[i] {
				continue
			}
			for _, l := range c.program.Rules[i].Body {
				if l > 0 && set[l] && !reached[l] {
					reached[l] = true
					todo = append(todo, l.Atom())
				}
			}
		}
	}
	return reached
}

// searchUnfoundedSet looks for a smaller model of the reduct that drops only
// suspects. With head cycles that takes a search of its own.
func (c *Copy) searchUnfoundedSet(ctx context.Context, m ground.Model, suspects []bool) ([]bool, error) {
	s := New()
	smaller := &Copy{formula: &s.Formula, atoms: make([]Lit, len(m))}
	var dropsOne []Lit
	for a := range m {
		smaller.atoms[a] = constant(m[a])
		if suspects[a] {
			smaller.atoms[a] = s.NewLit()
			dropsOne = append(dropsOne, smaller.atoms[a].Not())
		}
	}
	s.Add(dropsOne...)
	for i := range c.program.Rules {
		r := &c.program.Rules[i]
		if !hasHeadIn(r, suspects) {
			continue
		}
		body := smaller.body(r, func(l ground.Lit) Lit {
			if l < 0 {
				return constant(m.Holds(l))
			}
			return smaller.Lit(l)
		})
		clause := []Lit{body.Not()}
		for _, a := range r.Head {
			clause = append(clause, smaller.atoms[a])
			if r.Choice && m[a] {
				s.Add(body.Not(), smaller.atoms[a])
			}
		}
		if !r.Choice {
			s.Add(clause...)
		}
	}
	if found, err := s.Solve(ctx); !found {
		return nil, err
	}
	for a := range suspects {
		suspects[a] = suspects[a] && !s.Value(smaller.atoms[a])
	}
	return suspects, nil
}

func constant(value bool) Lit {
	if value {
		return True
	}
	return False
}

// addLoopFormula lets the atoms of set hold only with support from outside it.
func (c *Copy) addLoopFormula(set []bool) {
	var external []Lit
	for i := range c.program.Rules {
		r := &c.program.Rules[i]
		if !hasHeadIn(r, set) {
			continue
		}
		body := c.body(r, func(l ground.Lit) Lit {
			if l > 0 && set[l] {
				return False
			}
			return c.Lit(l)
		})
		external = append(external, c.support(r, body, func(h ground.Atom) bool { return set[h] }))
	}
	supported := c.formula.Or(external...)
	for a, in := range set {
		if in {
			c.formula.Add(c.atoms[a].Not(), supported)
		}
	}
}
