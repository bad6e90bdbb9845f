package refine

import (
	"slices"

	"github.com/loas/loas/ground"
)

// source is the program of one context under all candidates, ready to be copied into the circuit.
type source struct {
	*strata
	guarded *ground.Guarded

	// shared is the part below every choice and guess. It has one value under each
	// hypothesis, so all copies have it in common.
	shared copied

	openStrata      []int32
	openConstraints []int32
	guesses         bool

	parts  []*part // made for the first witness
	partOf []*part // by stratum; nil unless it is open
}

// copied is an interpretation of a source's atoms by literals of the circuit.
type copied struct {
	lits        []ground.Lit // by atom
	isAnswerSet ground.Lit   // if it holds, they are an answer set under the hypothesis

	// guessed are the atoms of strata that guess. Their rules constrain the
	// hypothesis even if nothing reads them.
	guessed []ground.Atom
}

func (c *copied) lit(l ground.Lit) ground.Lit {
	if l < 0 {
		return -c.lits[-l]
	}
	return c.lits[l]
}

// determined reports whether no hypothesis gives the source two answer sets.
func (s *source) determined() bool { return len(s.openStrata) == 0 }

// copier adds one copy to the circuit, stratum by stratum.
type copier struct {
	*source
	copied
	circuit *circuit

	witness    ground.Model // if set, it makes all choices and guesses
	enabled    ground.Lit   // the condition of each rule that guesses
	conditions []ground.Lit // for isAnswerSet

	body, bodies []ground.Lit
	terms        []term
}

// newSource copies the shared part. It takes the literal of each guard from guardOf.
func newSource(c *circuit, guarded *ground.Guarded, layers *strata, guardOf func([]int32) ground.Lit) *source {
	s := &source{strata: layers, guarded: guarded}
	k := copier{source: s, circuit: c}
	k.lits = make([]ground.Lit, guarded.Program.Atoms+1)
	for _, guard := range guarded.Guards {
		k.lits[guard.Atom] = guardOf(guard.Rules)
	}
	for stratum, t := range s.traits {
		s.guesses = s.guesses || t.guesses
		atoms := s.atomsOf.Of(int32(stratum))
		switch {
		case t.open:
			s.openStrata = append(s.openStrata, int32(stratum))
		case len(atoms) > 0 && k.lits[atoms[0]] == 0:
			k.copyStratum(int32(stratum))
		}
	}
	for _, i := range s.rulesOf.Of(0) {
		if s.readsOpen(&s.program.Rules[i]) {
			s.openConstraints = append(s.openConstraints, i)
		} else {
			k.copyConstraint(i)
		}
	}
	s.shared = copied{lits: k.lits, isAnswerSet: c.and(k.conditions...)}
	return s
}

// freeCopy can be any answer set. Unless it is required to be one, it rules out no hypothesis.
func (s *source) freeCopy(c *circuit, required bool) copied {
	k := copier{source: s, circuit: c, enabled: always}
	if s.guesses && !required {
		k.enabled = c.newChoice().Pos()
	}
	return k.copyOpenPart()
}

// guidedCopy makes the choices and guesses of a witness, and derives the rest anew
// under each hypothesis. So it leaves the master nothing to choose, and can be forbidden.
//
// It is the least model of a reduct. Choices outside the witness are left out, and
// a negative literal within a stratum has the witness's value, which the derived
// atom must then have too. A disjunction is shifted: each of its atoms follows if
// the others are false. That finds the witness again unless two share a loop.
func (s *source) guidedCopy(c *circuit, witness ground.Model) copied {
	k := copier{source: s, circuit: c, witness: witness, enabled: always}
	return k.copyOpenPart()
}

