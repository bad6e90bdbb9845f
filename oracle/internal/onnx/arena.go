package onnx

import (
	"fmt"
	"slices"
)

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
func (a *arena) tensor(kind elementType, shape ...int) (tensor, error) {
	count, err := elements(shape)
	if err != nil {
		return tensor{}, err
	}
	start := a.used
	a.used += count
	if a.used > maxValues {
		return tensor{}, errTooLarge
	}
	if a.used > len(a.memory) {
		return tensor{shape: shape, kind: kind, data: make([]float64, count)}, nil
	}
	data := a.memory[start:a.used:a.used]
	clear(data)
	return tensor{shape: shape, kind: kind, data: data}, nil
}

// mapped applies f to each value, and rounds the results to the given type.
func (a *arena) mapped(x tensor, kind elementType, f func(float64) float64) (tensor, error) {
	y, err := a.tensor(kind, x.shape...)
	for i := range y.data {
		y.data[i] = f(x.data[i])
	}
	kind.round(y.data)
	return y, err
}

// converted gives numbers another type.
func (a *arena) converted(x tensor, kind elementType) (tensor, error) {
	if x.kind == kind {
		return x, nil
	}
	return a.mapped(x, kind, func(value float64) float64 { return value })
}

// strided copies the values of x at offset + Σ index·stride. It serves broadcasts, slices and
// transposes alike.
func (a *arena) strided(x tensor, offset int, shape, strides []int) (tensor, error) {
	y, err := a.tensor(x.kind, shape...)
	var index [maxRank]int
	for i := range y.data {
		y.data[i] = x.data[offset]
		for axis := len(shape) - 1; axis >= 0; axis-- {
			offset += strides[axis]
			index[axis]++
			if index[axis] < shape[axis] {
				break
			}
			offset -= index[axis] * strides[axis]
			index[axis] = 0
		}
	}
	return y, err
}

// permuted reorders the axes of x.
func (a *arena) permuted(x tensor, order []int) (tensor, error) {
	var shape, strides []int
	from := x.strides()
	for _, axis := range order {
		shape = append(shape, x.shape[axis])
		strides = append(strides, from[axis])
	}
	return a.strided(x, 0, shape, strides)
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

// broadcast returns a tensor for the result of an element-wise operation, and each operand's cycle.
func (a *arena) broadcast(kind elementType, operands ...tensor) (result tensor, cycles [3][]float64, err error) {
	var shape []int
	for _, x := range operands {
		shape, err = broadcastShape(shape, x.shape)
		if err != nil {
			return tensor{}, cycles, err
		}
	}
	for i, x := range operands {
		cycles[i], err = a.cycle(x, shape)
		if err != nil {
			return tensor{}, cycles, err
		}
	}
	result, err = a.tensor(kind, shape...)
	return result, cycles, err
}

// combined applies f to each pair of values, with broadcasting, and rounds to the given type.
func (a *arena) combined(x, y tensor, kind elementType, f func(x, y float64) float64) (tensor, error) {
	z, cycles, err := a.broadcast(kind, x, y)
	if err != nil {
		return tensor{}, err
	}
	left, right := cycles[0], cycles[1]
	l, r := 0, 0
	for i := range z.data {
		z.data[i] = f(left[l], right[r])
		l++
		if l == len(left) {
			l = 0
		}
		r++
		if r == len(right) {
			r = 0
		}
	}
	kind.round(z.data)
	return z, nil
}
