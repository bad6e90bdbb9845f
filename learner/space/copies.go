package space

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/loas/loas/internal/grow"
)

// copyFinder recognises a renaming of an earlier rule with the same body.
type copyFinder struct {
	seen     map[string]bool
	numberer numberer
	literals []filled
	types    []string
	key      []byte
}

// forget starts on another body.
func (c *copyFinder) forget() {
	// Clearing takes as long as the map has ever been large.
	const small = 64
	if c.seen == nil || len(c.seen) > small {
		c.seen = map[string]bool{}
	}
	clear(c.seen)
}

// isCopy also returns the steps that numbering the variables took.
func (c *copyFinder) isCopy(ctx context.Context, p *plan, strictTypes bool) (_ bool, steps int) {
	laterVariables := len(p.typing.types) - bits.Len64(p.body.variables)
	if !p.body.maps.symmetric && laterVariables == 0 && len(p.body.typings) == 1 {
		return false, 0
	}
	c.types = grow.Zeroed(c.types, len(p.typing.types))
	for v, name := range p.typing.types {
		if strictTypes && p.global&(1<<v) != 0 { // or else its type is no part of the rule
			c.types[v] = name
		}
	}
	c.key = p.bounds.appendKey(append(c.key[:0], byte(p.form.kind), byte(laterVariables)))
	if p.body.maps.symmetric || laterVariables > 1 {
		var form body
		form, steps = c.number(ctx, p)
		c.key = form.appendTypes(form.appendKey(c.key))
	} else { // only the same text, from other types, can be a copy
		c.key = appendIDs(c.key, p.head)
		for _, conditions := range p.conditions {
			c.key = appendIDs(c.key, conditions)
		}
		c.key = body{types: c.types}.appendTypes(c.key)
	}
	if c.seen[string(c.key)] {
		return true, steps
	}
	c.seen[string(c.key)] = true
	return false, steps
}

// number takes the whole rule as one set of literals. Each kind of mode has its own
// shapes, and one more variable for each element ties its conditions to it.
func (c *copyFinder) number(ctx context.Context, p *plan) (body, int) {
	c.literals = c.literals[:0]
	for i := range len(p.head) + len(p.body.literals) {
		if len(p.conditions) == 0 {
			c.literals = append(c.literals, p.element(i).filled)
			continue
		}
		tie := uint8(len(c.types))
		c.types = append(c.types, "")
		for _, l := range append(slices.Clip(p.conditions[i]), p.element(i)) {
			c.literals = append(c.literals, filled{l.filled.shape, append(slices.Clip(l.filled.variables), tie)})
		}
	}
	return c.numberer.number(ctx, c.literals, c.types, 0)
}

func (b bounds) appendKey(key []byte) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(key, uint64(b.lower)), uint64(b.upper))
}

func appendIDs(key []byte, literals []*renderedLiteral) []byte {
	for _, l := range literals {
		key = binary.AppendUvarint(key, uint64(l.id)+1)
	}
	return append(key, 0)
}