// pinnedCopy is the witness itself, which stays an answer set while no guard changes.
func (s *source) pinnedCopy(c *circuit, witness ground.Model) copied {
	pinned := copied{lits: make([]ground.Lit, len(s.shared.lits))}
	for a := range pinned.lits {
		pinned.lits[a] = constant(witness[a])
	}
	var unchanged []ground.Lit
	for _, guard := range s.guarded.Guards {
		unchanged = append(unchanged, s.shared.lit(valueIn(witness, guard.Atom)))
	}
	pinned.isAnswerSet = c.and(unchanged...)
	return pinned
}

// valueIn returns the literal on a that holds in a model.
func valueIn(model ground.Model, a ground.Atom) ground.Lit {
	if model[a] {
		return a.Pos()
	}
	return a.Neg()
}

func (k *copier) copyOpenPart() copied {
	if k.determined() {
		return k.shared
	}
	k.lits = slices.Clone(k.shared.lits)
	k.conditions = []ground.Lit{k.shared.isAnswerSet, k.enabled}
	return k.copyAll(k.openStrata, k.openConstraints)
}

func (k *copier) copyAll(strata, constraints []int32) copied {
	for _, stratum := range strata {
		k.copyStratum(stratum)
	}
	for _, i := range constraints {
		k.copyConstraint(i)
	}
	k.isAnswerSet = k.circuit.and(k.conditions...)
	return k.copied
}

func (k *copier) copyConstraint(rule int32) {
	k.conditions = append(k.conditions, -k.gateOf(&k.program.Rules[rule], k.lit))
}

func (k *copier) copyStratum(stratum int32) {
	t := k.traits[stratum]
	atoms := k.atomsOf.Of(stratum)
	switch {
	case k.witness != nil && (t.guesses || t.cyclic):
		k.copyReduct(stratum)
	case t.cyclic || t.guesses || t.chooses && k.witness == nil:
		k.copyRules(atoms, t.guesses)
	default:
		k.lits[atoms[0]] = k.derives(ground.Atom(atoms[0]), k.lit)
	}
}

// applies reports whether r may derive a, as far as the witness has a say.
func (k *copier) applies(r *ground.Rule, a ground.Atom) bool {
	if r.Choice {
		return k.witness == nil || k.witness[a]
	}
	return k.witness == nil || !slices.ContainsFunc(r.Head, func(h ground.Atom) bool { return h != a && k.witness[h] })
}

// derives returns a gate for "some rule of a applies".
func (k *copier) derives(a ground.Atom, lit func(ground.Lit) ground.Lit) ground.Lit {
	k.bodies = k.bodies[:0]
	for _, i := range k.rulesOf.Of(int32(a)) {
		if r := &k.program.Rules[i]; k.applies(r, a) {
			k.bodies = append(k.bodies, k.gateOf(r, lit))
		}
	}
	return k.circuit.or(k.bodies...)
}

func (k *copier) gateOf(r *ground.Rule, lit func(ground.Lit) ground.Lit) ground.Lit {
	body, possible := k.bodyOf(r, lit)
	if !possible {
		return never
	}
	return k.circuit.gate(body)
}

// bodyOf returns a rule with the body of r in the circuit's literals, or false if
// that cannot hold. A conjunction lasts until the next call.
func (k *copier) bodyOf(r *ground.Rule, lit func(ground.Lit) ground.Lit) (ground.Rule, bool) {
	if r.Weights != nil {
		k.terms = k.terms[:0]
		for i, l := range r.Body {
			k.terms = append(k.terms, term{lit(l), r.Weights[i]})
		}
		return weightBody(k.terms, r.Bound)
	}
	k.body = k.body[:0]
	for _, l := range r.Body {
		switch copied := lit(l); copied {
		case never:
			return ground.Rule{}, false
		case always:
		default:
			k.body = append(k.body, copied)
		}
	}
	return ground.Rule{Body: k.body}, true
}

