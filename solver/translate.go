package solver

import (
	"context"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/grow"
	"github.com/loas/loas/solver/internal/cdcl"
)

// translation is the working memory for turning a program into its completion:
// each rule holds, and each true atom has a rule that supports it.
type translation struct {
	definitions []int32    // by atom: how many heads it stands in
	bodies      []cdcl.Lit // by rule that has a head
	supports    []cdcl.Lit // of all atoms, one after another
	end         []int32    // by atom: where its supports end, so far
	sums        weightBodies
	lits        []cdcl.Lit
	heads       []cdcl.Lit
}

// noLit marks an atom that has no literal yet.
const noLit = ^cdcl.Lit(0)

// wideDisjunction is the number of atoms past which counting the true ones is
// cheaper than naming the others for each.
const wideDisjunction = 12

// translate adds the atoms and rules of p that s does not have yet.
func (s *Solver) translate(ctx context.Context, p *ground.Program, fixed []ground.Lit) error {
	t := &s.translation
	firstAtom := len(s.atoms)
	firstRule := len(t.bodies)
	t.sums.reset()
	t.bodies = grow.ToLength(t.bodies, len(p.Rules))
	s.engine.Reserve(p.Atoms + 1 - firstAtom + (len(p.Rules)-firstRule)/2)
	s.prepareAtoms(p.Atoms, p.Rules[firstRule:], fixed)
	for _, l := range fixed {
		s.engine.Add(s.lit(l)) // false if the program, or another of them, says otherwise
	}
	for i := firstRule; i < len(p.Rules); i++ {
		r := &p.Rules[i]
		if s.isConstraint(r) {
			s.forbid(r)
			t.bodies[i] = cdcl.False
			for _, a := range derivable(r) {
				t.addSupport(a, cdcl.False)
			}
		} else {
			t.bodies[i] = s.body(r)
			s.addRule(r, t.bodies[i])
		}
		if err := s.engine.Poll(ctx); err != nil {
			return err
		}
	}
	for a := firstAtom; a <= p.Atoms; a++ {
		t.lits = append(t.lits[:0], s.atom(ground.Atom(a)).Not())
		t.lits = append(t.lits, t.supports[t.end[a-1]:t.end[a]]...)
		s.engine.Add(t.lits...)
		if err := s.engine.Poll(ctx); err != nil {
			return err
		}
	}
	return t.sums.addAll(ctx, &s.engine)
}

// prepareAtoms fixes the new atoms whose value is plain to see, and makes room for
// their supports.
func (s *Solver) prepareAtoms(atoms int, rules []ground.Rule, fixed []ground.Lit) {
	t := &s.translation
	first := len(s.atoms)
	t.definitions = grow.Zeroed(t.definitions, atoms+1)
	s.atoms = grow.ToLength(s.atoms, atoms+1)
	for a := first; a <= atoms; a++ {
		s.atoms[a] = noLit
	}
	for _, l := range fixed {
		s.atoms[l.Atom()] = constant(l > 0)
	}
	for i := range rules {
		r := &rules[i]
		for _, a := range derivable(r) {
			t.definitions[a]++
		}
		isUnit := len(r.Head) == 0 && !r.Choice && len(r.Body) == 1 && r.Weights == nil
		if isUnit && int(r.Body[0].Atom()) >= first {
			s.atoms[r.Body[0].Atom()] = constant(r.Body[0] < 0)
		}
	}
	t.end = grow.Zeroed(t.end, atoms+1)
	var total int32
	for a := first; a <= atoms; a++ {
		t.end[a] = total
		total += t.definitions[a]
		if t.definitions[a] == 0 {
			s.atoms[a] = cdcl.False
		}
	}
	t.supports = grow.Zeroed(t.supports, int(total))
}

func constant(value bool) cdcl.Lit {
	if value {
		return cdcl.True
	}
	return cdcl.False
}

func (t *translation) addSupport(a ground.Atom, support cdcl.Lit) {
	t.supports[t.end[a]] = support
	t.end[a]++
}

