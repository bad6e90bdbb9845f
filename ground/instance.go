package ground

import (
	"context"
	"math"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// Instance is a background ground with one context. It takes four bytes for
// each fact of its own, and is safe for concurrent use. Instances share parts
// of their programs, so those must not be changed.
type Instance struct {
	Program Program

	g      *Grounder
	atoms  []value // beyond those of the Grounder's base
	states []Lit   // of each atom, or nil if all are facts
}

// Decided reports whether grounding alone found the one answer set. Then the
// program has no rules, and nil serves as its Model.
func (in *Instance) Decided() bool { return len(in.Program.Rules) == 0 }

// Inconsistent reports whether grounding alone showed that there is no answer
// set. Then the program is one empty constraint.
func (in *Instance) Inconsistent() bool { return in.Program.contradiction() }

func (in *Instance) state(i int) Lit {
	if in.states == nil {
		return always
	}
	return in.states[i]
}

func (in *Instance) holds(i int, m Model) bool {
	state := in.state(i)
	return state == always || m != nil && m[state]
}

// Truth is what grounding knows of an atom.
type Truth uint8

// An Open atom is true in those answer sets that hold its literal.
const (
	False Truth = iota
	True
	Open
)

// Lookup evaluates a ground atom, such as p(1+1), and says whether it holds.
// The literal is 0 unless the atom is Open. Errors have no position.
func (in *Instance) Lookup(atom syntax.Term) (_ Truth, _ Lit, err error) {
	m := in.g.newMachine()
	defer m.catch(&err)
	m.begin(context.Background(), math.MaxInt64)
	v := m.groundAtom(&atom)
	state := stateOf(in.g.baseState, v)
	if i := slices.Index(in.atoms, v); i >= 0 {
		state = in.state(i)
	}
	switch state {
	case 0, never:
		return False, 0, nil
	case always:
		return True, 0, nil
	}
	return Open, state, nil
}

// groundAtom evaluates an atom that has no variable, interval or pool.
func (m *machine) groundAtom(atom *syntax.Term) value {
	if atom.IsAtom() && atom.IsValue() {
		return m.constantAtom(atom)
	}
	p := planner{machine: m}
	p.predicateOf(atom)
	return p.single(atom, p.atom)
}
