package solver

import (
	"slices"

	"github.com/loas/loas/internal/grow"
	"github.com/loas/loas/solver/internal/cdcl"
)

// gates makes literals for conjunctions and disjunctions. Equal ones share a variable.
type gates struct {
	engine *cdcl.Solver
	slots  []int32    // a hash table of places in made, at most half full; 0 is empty
	made   []cdcl.Lit // for each gate: its output, its number of inputs, and those
	count  int
	inputs []cdcl.Lit
}

func (g *gates) reset(engine *cdcl.Solver) {
	const firstSlots = 64
	g.engine = engine
	g.slots = grow.Zeroed(g.slots, firstSlots)
	g.made = append(g.made[:0], 0)
	g.count = 0
}

// and returns a literal that holds exactly when all of lits do.
func (g *gates) and(lits ...cdcl.Lit) cdcl.Lit {
	g.inputs = append(g.inputs[:0], lits...)
	return g.conjoinInputs()
}

// or returns a literal that holds exactly when one of lits does.
func (g *gates) or(lits ...cdcl.Lit) cdcl.Lit {
	g.inputs = g.inputs[:0]
	for _, l := range lits {
		g.inputs = append(g.inputs, l.Not())
	}
	return g.conjoinInputs().Not()
}

func (g *gates) conjoinInputs() cdcl.Lit {
	inputs := g.inputs[:0]
	for _, l := range g.inputs {
		switch g.engine.Value(l) {
		case cdcl.IsFalse:
			return cdcl.False
		case cdcl.Unknown:
			inputs = append(inputs, l)
		}
	}
	slices.Sort(inputs)
	inputs = slices.Compact(inputs)
	switch len(inputs) {
	case 0:
		return cdcl.True
	case 1:
		return inputs[0]
	}
	slot := g.find(inputs)
	if *slot != 0 {
		return g.made[*slot]
	}
	output := g.engine.NewLit()
	*slot = int32(len(g.made))
	g.made = grow.Doubling(g.made, 2+len(inputs))
	g.made = append(g.made, output, cdcl.Lit(len(inputs)))
	g.made = append(g.made, inputs...)
	g.count++
	if 2*g.count > len(g.slots) {
		g.rehash()
	}
	for i, l := range inputs {
		g.engine.Add(output.Not(), l)
		inputs[i] = l.Not()
	}
	g.inputs = append(inputs, output)
	g.engine.Add(g.inputs...)
	return output
}

func (g *gates) inputsAt(place int32) []cdcl.Lit { return g.made[place+2:][:g.made[place+1]] }

// find returns the slot of the gate with these inputs, or the empty one where it belongs.
func (g *gates) find(inputs []cdcl.Lit) *int32 {
	var hash uint64
	for _, l := range inputs {
		hash = mix(hash, uint64(l))
	}
	for mask := uint64(len(g.slots) - 1); ; hash++ {
		slot := &g.slots[hash&mask]
		if *slot == 0 || slices.Equal(g.inputsAt(*slot), inputs) {
			return slot
		}
	}
}

func (g *gates) rehash() {
	g.slots = grow.Zeroed(g.slots, 4*len(g.slots))
	for place := int32(1); int(place) < len(g.made); {
		inputs := g.inputsAt(place)
		*g.find(inputs) = place
		place += int32(2 + len(inputs))
	}
}

// mix adds a word to a hash, by Fibonacci hashing with the good high bits folded down.
func mix(hash, word uint64) uint64 {
	hash = (hash ^ word) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32
}