// atom returns the literal of a, which it makes on first use.
func (s *Solver) atom(a ground.Atom) cdcl.Lit {
	if s.atoms[a] == noLit {
		s.atoms[a] = s.engine.NewLit()
	}
	return s.atoms[a]
}

// bodyLits returns the literals of the body of r, until the next call.
func (s *Solver) bodyLits(r *ground.Rule) []cdcl.Lit {
	t := &s.translation
	for _, l := range r.Body {
		s.atom(l.Atom())
	}
	t.lits = s.appendLits(t.lits[:0], r.Body)
	return t.lits
}

// body returns a literal that holds exactly when the body of r does.
func (s *Solver) body(r *ground.Rule) cdcl.Lit {
	if r.Weights == nil {
		return s.gates.and(s.bodyLits(r)...)
	}
	return s.translation.sums.atLeast(&s.gates, s.bodyLits(r), r.Weights, r.Bound)
}

// isConstraint reports whether r only says that its body is false.
func (s *Solver) isConstraint(r *ground.Rule) bool {
	mayHold := func(a ground.Atom) bool { return s.atoms[a] != cdcl.False }
	return !r.Choice && !slices.ContainsFunc(derivable(r), mayHold)
}

// derivable returns the head of r, or nothing for "a :- ..., not a", an old way to write a constraint.
func derivable(r *ground.Rule) []ground.Atom {
	if len(r.Head) == 1 && !r.Choice && r.Weights == nil && slices.Contains(r.Body, r.Head[0].Neg()) {
		return nil
	}
	return r.Head
}

// forbid makes the body of r false, with no variable for it if it can.
func (s *Solver) forbid(r *ground.Rule) {
	if r.Weights != nil {
		s.engine.Add(s.body(r).Not())
		return
	}
	if slices.ContainsFunc(r.Body, s.isFixedFalse) {
		return
	}
	clause := s.bodyLits(r)
	for i, l := range clause {
		clause[i] = l.Not()
	}
	s.engine.Add(clause...)
}

func (s *Solver) isFixedFalse(l ground.Lit) bool { return s.atoms[l.Atom()] == constant(l < 0) }

func (s *Solver) addRule(r *ground.Rule, body cdcl.Lit) {
	t := &s.translation
	switch {
	case r.Choice:
		for _, a := range r.Head {
			s.atom(a)
			t.addSupport(a, body)
		}
	case len(r.Head) == 1:
		a := r.Head[0]
		// An atom with one rule is equivalent to its body, and needs no variable.
		if t.definitions[a] == 1 && s.atoms[a] == noLit {
			s.atoms[a] = body
		}
		s.engine.Add(body.Not(), s.atom(a))
		t.addSupport(a, body)
	default:
		s.addDisjunction(r, body)
	}
}

// addDisjunction lets a disjunction support an atom only if no other of its atoms is true.
func (s *Solver) addDisjunction(r *ground.Rule, body cdcl.Lit) {
	t := &s.translation
	distinct := slices.Compact(slices.Sorted(slices.Values(r.Head)))
	heads := t.heads[:0]
	for _, a := range distinct {
		heads = append(heads, s.atom(a))
	}
	t.heads = append(heads, body.Not())
	s.engine.Add(t.heads...)
	if len(distinct) <= wideDisjunction {
		for _, a := range r.Head {
			t.addSupport(a, s.unlessOtherHead(r, body, func(h ground.Atom) bool { return h != a }))
		}
		return
	}
	several := t.sums.atLeast(&s.gates, heads, slices.Repeat([]int64{1}, len(heads)), 2)
	support := s.gates.and(body, several.Not())
	for _, a := range r.Head {
		t.addSupport(a, support)
	}
}

// unlessOtherHead returns a literal for "body, and none of those head atoms of r that other picks".
func (s *Solver) unlessOtherHead(r *ground.Rule, body cdcl.Lit, other func(ground.Atom) bool) cdcl.Lit {
	t := &s.translation
	t.lits = append(t.lits[:0], body)
	for _, a := range r.Head {
		if other(a) {
			t.lits = append(t.lits, s.atoms[a].Not())
		}
	}
	return s.gates.and(t.lits...)
}
