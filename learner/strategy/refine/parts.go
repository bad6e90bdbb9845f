package refine

import (
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/graph"
)

// part is open strata of a source that share no rule with the others. Answer sets of
// the parts combine freely, so a few witnesses of each stand for very many of the whole.
type part struct {
	strata      []int32
	constraints []int32

	known []copied        // guided copies, which mean something only on this part
	seen  map[string]bool // their witnesses, on its atoms
}

func (s *source) split() {
	firstOpen := func(r *ground.Rule) int32 {
		at := slices.IndexFunc(r.Body, func(l ground.Lit) bool { return s.traits[s.stratumOf[l.Atom()]].open })
		return s.stratumOf[r.Body[at].Atom()]
	}
	var neighbours graph.Adjacency
	neighbours.Build(len(s.traits), func(add func(from, to int32)) {
		join := func(stratum int32, r *ground.Rule) {
			for _, l := range r.Body {
				if read := s.stratumOf[l.Atom()]; read != stratum && s.traits[read].open {
					add(stratum, read)
					add(read, stratum)
				}
			}
		}
		for _, stratum := range s.openStrata {
			for _, a := range s.atomsOf.Of(stratum) {
				for _, i := range s.rulesOf.Of(a) {
					join(stratum, &s.program.Rules[i])
				}
			}
		}
		for _, i := range s.openConstraints {
			join(firstOpen(&s.program.Rules[i]), &s.program.Rules[i])
		}
	})
	component, count := graph.Components(len(s.traits), neighbours.Of)
	byComponent := make([]*part, count)
	s.partOf = make([]*part, len(s.traits))
	for _, stratum := range s.openStrata {
		p := byComponent[component[stratum]]
		if p == nil {
			p = &part{seen: map[string]bool{}}
			byComponent[component[stratum]] = p
			s.parts = append(s.parts, p)
		}
		p.strata = append(p.strata, stratum)
		s.partOf[stratum] = p
	}
	for _, i := range s.openConstraints {
		p := s.partOf[firstOpen(&s.program.Rules[i])]
		p.constraints = append(p.constraints, i)
	}
}

// addWitness makes a guided copy of each part on which an answer set is new.
func (s *source) addWitness(c *circuit, witness ground.Model) {
	if s.partOf == nil {
		s.split()
	}
	k := copier{source: s, circuit: c, witness: witness, enabled: always}
	k.lits = slices.Clone(s.shared.lits)
	for _, p := range s.parts {
		if key := s.valuesOn(p, witness); !p.seen[key] {
			p.seen[key] = true
			k.conditions = k.conditions[:0]
			p.known = append(p.known, k.copyAll(p.strata, p.constraints))
		}
	}
}

func (s *source) valuesOn(p *part, model ground.Model) string {
	var values []byte
	for _, stratum := range p.strata {
		for _, a := range s.atomsOf.Of(stratum) {
			values = append(values, byte(constant(model[a])))
		}
	}
	return string(values)
}

// hasKnownAnswerSet returns a literal for "on each part, a known copy is an answer set with the assumed literals".
func (s *source) hasKnownAnswerSet(c *circuit, assumed []ground.Lit) ground.Lit {
	all := []ground.Lit{s.shared.isAnswerSet}
	assumedOn := map[*part][]ground.Lit{}
	for _, l := range assumed {
		if p := s.partOf[s.stratumOf[l.Atom()]]; p != nil {
			assumedOn[p] = append(assumedOn[p], l)
		} else {
			all = append(all, s.shared.lit(l))
		}
	}
	var copies, conditions []ground.Lit
	for _, p := range s.parts {
		copies = copies[:0]
		for _, known := range p.known {
			conditions = append(conditions[:0], known.isAnswerSet)
			for _, l := range assumedOn[p] {
				conditions = append(conditions, known.lit(l))
			}
			copies = append(copies, c.and(conditions...))
		}
		all = append(all, c.or(copies...))
	}
	return c.and(all...)
}
