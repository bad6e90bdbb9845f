package sat

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/loas/loas/ground"
)

// ErrHeadCycle reports a disjunction two of whose atoms depend positively on
// each other. No formula of modest size has the answer sets of such programs.
var ErrHeadCycle = errors.New("a disjunctive head has two atoms on one positive loop")

// addRanks rules out unfounded loops: each atom on a loop gets a rank, and needs
// support from lower ranks (Janhunen, 2004). It takes the result of loops.Find.
func (c *Copy) addRanks(component []int32) {
	f := c.formula
	p := c.program
	sizes := map[int32]uint{}
	for _, id := range component {
		sizes[id]++
	}
	ranks := make([][]Lit, p.Atoms+1)
	for a, id := range component {
		if id != 0 {
			ranks[a] = f.NewLits(bits.Len(sizes[id] - 1))
		}
	}
	supports := make([][]Lit, p.Atoms+1)
	for i := range p.Rules {
		r := &p.Rules[i]
		for _, a := range r.Head {
			if component[a] == 0 {
				continue
			}
			body := c.body(r, func(l ground.Lit) Lit {
				if l > 0 && component[l] == component[a] {
					return f.And(c.Lit(l), f.bitsLess(ranks[l], ranks[a]))
				}
				return c.Lit(l)
			})
			supports[a] = append(supports[a], c.support(r, body, a))
		}
	}
	for a, id := range component {
		if id != 0 {
			f.Add(append(supports[a], c.atoms[a].Not())...)
		}
	}
}

// hasHeadCycle takes the result of loops.Find.
func hasHeadCycle(p *ground.Program, component []int32) bool {
	for _, r := range p.Rules {
		if r.Choice {
			continue
		}
		for i, a := range r.Head {
			sharesLoop := func(b ground.Atom) bool { return b != a && component[b] == component[a] }
			if component[a] != 0 && slices.ContainsFunc(r.Head[:i], sharesLoop) {
				return true
			}
		}
	}
	return false
}
