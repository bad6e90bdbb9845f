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

// extractNative fills m's rows from those of src and reports whether the machine could.
func (m *Matrix) extractNative(src *Matrix, rows []int32) bool {
	if !cpu.X86.HasBMI2 || len(m.steps) == 0 {
		return false
	}
	for i, row := range rows {
		extractBMI2(&m.Row(i)[0], &src.Row(int(row))[0], &m.steps[0], len(m.steps))
	}
	return true
}

// weighAVX2 weighs n ≥ 4 rows, and returns false if one lies outside the size words of cells.
//
//go:noescape
func weighAVX2(sums *int64, rows *int32, n int, cells *uint64, size int, mask *uint64, weights *int64, words int) bool

//go:noescape
func extractBMI2(dst, src *uint64, steps *step, n int)
