package bitset

import (
	"math"
	"math/bits"
	"slices"
)

// lane is the number of words in one vector. Rows are padded to whole vectors.
const lane = 4

// A Matrix is a list of sets over the same columns, in which all 64 columns of a word have one weight.
// It weighs many rows against one mask at a time, with vector instructions where the machine has them.
type Matrix struct {
	cells   []uint64
	weights []int64 // by word; padding weighs nothing
	narrow  bool    // every weight fits the 32-bit vector multiplier
	steps   []step  // how Project made this matrix
}

// NewMatrix returns a matrix of empty rows with one word for each of the non-negative weights.
func NewMatrix(rows int, weights []int64) *Matrix {
	m := &Matrix{weights: slices.Clone(weights)}
	m.allocate(rows)
	return m
}

func (m *Matrix) allocate(rows int) {
	for len(m.weights) == 0 || len(m.weights)%lane != 0 {
		m.weights = append(m.weights, 0)
	}
	m.narrow = slices.Max(m.weights) <= math.MaxUint32
	size := rows * m.Words()
	m.cells = slices.Grow(m.cells[:0], size)[:size]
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
