package bitset

import "math/bits"

// A step moves the masked bits of one source word into one word of a projected row.
// The assembly kernel depends on this layout.
type step struct {
	mask     uint64
	carry    uint64 // all ones if the previous step wrote to the same word, else zero
	from, to uint32
	shift    uint64
}

// Project makes m the given rows of src, in that order, with only the columns in keep.
// Those are packed together, so m has shorter rows that weigh the same. It reuses m's memory,
// and m may be a zero Matrix.
func (m *Matrix) Project(src *Matrix, rows []int32, keep Set) {
	m.plan(src, keep)
	used := len(m.weights)
	m.allocate(len(rows))
	if used < m.Words() {
		clear(m.cells)
	}
	if m.extractNative(src, rows) {
		return
	}
	for i, row := range rows {
		m.Gather(m.Row(i), src.Row(int(row)))
	}
}

// Gather sets dst to what the latest Project would have made of the source row src.
func (m *Matrix) Gather(dst, src Set) {
	clear(dst)
	for _, s := range m.steps {
		dst[s.to] |= extract(src[s.from], s.mask) << s.shift
	}
}

func (m *Matrix) plan(src *Matrix, keep Set) {
	m.weights, m.steps = m.weights[:0], m.steps[:0]
	filled := 64
	for from, left := range keep {
		for weight := src.weights[from]; left != 0; {
			carry := ^uint64(0)
			if filled == 64 || m.weights[len(m.weights)-1] != weight {
				m.weights = append(m.weights, weight)
				filled, carry = 0, 0
			}
			mask := left
			for extra := bits.OnesCount64(left) - (64 - filled); extra > 0; extra-- {
				mask &= mask - 1
			}
			m.steps = append(m.steps, step{mask, carry, uint32(from), uint32(len(m.weights) - 1), uint64(filled)})
			filled += bits.OnesCount64(mask)
			left &^= mask
		}
	}
}

// extract packs the masked bits of x at the low end.
func extract(x, mask uint64) uint64 {
	var packed uint64
	for x &= mask; x != 0; x &= x - 1 {
		packed |= 1 << bits.OnesCount64(mask&(x&-x-1))
	}
	return packed
}
