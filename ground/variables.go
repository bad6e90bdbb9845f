package ground

import (
	"math/bits"
	"slices"
)

// variableSet has a bit for each variable name. Names past the 63rd share the last.
type variableSet uint64

const (
	maxNamedVariables             = 63
	manyVariables     variableSet = 1 << maxNamedVariables
)

// variableNames gives each name the bit of its place.
type variableNames []string

func (names *variableNames) bit(name string) variableSet {
	i := slices.Index(*names, name)
	if i < 0 {
		i = len(*names)
		if i == maxNamedVariables || name == anonymous {
			return manyVariables
		}
		*names = append(*names, name)
	}
	return 1 << i
}

// literalSet has a bit for each place in a body of up to maxSetLiterals.
type literalSet uint64

const maxSetLiterals = 63

func (s literalSet) first() int { return bits.TrailingZeros64(uint64(s)) }

func (s literalSet) rest() literalSet { return s & (s - 1) }

func (s literalSet) size() int { return bits.OnesCount64(uint64(s)) }

// connectedGroup returns the literals that free variables connect with the first
// of among, and their free variables. The tied variables count as connected.
func connectedGroup(variablesOf []variableSet, among literalSet, free, tied variableSet) (literalSet, variableSet) {
	members := among &^ among.rest()
	var variables variableSet
	for grew := true; grew; {
		before := variables
		for left := among; left != 0; left = left.rest() {
			if i := left.first(); members>>i&1 != 0 || variablesOf[i]&variables != 0 {
				members |= 1 << i
				variables |= variablesOf[i] & free
			}
		}
		if variables&tied != 0 {
			variables |= tied
		}
		grew = variables != before
	}
	return members, variables
}
