package refine

import (
	"math/bits"
	"slices"

	"github.com/loas/loas/ground"
)

// lanes is how many hypotheses a simulator scores at once, one in each bit of a word.
const lanes = 64

// goal is a literal of the circuit that costs a penalty unless it holds.
type goal struct {
	lit     ground.Lit
	penalty int64
}

// simulator evaluates a circuit whose only choices are its guards.
type simulator struct {
	circuit *circuit
	words   []uint64 // by atom
	work    int64
}

func (s *simulator) word(l ground.Lit) uint64 {
	if l < 0 {
		return ^s.words[-l]
	}
	return s.words[l]
}

// evaluate computes all other atoms from the words of the guards.
func (s *simulator) evaluate() {
	loops := s.circuit.loops
	for a := ground.Atom(1); int(a) < len(s.words); a++ {
		n := &s.circuit.nodes[a]
		switch {
		case n.inputs != nil:
			s.words[a] = s.all(n.inputs)
		case len(loops) > 0 && loops[0].first == a:
			s.evaluateLoop(loops[0])
			a = loops[0].last
			loops = loops[1:]
		case !n.rules[0].Choice:
			s.words[a] = s.derived(n)
		}
	}
	s.work += int64(4 * len(s.words))
}

// evaluateLoop finds the least model of atoms that read each other.
func (s *simulator) evaluateLoop(l loop) {
	clear(s.words[l.first : l.last+1])
	for changed := true; changed; {
		changed = false
		for a := l.first; a <= l.last; a++ {
			word := s.derived(&s.circuit.nodes[a])
			changed = changed || word != s.words[a]
			s.words[a] = word
		}
	}
}

func (s *simulator) all(lits []ground.Lit) uint64 {
	word := ^uint64(0)
	for _, l := range lits {
		word &= s.word(l)
	}
	s.work += int64(2 * len(lits))
	return word
}

func (s *simulator) derived(n *node) (word uint64) {
	for i := range n.rules {
		r := &n.rules[i]
		if r.Weights == nil {
			word |= s.all(r.Body)
			continue
		}
		var sums laneSums
		for k, l := range r.Body {
			s.work += sums.add(s.word(l), r.Weights[k])
		}
		for lane := range lanes {
			if sums.of(lane) >= r.Bound {
				word |= 1 << lane
			}
		}
		s.work += lanes
	}
	return word
}

// penalties returns what the goals cost in each lane.
func (s *simulator) penalties(goals []goal) (sums laneSums) {
	for _, g := range goals {
		s.work += sums.add(s.word(-g.lit), g.penalty)
	}
	return sums
}

// laneSums holds a sum for each lane.
type laneSums struct {
	common int64
	own    [lanes]int64
}

func (s *laneSums) of(lane int) int64 { return s.common + s.own[lane] }

// add adds a weight to the lanes that are set in word, and returns the work that it took.
func (s *laneSums) add(word uint64, weight int64) int64 {
	if bits.OnesCount64(word) > lanes/2 {
		s.common += weight
		word = ^word
		weight = -weight
	}
	work := int64(4 + bits.OnesCount64(word))
	for ; word != 0; word &= word - 1 {
		s.own[bits.TrailingZeros64(word)] += weight
	}
	return work
}

// membership has, for each block of 64 options and then for each guard, the options of the block in the guard.
type membership [][]uint64

func newMembership(guards []*guard, offered []int32, count int) membership {
	m := make(membership, (len(offered)+lanes-1)/lanes)
	for block := range m {
		m[block] = make([]uint64, len(guards))
	}
	places := slices.Repeat([]int32{noOption}, count)
	for place, option := range offered {
		places[option] = int32(place)
	}
	for i, g := range guards {
		for _, option := range g.options {
			if place := places[option]; place != noOption {
				m[place/lanes][i] |= 1 << (place % lanes)
			}
		}
	}
	return m
}
