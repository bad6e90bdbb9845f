package onnx

import (
	"fmt"
	"math"
	"slices"
)

// tensor is a dense array in row-major order. It is never empty, except that the zero tensor stands
// for an optional input left out. Operators never change their inputs, so tensors may share data.
type tensor struct {
	shape []int
	data  []float64
	kind  elementType
}

// elements counts the values in a shape, and refuses one that is empty or too large.
func elements(shape []int) (int, error) {
	if len(shape) > maxRank {
		return 0, fmt.Errorf("a tensor has more than %d dimensions", maxRank)
	}
	count := 1
	for _, size := range shape {
		if size <= 0 {
			return 0, fmt.Errorf("the shape %v holds no values", shape)
		}
		if size > maxValues/count {
			return 0, errTooLarge
		}
		count *= size
	}
	return count, nil
}

// product is elements for part of a shape that is known to be good.
func product(shape []int) int {
	count := 1
	for _, size := range shape {
		count *= size
	}
	return count
}

// toInt clamps, because files write the largest int64 for "to the end".
func toInt(value float64) int {
	if math.IsNaN(value) {
		return 0
	}
	return int(max(-math.MaxInt32, min(value, math.MaxInt32)))
}

func toInts(values []float64) []int {
	ints := make([]int, len(values))
	for i, value := range values {
		ints[i] = toInt(value)
	}
	return ints
}

// resolveAxis turns an axis that may count from the end into an index below rank.
func resolveAxis(axis, rank int) (int, error) {
	if axis < -rank || axis >= rank {
		return 0, fmt.Errorf("there is no axis %d among %d", axis, rank)
	}
	return (axis + rank) % rank, nil
}

// around gives the number of values before, along and after an axis.
func (t tensor) around(axis int) (outer, size, inner int) {
	return product(t.shape[:axis]), t.shape[axis], product(t.shape[axis+1:])
}

// width is the size of the last axis.
func (t tensor) width() int {
	if len(t.shape) == 0 {
		return 1
	}
	return t.shape[len(t.shape)-1]
}

// row is one run along the last axis.
func (t tensor) row(i int) []float64 { return t.data[i*t.width():][:t.width()] }

func (t tensor) strides() []int {
	strides := make([]int, len(t.shape))
	for axis := range strides {
		strides[axis] = product(t.shape[axis+1:])
	}
	return strides
}

func (t tensor) reshaped(shape ...int) (tensor, error) {
	if count, err := elements(shape); err != nil || count != len(t.data) {
		return tensor{}, fmt.Errorf("the shape %v cannot become %v", t.shape, shape)
	}
	t.shape = shape
	return t, nil
}

// withSize copies a shape with one axis changed.
func withSize(shape []int, axis, size int) []int {
	shape = slices.Clone(shape)
	shape[axis] = size
	return shape
}
