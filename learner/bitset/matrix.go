package bitset

import (
	"maps"
	"math"
	"math/bits"
	"slices"
)

// lane is the number of words in one vector. Rows are padded to whole vectors.
const lane = 4

// A Matrix is a list of sets of weighted elements. It weighs many rows against one mask at a time,
// with vector instructions where the machine has them.
//
// Its columns are not the elements themselves. They are arranged so that all 64 in a word have one
// weight, and an element may be split over several. Pack turns a set of elements into a set of columns.
type Matrix struct {
	cells   []uint64
	weights []int64 // by word; padding weighs nothing
	narrow  bool    // every weight fits the 32-bit vector multiplier

	steps       []step // what Pack does
	sourceWords int    // how many words it reads
}

// NewMatrix returns a matrix of empty rows over elements with the given non-negative weights.
func NewMatrix(rows int, weights []int64) *Matrix {
	m := &Matrix{}
	groups := groupByWeight(weights)
	for _, weight := range slices.Sorted(maps.Keys(groups)) {
		for _, p := range groups[weight] {
			m.plan(p.word, p.members, weight)
		}
	}
	m.allocate(rows)
	return m
}

// A piece is the members that a sparse set has in one word.
type piece struct {
	word    int
	members uint64
}

// groupByWeight puts each element in groups whose weights add up to its own. A weight gets a group
// of its own where that takes fewer words than splitting it into powers of two.
func groupByWeight(weights []int64) map[int64][]piece {
	counts := map[int64]int{}
	for _, weight := range weights {
		counts[weight]++
	}
	groups := map[int64][]piece{}
	add := func(weight int64, element int) {
		pieces := groups[weight]
		if len(pieces) == 0 || pieces[len(pieces)-1].word != element>>6 {
			pieces = append(pieces, piece{word: element >> 6})
			groups[weight] = pieces
		}
		pieces[len(pieces)-1].members |= 1 << (element & 63)
	}
	for element, weight := range weights {
		n := counts[weight]
		splitColumns := n * bits.OnesCount64(uint64(weight))
		if weight > 0 && (len(counts) <= lane || splitColumns >= 64*Words(n)) {
			add(weight, element)
			continue
		}
		for ; weight != 0; weight &= weight - 1 { // each power of two in it, lowest first
			add(weight&-weight, element)
		}
	}
	return groups
}

func (m *Matrix) allocate(rows int) {
	for len(m.weights) == 0 || len(m.weights)%lane != 0 {
		m.weights = append(m.weights, 0)
	}
	m.narrow = slices.Max(m.weights) <= math.MaxUint32
	m.cells = make([]uint64, rows*m.Words())
}

// Words returns the length of a row, which is also the length that masks must have.
func (m *Matrix) Words() int { return len(m.weights) }

// Row returns row i, not a copy of it.
func (m *Matrix) Row(i int) Set {
	n := m.Words()
	return m.cells[i*n : (i+1)*n : (i+1)*n]
}

// Weight returns the total weight of the columns in s.
func (m *Matrix) Weight(s Set) int64 { return m.WeightAnd(s, s) }

// WeightAnd returns the total weight of the columns that s and t share.
func (m *Matrix) WeightAnd(s, t Set) int64 {
	s, t = s[:len(m.weights)], t[:len(m.weights)]
	var sum int64
	for w, weight := range m.weights {
		sum += weight * int64(bits.OnesCount64(s[w]&t[w]))
	}
	return sum
}

// Weigh sets sums[i] to the total weight of the columns that row rows[i] shares with mask.
func (m *Matrix) Weigh(sums []int64, rows []int32, mask Set) {
	sums, mask = sums[:len(rows)], mask[:m.Words()]
	for i := m.weighVectors(sums, rows, mask); i < len(rows); i++ {
		sums[i] = m.WeightAnd(m.Row(int(rows[i])), mask)
	}
}

// Blank returns a matrix of empty rows with the same columns as m.
func (m *Matrix) Blank(rows int) *Matrix {
	blank := *m
	blank.cells = make([]uint64, rows*m.Words())
	blank.weights = slices.Clone(m.weights)
	blank.steps = slices.Clone(m.steps)
	return &blank
}
