package ground

import (
	"maps"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// demand finds out, before candidates are ground, which of their head atoms can matter.
//
// An atom that is not observed, and that no ground rule or cost reads, needs no
// rules. If every reader of a predicate takes the arguments from an atom that no
// candidate can change, the others are known in advance. They become facts of a
// second predicate, with which the joins start.
type demand struct {
	wanted map[functor]functor // to that second predicate

	// A context that does more with these than state facts may read any atom.
	dependent map[functor]bool
	opposites map[functor]bool // of the predicates in wanted; even facts of these do
}

// wantedMark starts the name of each second predicate. No user can write it.
const wantedMark = "#wanted "

func wantedAtom(atom syntax.Term) syntax.Term {
	atom.Name = wantedMark + atom.Name
	return atom
}

// restrictHeads sets up c.demand, and returns the statements that derive what the background reads.
func (c *Candidates) restrictHeads(r *candidateReader, statements []*statement, weaks []syntax.Weak) []*statement {
	restricted := c.restrictable(r, statements, weaks)
	var demands []*statement
	for _, s := range statements {
		for _, l := range s.body {
			if l.Kind != syntax.AtomLiteral || !restricted[r.predicateOf(l.Atom)] {
				continue
			}
			if d := c.demandOf(r, s, *l.Atom); d != nil {
				demands = append(demands, d)
			} else {
				delete(restricted, r.predicateOf(l.Atom))
			}
		}
	}
	c.demand = demand{wanted: map[functor]functor{}, dependent: c.dependent, opposites: map[functor]bool{}}
	for _, head := range r.allHeads {
		if head.kind != normalHead || head.family == nil || !restricted[r.predicateOf(head.elements[0].Literal.Atom)] {
			continue
		}
		atom := head.elements[0].Literal.Atom
		r.at = head.pos
		head.wanted = r.literals.find(new(syntax.Atom(wantedAtom(*atom))))
		c.demand.wanted[r.predicateOf(atom)] = head.wanted.reads[0]
		c.demand.opposites[r.opposite(r.predicateOf(atom))] = true
	}
	for _, s := range statements {
		for _, predicate := range s.defines {
			if wanted, ok := c.demand.wanted[predicate]; ok && s.family != nil {
				s.family.wants = true
				s.reads = append(s.reads, read{predicate: wanted, literal: -1})
			}
		}
	}
	return slices.DeleteFunc(demands, func(d *statement) bool {
		atom := d.terms[0]
		atom.Name = atom.Name[len(wantedMark):]
		return !restricted[r.predicateOf(&atom)]
	})
}

// restrictable returns the predicates of normal candidates that only plain literals of the background read.
func (c *Candidates) restrictable(r *candidateReader, statements []*statement, weaks []syntax.Weak) map[functor]bool {
	set := map[functor]bool{}
	var excluded []functor
	for _, head := range r.allHeads {
		for _, e := range head.elements {
			switch {
			case head.family == nil:
			case head.kind == normalHead:
				set[r.predicateOf(e.Literal.Atom)] = true
			default:
				excluded = r.appendPredicates(excluded, e.Literal.Atom)
			}
		}
	}
	for _, s := range statements {
		for _, predicate := range s.defines {
			excluded = append(excluded, r.opposite(predicate))
		}
		if len(s.terms) > 1 || len(s.conditioned) > 0 {
			excluded = append(excluded, s.defines...)
		}
		for _, read := range s.reads {
			if read.nested || s.family != nil || s.guard != 0 {
				excluded = append(excluded, read.predicate)
			}
		}
	}
	for _, predicate := range excluded {
		delete(set, predicate)
	}
	maps.DeleteFunc(set, func(predicate functor, _ bool) bool { return r.sizes(r.opposite(predicate)) > 0 })
	for _, list := range [][]syntax.Weak{weaks, c.weaks} {
		for i := 0; i < len(list) && len(set) > 0; i++ {
			r.at = &list[i].Pos
			if i == 0 || !slices.Equal(list[i].Body, list[i-1].Body) {
				excluded = r.appendReads(excluded[:0], list[i].Body...)
				for _, predicate := range excluded {
					delete(set, predicate)
				}
			}
		}
	}
	return set
}

// demandOf returns a statement that wants all instances of an atom that s can read, or nil.
// One atom of the body must bind its variables, since a product of several could be huge.
func (c *Candidates) demandOf(r *candidateReader, s *statement, atom syntax.Term) *statement {
	r.at = s.pos
	variablesOf := func(l syntax.Literal) map[string]bool { return globalsOf(clause{body: []syntax.Literal{l}}) }
	within := func(inner, outer map[string]bool) bool {
		for name := range inner {
			if !outer[name] {
				return false
			}
		}
		return true
	}
	independent := slices.DeleteFunc(slices.Clone(s.body), func(l syntax.Literal) bool {
		r.tick(1)
		return isNested(l) || l.Kind == syntax.AtomLiteral && c.dependent[r.predicateOf(l.Atom)]
	})
	needed := variablesOf(syntax.Atom(atom))
	bound := needed
	var body []syntax.Literal
	if len(needed) > 0 {
		i := slices.IndexFunc(independent, func(l syntax.Literal) bool {
			return l.IsPositiveAtom() && within(needed, variablesOf(l))
		})
		if i < 0 {
			return nil
		}
		bound = variablesOf(independent[i])
		body = append(body, independent[i])
		independent = slices.Delete(independent, i, i+1)
	}
	for _, l := range independent {
		if within(variablesOf(l), bound) {
			body = append(body, l)
		}
	}
	d := r.newStatement(demandStatement, clause{[]syntax.Term{wantedAtom(atom)}, body}, nil)
	if !r.attempt(func() { r.statement(d, -1) }) {
		return nil
	}
	return d
}

// holdsWith reports whether a context reads no more than the background does.
// Its facts are on top of w, and its other statements are given.
func (d *demand) holdsWith(w *worker, statements []*statement) bool {
	for _, s := range statements {
		if slices.ContainsFunc(s.reads, func(r read) bool { return d.dependent[r.predicate] }) ||
			slices.ContainsFunc(s.defines, func(f functor) bool { return d.dependent[f] || d.opposites[f] }) {
			return false
		}
	}
	return !slices.ContainsFunc(w.touched, func(r *relation) bool { return d.opposites[r.predicate] })
}

func (d *demand) observe(w *worker, atom value) {
	if atom == undefined {
		return
	}
	predicate, args := w.split(atom)
	if wanted, ok := d.wanted[predicate]; ok {
		w.want(w.intern(w.ctx, wanted, args))
	}
}

func (w *worker) want(atom value) {
	if atom != undefined {
		w.deriveFact(atom)
	}
}
