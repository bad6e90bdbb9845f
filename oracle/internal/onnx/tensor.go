package onnx

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// tensor is a dense array in row-major order. It is never empty, except that the zero tensor stands
// for an optional input left out. Operators never change their inputs, so tensors may share data.
type tensor struct {
	shape   []int
	data    []float64
	integer bool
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

func toFloat32(value float64) float64 { return float64(float32(value)) }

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

// arena hands out the tensors of one pass through the graph, from memory that the next pass reuses.
type arena struct {
	memory []float64
	used   int
}

func (a *arena) reset() {
	if a.used > len(a.memory) {
		a.memory = make([]float64, min(a.used, maxValues))
	}
	a.used = 0
}

// tensor returns a tensor of zeros.
func (a *arena) tensor(shape ...int) (tensor, error) {
	count, err := elements(shape)
	if err != nil {
		return tensor{}, err
	}
	start := a.used
	if a.used += count; a.used > maxValues {
		return tensor{}, errTooLarge
	}
	if a.used > len(a.memory) {
		return tensor{shape: shape, data: make([]float64, count)}, nil
	}
	data := a.memory[start:a.used:a.used]
	clear(data)
	return tensor{shape: shape, data: data}, nil
}

// mapped applies f to each value.
func (a *arena) mapped(x tensor, f func(float64) float64) (tensor, error) {
	y, err := a.tensor(x.shape...)
	for i := range y.data {
		y.data[i] = f(x.data[i])
	}
	y.integer = x.integer
	return y, err
}

// strided copies the values of x at offset + Σ index·stride. It serves broadcasts, slices and
// transposes alike.
func (a *arena) strided(x tensor, offset int, shape, strides []int) (tensor, error) {
	y, err := a.tensor(shape...)
	var index [maxRank]int
	for i := range y.data {
		y.data[i] = x.data[offset]
		for axis := len(shape) - 1; axis >= 0; axis-- {
			offset += strides[axis]
			if index[axis]++; index[axis] < shape[axis] {
				break
			}
			offset -= index[axis] * strides[axis]
			index[axis] = 0
		}
	}
	y.integer = x.integer
	return y, err
}

// broadcastShape is the shape of an element-wise operation's result.
func broadcastShape(x, y []int) ([]int, error) {
	if len(x) < len(y) {
		x, y = y, x
	}
	shape := slices.Clone(x)
	for i, size := range y {
		at := len(x) - len(y) + i
		if shape[at] != size && min(shape[at], size) != 1 {
			return nil, fmt.Errorf("the shapes %v and %v do not broadcast", x, y)
		}
		shape[at] = max(shape[at], size)
	}
	return shape, nil
}

// cycle returns values that, repeated, are x broadcast to shape. A bias or a scalar needs no copy.
func (a *arena) cycle(x tensor, shape []int) ([]float64, error) {
	own := x.shape
	for len(own) > 0 && own[0] == 1 {
		own = own[1:]
	}
	lead := len(shape) - len(own)
	if slices.Equal(own, shape[lead:]) {
		return x.data, nil
	}
	strides := make([]int, len(shape))
	for axis, size := range own {
		if size > 1 {
			strides[lead+axis] = product(own[axis+1:])
		}
	}
	full, err := a.strided(x, 0, shape, strides)
	return full.data, err
}

// combined applies f to each pair of values, with broadcasting.
func (a *arena) combined(x, y tensor, f func(x, y float64) float64) (tensor, error) {
	shape, err := broadcastShape(x.shape, y.shape)
	if err != nil {
		return tensor{}, err
	}
	left, leftErr := a.cycle(x, shape)
	right, rightErr := a.cycle(y, shape)
	z, err := a.tensor(shape...)
	if err := cmp.Or(leftErr, rightErr, err); err != nil {
		return tensor{}, err
	}
	l, r := 0, 0
	for i := range z.data {
		z.data[i] = f(left[l], right[r])
		if l++; l == len(left) {
			l = 0
		}
		if r++; r == len(right) {
			r = 0
		}
	}
	z.integer = x.integer && y.integer
	return z, nil
}
