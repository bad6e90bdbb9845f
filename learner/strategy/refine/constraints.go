package refine

import (
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/grow"
)

// constraints is the part of a circuit that the requirements so far can see, as a
// program that only grows. Its guards are free: see master for their meaning.
//
// It also notes which values of each atom can help. Take an answer set, and move
// guards only toward values that can help, or away from those that cannot. With the
// same choices, every other atom then moves in that way too, so all constraints
// still hold and no penalty rises. That is what lets one option stand in for another.
type constraints struct {
	circuit *circuit
	program ground.Program
	atoms   []atomState // by atom of the circuit

}

type atomState struct {
	number ground.Atom // in program; 0 while it is not there

	trueHelps, falseHelps bool
	isTrue, isFalse       bool // in every answer set
}

func (k *constraints) state(a ground.Atom) *atomState {
	k.atoms = grow.ToLength(k.atoms, len(k.circuit.nodes))
	return &k.atoms[a]
}

func (k *constraints) isKnown(l ground.Lit) bool {
	s := k.state(l.Atom())
	return l > 0 && s.isTrue || l < 0 && s.isFalse
}

// newAtom returns an atom of the program that has no counterpart in the circuit.
func (k *constraints) newAtom() ground.Atom {
	k.program.Atoms++
	return ground.Atom(k.program.Atoms)
}

func (k *constraints) addRule(r ground.Rule) {
	k.program.Rules = append(grow.Doubling(k.program.Rules, 1), r)
}

// favour notes that it can help if l holds, and returns l as a literal of the program.
func (k *constraints) favour(l ground.Lit) ground.Lit {
	k.markHelpful(l)
	return k.include(l)
}

// includeGuesses adds atoms that restrict the answer sets whether or not anything reads them.
func (k *constraints) includeGuesses(atoms []ground.Atom) {
	for _, a := range atoms {
		k.favour(a.Pos())
		k.favour(a.Neg())
	}
}

func (k *constraints) markHelpful(l ground.Lit) {
	s := k.state(l.Atom())
	helps := &s.trueHelps
	if l < 0 {
		helps = &s.falseHelps
	}
	if *helps {
		return
	}
	*helps = true
	markBody := func(body []ground.Lit) {
		for _, input := range body {
			if l < 0 {
				input = -input
			}
			k.markHelpful(input)
		}
	}
	n := &k.circuit.nodes[l.Atom()]
	markBody(n.inputs)
	for i := range n.rules {
		// A choice need not be taken, so it never helps to lose one.
		if r := &n.rules[i]; l > 0 || !r.Choice {
			markBody(r.Body)
		}
	}
}

// include adds the definition of l's atom to the program, after those of its inputs where it can.
func (k *constraints) include(l ground.Lit) ground.Lit {
	if l < 0 {
		return -k.include(-l)
	}
	if number := k.state(l.Atom()).number; number != 0 {
		return number.Pos()
	}
	number := k.newAtom()
	k.state(l.Atom()).number = number
	n := &k.circuit.nodes[l]
	head := []ground.Atom{number}
	if n.inputs != nil {
		k.addRule(ground.Rule{Head: head, Body: k.includeAll(n.inputs)})
	}
	for _, r := range n.rules {
		others := r.Head[1:]
		r.Body = k.includeAll(r.Body)
		r.Head = head
		for _, a := range others {
			r.Head = append(slices.Clip(r.Head), k.include(a.Pos()).Atom())
		}
		k.addRule(r)
	}
	return number.Pos()
}

func (k *constraints) includeAll(lits []ground.Lit) []ground.Lit {
	included := k.circuit.keep(lits)
	for i, l := range lits {
		included[i] = k.include(l)
	}
	return included
}

// forbid adds the constraint that not all of body holds.
func (k *constraints) forbid(body ...ground.Lit) {
	for _, l := range body {
		k.markHelpful(-l)
	}
	k.addRule(ground.Rule{Body: k.includeAll(body)})
}

// require makes l hold. It takes conjunctions apart, so that they need no atoms,
// and so that guards which must be false come to light.
func (k *constraints) require(l ground.Lit) {
	for units := []ground.Lit{l}; len(units) > 0; {
		forbidden, implied := k.fix(units)
		units = nil
		for i, body := range slices.Concat(forbidden, implied) {
			if slices.ContainsFunc(body, func(l ground.Lit) bool { return k.isKnown(-l) }) {
				continue
			}
			open := slices.DeleteFunc(slices.Clone(body), k.isKnown)
			if len(open) == 1 {
				units = append(units, -open[0])
			} else if i < len(forbidden) {
				k.forbid(open...)
			}
		}
	}
}

// fix makes literals true, but for conjunctions that must be false, whose inputs it
// returns as forbidden. The implied bodies are false already, by the rules of the program.
func (k *constraints) fix(units []ground.Lit) (forbidden, implied [][]ground.Lit) {
	for next := 0; next < len(units); next++ {
		l := units[next]
		if k.isKnown(l) {
			continue
		}
		if k.isKnown(-l) {
			k.forbid()
			return nil, nil
		}
		s := k.state(l.Atom())
		s.isTrue = l > 0
		s.isFalse = l < 0
		n := &k.circuit.nodes[l.Atom()]
		switch {
		case n.inputs != nil && l > 0:
			units = append(units, n.inputs...)
		case n.inputs != nil:
			forbidden = append(forbidden, n.inputs)
		default:
			k.forbid(-l)
			for _, r := range n.rules {
				if l < 0 && !r.Choice && len(r.Head) == 1 && r.Weights == nil {
					implied = append(implied, r.Body)
				}
			}
		}
	}
	return forbidden, implied
}
