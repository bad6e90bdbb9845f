package space

import (
	"context"
	"math/bits"
	"slices"
)

// selfMaps describes the substitutions of variables for variables, other than
// the identity, that send each literal of a body to one of its literals.
type selfMaps struct {
	symmetric bool // one of them only renames
	shrinking []shrinking
}

func (s selfMaps) exist() bool { return s.symmetric || len(s.shrinking) > 0 }

// shrinking is a substitution that merges variables, and so sends the body into its literals that
// have only the reached ones. If it fixes the variables of the head, the rule with just those literals
// is part of the whole rule and holds an instance of it, so the two mean the same in any program.
type shrinking struct{ fixed, reached uint64 }

// selfMapper searches for selfMaps.
type selfMapper struct {
	body
	sameTypes bool // a variable may go only to one of its own type
	firstOnly bool

	ctx   context.Context
	image [maxVariables]uint8
	steps int
	found selfMaps
}

// search also returns the steps that it took.
func (m *selfMapper) search(ctx context.Context, b body) (selfMaps, int) {
	m.ctx = ctx
	m.body = b
	m.steps = 0
	m.found = selfMaps{}
	for i := 1; i < len(b.literals); i++ {
		if b.literals[i].shape == b.literals[i-1].shape { // or else each literal can go only to itself
			m.send(0, 0)
			break
		}
	}
	return m.found, m.steps
}

// send tries each target for one literal, given the variables that have an image.
func (m *selfMapper) send(position int, mapped uint64) {
	if position == len(m.literals) {
		m.record()
		return
	}
	if m.steps > maxRuleAttempts || m.ctx.Err() != nil {
		return // the generator is about to give up
	}
	literal := m.literals[position]
	for _, target := range m.literals {
		if m.firstOnly && m.found.exist() {
			return
		}
		if target.shape != literal.shape {
			continue
		}
		if more, ok := m.match(literal, target, mapped); ok {
			m.steps++
			m.send(position+1, more)
		}
	}
}

func (m *selfMapper) match(literal, target filled, mapped uint64) (_ uint64, ok bool) {
	for gap, v := range literal.variables {
		to := target.variables[gap]
		if mapped&(1<<v) != 0 && m.image[v] != to || m.sameTypes && m.types[v] != m.types[to] {
			return 0, false
		}
		m.image[v] = to
		mapped |= 1 << v
	}
	return mapped, true
}

func (m *selfMapper) record() {
	var fixed, reached uint64
	for v, to := range m.image[:len(m.types)] {
		reached |= 1 << to
		if int(to) == v {
			fixed |= 1 << v
		}
	}
	switch len(m.types) {
	case bits.OnesCount64(fixed):
	case bits.OnesCount64(reached):
		m.found.symmetric = true
	default:
		m.steps += len(m.found.shrinking) / deadEndsPerAttempt
		covers := func(s shrinking) bool { return s.reached == reached && fixed&^s.fixed == 0 }
		if !slices.ContainsFunc(m.found.shrinking, covers) {
			m.found.shrinking = append(m.found.shrinking, shrinking{fixed, reached})
		}
	}
}
