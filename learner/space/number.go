package space

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"github.com/loas/loas/internal/grow"
)

// numberer gives a body the same form however its variables were named: the
// literals in the order of their shapes, and the variables numbered as they
// first appear. Among literals of one shape it takes the order whose variables
// come out least.
type numberer struct {
	ctx      context.Context
	literals []filled
	types    []string
	weighted uint64

	placed   []bool
	sequence []uint8 // the new numbers of the gaps placed so far
	oldOf    []uint8 // by new number
	newTypes []string
	steps    int

	best         []uint8
	bestTypes    []string
	bestWeighted uint64
	found        bool
}

// number also returns the steps that it took, which a symmetric body multiplies.
// The form is valid until the next call.
func (n *numberer) number(ctx context.Context, literals []filled, types []string, weighted uint64) (body, int) {
	slices.SortFunc(literals, func(a, b filled) int { return cmp.Compare(a.shape, b.shape) })
	n.ctx = ctx
	n.literals = literals
	n.types = types
	n.weighted = weighted
	n.placed = grow.Zeroed(n.placed, len(literals))
	n.steps = 0
	n.found = false
	n.place(0)
	rest := n.best
	for i := range literals {
		gaps := len(literals[i].variables)
		literals[i].variables = rest[:gaps]
		rest = rest[gaps:]
	}
	return body{literals, n.bestTypes, n.bestWeighted}, n.steps
}

func (n *numberer) place(position int) {
	n.steps++
	if n.found && (n.steps > maxRuleAttempts || n.ctx.Err() != nil) {
		return // the generator is about to give up
	}
	if n.found && bytes.Compare(n.sequence, n.best[:len(n.sequence)]) > 0 {
		return
	}
	if position == len(n.literals) {
		n.record()
		return
	}
	for i, literal := range n.literals {
		if n.placed[i] || literal.shape != n.literals[position].shape {
			continue
		}
		gaps, numbered := len(n.sequence), len(n.oldOf)
		for _, old := range literal.variables {
			v := slices.Index(n.oldOf, old)
			if v < 0 {
				v = len(n.oldOf)
				n.oldOf = append(n.oldOf, old)
			}
			n.sequence = append(n.sequence, uint8(v))
		}
		n.placed[i] = true
		n.place(position + 1)
		n.placed[i] = false
		n.sequence = n.sequence[:gaps]
		n.oldOf = n.oldOf[:numbered]
	}
}

// record takes a numbering that is at least as good as the best. Equally good
// ones are symmetries of the body, and each may weight other variables.
// Of those, the one whose types come out least gives the types.
func (n *numberer) record() {
	isBetter := !n.found || !bytes.Equal(n.sequence, n.best)
	if isBetter {
		n.found = true
		n.best = append(n.best[:0], n.sequence...)
		n.bestWeighted = 0
	}
	n.newTypes = n.newTypes[:0]
	for _, old := range n.oldOf {
		n.newTypes = append(n.newTypes, n.types[old])
	}
	if isBetter || slices.Compare(n.newTypes, n.bestTypes) < 0 {
		n.bestTypes, n.newTypes = n.newTypes, n.bestTypes
	}
	for v, old := range n.oldOf {
		if n.weighted&(1<<old) != 0 {
			n.bestWeighted |= 1 << v
		}
	}
}

// appendKey identifies the body without its types.
func (b body) appendKey(key []byte) []byte {
	for _, literal := range b.literals {
		key = literal.appendKey(key)
	}
	return key
}

func (b body) appendTypes(key []byte) []byte {
	for _, typeName := range b.types {
		key = append(append(key, 0), typeName...)
	}
	return key
}

func (f filled) appendKey(key []byte) []byte {
	return append(binary.AppendUvarint(key, uint64(f.shape)+1), f.variables...)
}
