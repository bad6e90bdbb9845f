package sat

import (
	"slices"

	"github.com/loas/loas/ground"
)

// Verdict is what propagation alone can say about a program's answer sets.
type Verdict int

const (
	Open     Verdict = iota // there may be any number: search is needed
	Conflict                // there is none
	Unique                  // there is exactly one
)

// Truth is the value of a literal in a partial assignment.
type Truth int8

const (
	IsFalse Truth = -1
	Unknown Truth = 0
	IsTrue  Truth = 1
)

// Propagator draws the conclusions that need no search: unit propagation on a
// program's completion, and the falsity of unfounded atoms. The zero value is
// ready. It reuses its memory from one program to the next.
type Propagator struct {
	program       *ground.Program
	heads, bodies adjacency // the rules that have an atom in that part
	values        []Truth   // by atom
	blocked       []bool    // by rule: its body is false
	rules, atoms  worklist
	assigned      int
	conflict      bool
	derivation
}

// Propagate finds what holds in every answer set of p that satisfies the
// assumptions. Calls with the same p, which must not change, share its index.
func (e *Propagator) Propagate(p *ground.Program, assumptions ...ground.Lit) Verdict {
	if e.program != p {
		e.load(p)
	}
	clear(e.values)
	clear(e.blocked)
	e.assigned, e.conflict = 0, false
	e.rules.fill(0, len(p.Rules))
	e.atoms.fill(1, p.Atoms+1)
	for _, l := range assumptions {
		e.assign(l)
	}
	for e.settle() {
		if e.dropUnfounded() {
			continue
		}
		if e.assigned == p.Atoms && e.surelyMinimal() {
			return Unique
		}
		return Open
	}
	return Conflict
}

// Value returns what the last Propagate, unless it met a conflict, found of l.
func (e *Propagator) Value(l ground.Lit) Truth {
	if l < 0 {
		return -e.values[-l]
	}
	return e.values[l]
}

// Model returns the atoms found true: after Unique, the answer set.
func (e *Propagator) Model() ground.Model {
	m := make(ground.Model, len(e.values))
	for a, v := range e.values {
		m[a] = v == IsTrue
	}
	return m
}

func (e *Propagator) load(p *ground.Program) {
	e.program = p
	e.values = zeroed(e.values, p.Atoms+1)
	e.blocked = zeroed(e.blocked, len(p.Rules))
	e.heads.build(p.Atoms+1, func(add func(from, to int32)) {
		for i := range p.Rules {
			for _, a := range p.Rules[i].Head {
				add(int32(a), int32(i))
			}
		}
	})
	e.bodies.build(p.Atoms+1, func(add func(from, to int32)) {
		for i := range p.Rules {
			for _, l := range p.Rules[i].Body {
				add(int32(l.Atom()), int32(i))
			}
		}
	})
}

func (e *Propagator) assign(l ground.Lit) {
	if v := e.Value(l); v != Unknown {
		e.conflict = e.conflict || v == IsFalse
		return
	}
	a := int32(l.Atom())
	e.values[a] = IsTrue
	if l < 0 {
		e.values[a] = IsFalse
	}
	e.assigned++
	for _, i := range e.heads.of(a) {
		e.rules.push(i)
	}
	for _, i := range e.bodies.of(a) {
		e.rules.push(i)
	}
	e.atoms.push(a)
}

// settle propagates to a fixed point and reports whether there is no conflict.
func (e *Propagator) settle() bool {
	for !e.conflict {
		if i, ok := e.rules.pop(); ok {
			e.visitRule(i)
		} else if a, ok := e.atoms.pop(); ok {
			e.visitAtom(ground.Atom(a))
		} else {
			return true
		}
	}
	return false
}

// bound returns the weight that the body of r must reach.
func bound(r *ground.Rule) int64 {
	if r.Weights == nil {
		return int64(len(r.Body))
	}
	return r.Bound
}

func weight(r *ground.Rule, i int) int64 {
	if r.Weights == nil {
		return 1
	}
	return r.Weights[i]
}

// margins returns by how much the body of r exceeds its bound at least and at most.
func (e *Propagator) margins(r *ground.Rule) (least, most int64) {
	least, most = -bound(r), -bound(r)
	for i, l := range r.Body {
		switch e.Value(l) {
		case IsTrue:
			least += weight(r, i)
			fallthrough
		case Unknown:
			most += weight(r, i)
		}
	}
	return least, most
}

// visitRule keeps rule i satisfied.
func (e *Propagator) visitRule(i int32) {
	if e.blocked[i] {
		return
	}
	r := &e.program.Rules[i]
	least, most := e.margins(r)
	e.blocked[i] = most < 0
	var possible int
	var last ground.Atom
	for _, a := range r.Head {
		if e.values[a] != IsFalse {
			e.atoms.push(int32(a))
			if a != last {
				possible, last = possible+1, a
			}
		}
	}
	switch {
	case r.Choice || most < 0 || possible > 1:
	case possible == 1:
		if least >= 0 {
			e.assign(last.Pos())
		}
	case least >= 0:
		e.conflict = true
	default:
		for j, l := range r.Body {
			if e.Value(l) == Unknown && least+weight(r, j) >= 0 {
				e.assign(-l)
			}
		}
	}
}

// visitAtom keeps a supported.
func (e *Propagator) visitAtom(a ground.Atom) {
	if e.values[a] == IsFalse {
		return
	}
	var only *ground.Rule
	for _, i := range e.heads.of(int32(a)) {
		r := &e.program.Rules[i]
		if e.blocked[i] || e.satisfiedWithout(r, a) {
			continue
		}
		if only != nil || e.values[a] == Unknown {
			return
		}
		only = r
	}
	if only == nil {
		e.assign(a.Neg())
		return
	}
	_, most := e.margins(only)
	for j, l := range only.Body {
		if e.Value(l) == Unknown && most < weight(only, j) {
			e.assign(l)
		}
	}
	if !only.Choice {
		for _, h := range only.Head {
			if h != a {
				e.assign(h.Neg())
			}
		}
	}
}

// satisfiedWithout reports whether r is a disjunction with a true atom besides a.
func (e *Propagator) satisfiedWithout(r *ground.Rule, a ground.Atom) bool {
	return !r.Choice && slices.ContainsFunc(r.Head, func(h ground.Atom) bool { return h != a && e.values[h] == IsTrue })
}

// worklist is a queue that holds each number at most once.
type worklist struct {
	items  []int32
	next   int
	queued []bool
}

func (w *worklist) fill(from, to int) {
	w.items, w.next, w.queued = w.items[:0], 0, zeroed(w.queued, to)
	for i := from; i < to; i++ {
		w.push(int32(i))
	}
}

func (w *worklist) push(i int32) {
	if !w.queued[i] {
		w.queued[i] = true
		w.items = append(w.items, i)
	}
}

func (w *worklist) pop() (int32, bool) {
	if w.next == len(w.items) {
		w.items, w.next = w.items[:0], 0
		return 0, false
	}
	i := w.items[w.next]
	w.next++
	w.queued[i] = false
	return i, true
}