// copyRules copies a stratum rule by rule, on new atoms.
func (k *copier) copyRules(atoms []int32, guesses bool) {
	for _, a := range atoms {
		k.lits[a] = k.circuit.newAtom().Pos()
	}
	k.circuit.loops = append(k.circuit.loops, loop{k.lits[atoms[0]].Atom(), k.lits[atoms[len(atoms)-1]].Atom()})
	for _, a := range atoms {
		if guesses {
			k.guessed = append(k.guessed, k.lits[a].Atom())
		}
		k.define(ground.Atom(a), k.lit, guesses)
	}
}

// define copies the rules of an atom whose literal is a new atom.
func (k *copier) define(a ground.Atom, lit func(ground.Lit) ground.Lit, conditional bool) {
	head := []ground.Atom{k.lits[a].Atom()}
	for _, i := range k.rulesOf.Of(int32(a)) {
		r := &k.program.Rules[i]
		whole := isDisjunction(r) && k.witness == nil
		if !k.applies(r, a) || whole && r.Head[0] != a {
			continue
		}
		rule, possible := k.bodyOf(r, lit)
		if !possible {
			continue
		}
		if conditional && k.enabled != always {
			rule = k.whenEnabled(rule)
		}
		rule.Body = k.circuit.keep(rule.Body)
		rule.Choice = r.Choice && k.witness == nil
		rule.Head = head
		if whole {
			rule.Head = nil
			for _, h := range r.Head {
				rule.Head = append(rule.Head, k.lits[h].Atom())
			}
		}
		k.circuit.addRule(rule)
	}
}

func (k *copier) whenEnabled(r ground.Rule) ground.Rule {
	r.Body = append(r.Body, k.enabled)
	if r.Weights != nil {
		heaviest := int64(1)
		for _, weight := range r.Weights {
			heaviest += weight
		}
		r.Weights = append(r.Weights, heaviest)
		r.Bound += heaviest
	}
	return r
}

// copyReduct copies a stratum with the guesses of the witness.
//
// An atom that is guessed to be false is false in all bodies too. The first such atom
// that the reduct derives needs none of the others, so it is still caught.
func (k *copier) copyReduct(stratum int32) {
	atoms := k.atomsOf.Of(stratum)
	guessed := k.guessedIn(stratum)
	for _, a := range atoms {
		k.lits[a] = never
		if k.witness[a] || !guessed[ground.Atom(a)] && k.hasRule(ground.Atom(a)) {
			k.lits[a] = k.circuit.newAtom().Pos()
		}
	}
	inReduct := func(l ground.Lit) ground.Lit {
		if l < 0 && guessed[l.Atom()] {
			return constant(k.witness.Holds(l))
		}
		return k.lit(l)
	}
	for _, a := range atoms {
		if k.lits[a] == never {
			k.conditions = append(k.conditions, -k.derives(ground.Atom(a), inReduct))
		} else {
			k.define(ground.Atom(a), inReduct, false)
		}
	}
	for _, a := range atoms {
		if k.witness[a] && guessed[ground.Atom(a)] {
			k.conditions = append(k.conditions, k.lits[a])
			k.lits[a] = always
		}
	}
}

func (k *copier) hasRule(a ground.Atom) bool {
	return slices.ContainsFunc(k.rulesOf.Of(int32(a)), func(i int32) bool { return k.applies(&k.program.Rules[i], a) })
}

// guessedIn returns the atoms of a stratum that it negates or has in a disjunction. It
// adds those that the witness chooses: as constants, they make the rest of the copy small.
func (k *copier) guessedIn(stratum int32) map[ground.Atom]bool {
	guessed := map[ground.Atom]bool{}
	for _, a := range k.atomsOf.Of(stratum) {
		for _, i := range k.rulesOf.Of(a) {
			r := &k.program.Rules[i]
			if isDisjunction(r) || r.Choice && k.witness[a] {
				guessed[ground.Atom(a)] = true
			}
			for _, l := range r.Body {
				if l < 0 && k.stratumOf[l.Atom()] == stratum {
					guessed[l.Atom()] = true
				}
			}
		}
	}
	return guessed
}
