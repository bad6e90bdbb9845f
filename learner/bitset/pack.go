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

// Project returns m with only the columns in keep, which are the elements of the result. So it has
// shorter rows that weigh the same.
func (m *Matrix) Project(keep Set) *Matrix {
	small := &Matrix{}
	for w, members := range keep {
		small.plan(w, members, m.weights[w])
	}
	rows := len(m.cells) / m.Words()
	small.allocate(rows)
	for i := range rows {
		small.Pack(small.Row(i), m.Row(i))
	}
	return small
}

// Pack sets columns, which has the length of a row, to the columns of the given elements.
func (m *Matrix) Pack(columns, elements Set) {
	clear(columns)
	if len(m.steps) == 0 || m.packNative(columns[:m.Words()], elements[:m.sourceWords]) {
		return
	}
	for _, s := range m.steps {
		columns[s.to] |= extract(elements[s.from], s.mask) << s.shift
	}
}

// plan appends columns for the members of one source word.
func (m *Matrix) plan(from int, members uint64, weight int64) {
	for members != 0 {
		filled := 64 // columns in use in the last word
		carry := ^uint64(0)
		if n := len(m.steps); n > 0 && m.weights[len(m.weights)-1] == weight {
			filled = int(m.steps[n-1].shift) + bits.OnesCount64(m.steps[n-1].mask)
		}
		if filled == 64 {
			m.weights = append(m.weights, weight)
			filled = 0
			carry = 0
		}
		mask := members
		for extra := bits.OnesCount64(members) - (64 - filled); extra > 0; extra-- {
			mask &= mask - 1 // the lowest member waits for the next word
		}
		m.steps = append(m.steps, step{
			mask:  mask,
			carry: carry,
			from:  uint32(from),
			to:    uint32(len(m.weights) - 1),
			shift: uint64(filled),
		})
		m.sourceWords = max(m.sourceWords, from+1)
		members &^= mask
	}
}

// extract packs the masked bits of x at the low end.
func extract(x, mask uint64) uint64 {
	var packed uint64
	for x &= mask; x != 0; x &= x - 1 {
		belowLowest := x&-x - 1 // ones in the places below the lowest set bit of x
		packed |= 1 << bits.OnesCount64(mask&belowLowest)
	}
	return packed
}
