package sat

import (
	"slices"

	"github.com/loas/loas/ground"
)

// derivation is the working memory of [Propagator.derivable].
type derivation struct {
	derived []bool
	missing []int64 // by rule: the weight that its body still lacks
	fresh   []int32
}

// reading says what a disjunction derives.
type reading bool

const (
	generous reading = false // any of its atoms: never too few
	shifted  reading = true  // an atom only if no other is true: never too many
)

// derivable returns the atoms that can be derived bottom-up without using a
// false literal. The result is valid until the next call.
func (e *Propagator) derivable(how reading) []bool {
	rules := e.program.Rules
	e.derived = zeroed(e.derived, len(e.values))
	e.missing = zeroed(e.missing, len(rules))
	e.fresh = e.fresh[:0]
	for i := range rules {
		r := &rules[i]
		if e.blocked[i] || len(r.Head) == 0 {
			continue
		}
		e.missing[i] = bound(r)
		for j, l := range r.Body {
			if l < 0 && e.Value(l) != IsFalse {
				e.missing[i] -= weight(r, j)
			}
		}
		if e.missing[i] <= 0 {
			e.fire(r, how)
		}
	}
	for next := 0; next < len(e.fresh); next++ {
		a, previous := e.fresh[next], int32(-1)
		for _, i := range e.bodies.of(a) {
			if i == previous || e.missing[i] <= 0 {
				continue
			}
			previous = i
			r := &rules[i]
			for j, l := range r.Body {
				if l == ground.Lit(a) {
					e.missing[i] -= weight(r, j)
				}
			}
			if e.missing[i] <= 0 {
				e.fire(r, how)
			}
		}
	}
	return e.derived
}

func (e *Propagator) fire(r *ground.Rule, how reading) {
	for _, a := range r.Head {
		if !e.derived[a] && e.values[a] != IsFalse && (how == generous || !e.satisfiedWithout(r, a)) {
			e.derived[a] = true
			e.fresh = append(e.fresh, int32(a))
		}
	}
}

// dropUnfounded makes false the atoms that nothing can derive, and reports
// whether there were any.
func (e *Propagator) dropUnfounded() bool {
	dropped := false
	for a, derived := range e.derivable(generous)[1:] {
		if l := ground.Lit(a + 1); !derived && e.Value(l) != IsFalse {
			e.assign(-l)
			dropped = true
		}
	}
	return dropped
}

// surelyMinimal reports whether a total assignment without unfounded atoms is
// known to be stable. Only head cycles leave that in doubt.
func (e *Propagator) surelyMinimal() bool {
	if !slices.ContainsFunc(e.program.Rules, func(r ground.Rule) bool { return len(r.Head) > 1 && !r.Choice }) {
		return true
	}
	for a, derived := range e.derivable(shifted) {
		if !derived && e.values[a] == IsTrue {
			return false
		}
	}
	return true
}

// adopt takes m as the assignment.
func (e *Propagator) adopt(m ground.Model) {
	for a, holds := range m {
		e.values[a] = IsFalse
		if holds {
			e.values[a] = IsTrue
		}
	}
	for i := range e.program.Rules {
		_, most := e.margins(&e.program.Rules[i])
		e.blocked[i] = most < 0
	}
}

func (e *Propagator) trueHeads(r *ground.Rule) (n int) {
	for _, a := range r.Head {
		if e.values[a] == IsTrue {
			n++
		}
	}
	return n
}
