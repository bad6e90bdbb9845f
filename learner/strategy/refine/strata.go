package refine

import (
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/graph"
)

// strata is a ground program split into the components of its dependency graph,
// each numbered after all that it reads.
type strata struct {
	program     *ground.Program
	rulesOf     graph.Adjacency // by atom: the rules with it in the head. Those of atom 0 are the constraints
	stratumOf   []int32         // by atom
	atomsOf     graph.Adjacency // by stratum
	traits      []traits        // by stratum
	disjunctive bool
}

type traits struct {
	cyclic  bool
	chooses bool // it has a choice rule

	// It has a disjunction or a cycle through negation. Only such a stratum can
	// fail to have an answer set.
	guesses bool

	open bool // it chooses or guesses, or reads a stratum that does
}

func newStrata(p *ground.Program) *strata {
	s := &strata{program: p}
	atoms := p.Atoms + 1
	s.rulesOf.Build(atoms, func(add func(from, to int32)) {
		for i := range p.Rules {
			r := &p.Rules[i]
			for _, a := range r.Head {
				add(int32(a), int32(i))
			}
			if len(r.Head) == 0 && !r.Choice {
				add(0, int32(i))
			}
		}
	})
	var reads graph.Adjacency
	reads.Build(atoms, func(add func(from, to int32)) {
		for i := range p.Rules {
			r := &p.Rules[i]
			for k, a := range r.Head {
				for _, l := range r.Body {
					add(int32(a), int32(l.Atom()))
				}
				if isDisjunction(r) {
					add(int32(a), int32(r.Head[(k+1)%len(r.Head)]))
				}
			}
		}
	})
	var count int32
	s.stratumOf, count = graph.Components(atoms, reads.Of)
	s.atomsOf.Build(int(count), func(add func(from, to int32)) {
		for a := 1; a < atoms; a++ {
			add(s.stratumOf[a], int32(a))
		}
	})
	s.traits = make([]traits, count)
	for stratum := range count {
		s.findTraits(stratum)
	}
	return s
}

func isDisjunction(r *ground.Rule) bool { return len(r.Head) > 1 && !r.Choice }

func (s *strata) findTraits(stratum int32) {
	t := &s.traits[stratum]
	for _, a := range s.atomsOf.Of(stratum) {
		for _, i := range s.rulesOf.Of(a) {
			r := &s.program.Rules[i]
			t.chooses = t.chooses || r.Choice
			if isDisjunction(r) {
				t.guesses = true
				s.disjunctive = true
			}
			for _, l := range r.Body {
				read := s.stratumOf[l.Atom()]
				t.cyclic = t.cyclic || read == stratum
				t.guesses = t.guesses || read == stratum && l < 0
				t.open = t.open || s.traits[read].open
			}
		}
	}
	t.open = t.open || t.chooses || t.guesses
}

func (s *strata) readsOpen(r *ground.Rule) bool {
	return slices.ContainsFunc(r.Body, func(l ground.Lit) bool { return s.traits[s.stratumOf[l.Atom()]].open })
}
