//go:build !purego

package bitset

import "golang.org/x/sys/cpu"

// weighVectors fills the first sums and returns how many it filled.
func (m *Matrix) weighVectors(sums []int64, rows []int32, mask Set) int {
	n := len(rows)
	if !cpu.X86.HasAVX2 || !m.narrow || n < 4 {
		return 0
	}
	if !weighAVX2(&sums[0], &rows[0], n, &m.cells[0], len(m.cells), &mask[0], &m.weights[0], m.Words()) {
		panic("bitset: row out of range")
	}
	return n
}

// packNative runs the steps and reports whether the machine could.
func (m *Matrix) packNative(columns, elements Set) bool {
	if cpu.X86.HasBMI2 {
		extractBMI2(&columns[0], &elements[0], &m.steps[0], len(m.steps))
	}
	return cpu.X86.HasBMI2
}

// weighAVX2 weighs n ≥ 4 rows, and returns false if one lies outside the size words of cells.
//
//go:noescape
func weighAVX2(sums *int64, rows *int32, n int, cells *uint64, size int, mask *uint64, weights *int64, words int) bool

//go:noescape
func extractBMI2(dst, src *uint64, steps *step, n int)
