package space

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"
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
	c.key = binary.AppendUvarint(c.key[:0], uint64(p.form.kind))
	switch {
	case p.body.maps.symmetric || laterVariables > 1:
		var form body
		form, steps = c.number(ctx, p)
		c.key = form.appendKey(p.bounds.appendKey(append(c.key, 'n')))
		if strictTypes {
			c.key = form.appendTypes(c.key)
		}
	case len(p.body.typings) > 1 || laterVariables > 0 && !strictTypes: // the same text may come from other types
		c.key = p.appendHeadKey(append(c.key, 't'))
		for _, conditions := range p.conditions {
			c.key = appendIDs(c.key, conditions)
		}
	default:
		return false, 0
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
	c.types = append(c.types[:0], p.typing.types...)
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

// appendHeadKey identifies the atoms and bounds of the head.
func (p *plan) appendHeadKey(key []byte) []byte { return appendIDs(p.bounds.appendKey(key), p.head) }

func (b bounds) appendKey(key []byte) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(key, uint64(b.lower)), uint64(b.upper))
}

func appendIDs(key []byte, literals []*renderedLiteral) []byte {
	for _, l := range literals {
		key = binary.AppendUvarint(key, uint64(l.id)+1)
	}
	return append(key, 0)
}
