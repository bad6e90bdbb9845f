package sat

import (
	"context"
	"iter"
	"slices"

	"github.com/loas/loas/ground"
)

// AnswerSets yields each answer set of p in which the assumptions hold. An
// error, which is that of ctx, comes last.
func AnswerSets(ctx context.Context, p *ground.Program, assumptions ...ground.Lit) iter.Seq2[ground.Model, error] {
	return func(yield func(ground.Model, error) bool) {
		var e Propagator
		switch e.Propagate(p, assumptions...) {
		case Unique:
			yield(e.Model(), nil)
		case Open:
			s := New()
			c := s.AddProgram(p, True)
			var open []ground.Atom
			for a := ground.Atom(1); int(a) <= p.Atoms; a++ {
				if v := e.Value(a.Pos()); v == Unknown {
					open = append(open, a)
				} else {
					s.Add(c.Lit(a.Pos()) * Lit(v))
				}
			}
			s.Projections(ctx, c, open)(yield)
		}
	}
}

// Projections yields one answer set of c for each way in which the given atoms
// can hold under the assumptions. An error, which is that of ctx, comes last.
func (s *Solver) Projections(ctx context.Context, c *Copy, onto []ground.Atom, assumptions ...Lit) iter.Seq2[ground.Model, error] {
	return func(yield func(ground.Model, error) bool) {
		lits := make([]Lit, len(onto))
		for i, a := range onto {
			lits[i] = c.atoms[a]
		}
		err := s.Enumerate(ctx, lits, assumptions, func() bool { return yield(s.Model(c), nil) })
		if err != nil {
			yield(nil, err)
		}
	}
}

// Enumerate finds one model for each way in which the literals onto can hold
// under the assumptions, and calls visit on it until visit returns false. It
// leaves the Solver's models as they were, and visit may run other queries.
//
// Blocking clauses would make this quadratic. Instead each region of the search
// space holds one known model, and is asked for another; a literal on which the
// two differ splits it in two such regions. That is two queries a model.
func (s *Solver) Enumerate(ctx context.Context, onto, assumptions []Lit, visit func() bool) error {
	if found, err := s.Solve(ctx, assumptions...); !found {
		return err
	}
	type region struct {
		depth int // path[:depth] and side describe it
		side  Lit
		known []Lit
	}
	path := slices.Clone(assumptions)
	todo := []region{{len(path), True, s.asTheyHold(onto)}}
	if !visit() {
		return nil
	}
	d := s.difference(onto)
	for len(todo) > 0 {
		r := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		path = append(path[:r.depth], r.side)
		depth := len(path)
		path = d.from(r.known, onto, path)
		found, err := s.Solve(ctx, path...)
		if err != nil {
			return err
		}
		if !found {
			continue
		}
		split := r.known[slices.IndexFunc(r.known, func(l Lit) bool { return !s.Value(l) })]
		todo = append(todo, region{depth, split, r.known}, region{depth, split.Not(), s.asTheyHold(onto)})
		if !visit() {
			return nil
		}
	}
	return nil
}

// asTheyHold returns lits, each negated if it is false in the last model.
func (s *Solver) asTheyHold(lits []Lit) []Lit {
	held := make([]Lit, len(lits))
	for i, l := range lits {
		held[i] = l * constant(s.Value(l))
	}
	return held
}

// difference is a circuit that tells some literals from their shadows. Setting
// the shadows by assumption excludes one assignment for one query.
type difference struct {
	shadows []Lit
	differ  Lit
}

func (s *Solver) difference(lits []Lit) *difference {
	key := string(s.key(lits))
	if d := s.differs[key]; d != nil {
		return d
	}
	d := &difference{s.NewLits(len(lits)), False}
	for i, l := range lits {
		earlier := d.differ
		d.differ = s.NewLit()
		s.Add(d.differ.Not(), l, d.shadows[i], earlier)
		s.Add(d.differ.Not(), l.Not(), d.shadows[i].Not(), earlier)
	}
	if s.differs == nil {
		s.differs = map[string]*difference{}
	}
	s.differs[key] = d
	return d
}

// from appends the assumptions under which lits cannot all hold as in known.
func (d *difference) from(known, lits, assumptions []Lit) []Lit {
	for i, shadow := range d.shadows {
		assumptions = append(assumptions, shadow*constant(known[i] == lits[i]))
	}
	return append(assumptions, d.differ)
}
