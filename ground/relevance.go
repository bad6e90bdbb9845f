package ground

import (
	"slices"

	"github.com/loas/loas/internal/graph"
	"github.com/loas/loas/internal/grow"
)

// relevance finds the atoms of a program that can affect some given ones, or whether there is an answer set.
//
// These are all that the given atoms, the constraints and the loops through
// negation depend on. They split the program, and what lies above them is
// stratified once nothing is chosen, so it extends each of their answer sets.
type relevance struct {
	rules     []Rule
	definedBy graph.Adjacency
	relevant  []bool // by atom
	waiting   []Atom
}

func (v *relevance) reset(atoms int, rules []Rule) {
	v.rules = rules
	v.relevant = grow.Zeroed(v.relevant, atoms+1)
	v.definedBy.Build(atoms+1, func(add func(from, to int32)) {
		for i := range rules {
			for _, a := range rules[i].Head {
				add(int32(a), int32(i))
			}
		}
	})
}

// need makes the atoms of lits relevant. It passes over guards and truth values.
func (v *relevance) need(lits ...Lit) {
	for _, l := range lits {
		if a := l.Atom(); a.Pos() < firstGuard && a != 0 && !v.relevant[a] {
			v.relevant[a] = true
			v.waiting = append(v.waiting, a)
		}
	}
}

// complete adds the atoms that can affect whether there is an answer set, and all that is depended on.
func (v *relevance) complete(m *machine) {
	for i := range v.rules {
		if r := &v.rules[i]; len(r.Head) == 0 {
			m.tick(1)
			v.need(r.Body...)
		}
	}
	v.spread(m)
	v.needNegativeLoops()
	v.spread(m)
}

func (v *relevance) spread(m *machine) {
	for len(v.waiting) > 0 {
		last := len(v.waiting) - 1
		a := v.waiting[last]
		v.waiting = v.waiting[:last]
		for _, i := range v.definedBy.Of(int32(a)) {
			r := &v.rules[i]
			m.tick(len(r.Head))
			v.need(r.Body...)
			for _, other := range r.Head {
				v.need(other.Pos())
			}
		}
	}
}

func (v *relevance) keeps(r *Rule) bool { return len(r.Head) == 0 || v.relevant[r.Head[0]] }

func (v *relevance) needNegativeLoops() {
	undecided := func(l Lit) bool { return l < firstGuard && !v.relevant[l.Atom()] }
	var rest []*Rule
	negation := false
	for i := range v.rules {
		if r := &v.rules[i]; !v.keeps(r) && !r.Choice && (len(r.Head) > 1 || slices.ContainsFunc(r.Body, undecided)) {
			rest = append(rest, r)
			negation = negation || slices.ContainsFunc(r.Body, func(l Lit) bool { return l < 0 && undecided(l) })
		}
	}
	if !negation {
		return
	}
	var needs graph.Adjacency
	needs.Build(len(v.relevant), func(add func(from, to int32)) {
		for _, r := range rest {
			for i, a := range r.Head {
				add(int32(a), int32(r.Head[(i+1)%len(r.Head)]))
			}
			for _, l := range r.Body {
				if undecided(l) {
					add(int32(r.Head[0]), int32(l.Atom()))
				}
			}
		}
	})
	part, _ := graph.Components(len(v.relevant), needs.Of)
	for _, r := range rest {
		if slices.ContainsFunc(r.Body, func(l Lit) bool { return l < 0 && part[-l] == part[r.Head[0]] }) {
			v.need(r.Head[0].Pos())
		}
	}
}
