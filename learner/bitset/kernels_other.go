//go:build !amd64 || purego

package bitset

func (m *Matrix) weighVectors([]int64, []int32, Set) int { return 0 }

func (m *Matrix) packNative(Set, Set) bool { return false }
