package onnx

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// axisSet marks the listed axes among rank.
func axisSet(axes []int, rank int) ([]bool, error) {
	set := make([]bool, rank)
	for _, listed := range axes {
		axis, err := resolveAxis(listed, rank)
		if err != nil {
			return nil, err
		}
		if set[axis] {
			return nil, fmt.Errorf("axis %d is listed twice", axis)
		}
		set[axis] = true
	}
	return set, nil
}

// clampIndex resolves an index that may count from the end, and keeps it within low..high.
func clampIndex(index, size, low, high int) int {
	if index < 0 {
		index += size
	}
	return max(low, min(index, high))
}

func concat(c *call) (tensor, error) {
	first := c.in[0]
	axis, err := resolveAxis(c.integer("axis", 1), len(first.shape))
	if err != nil {
		return tensor{}, err
	}
	total := 0
	for _, x := range c.in {
		if len(x.shape) != len(first.shape) || !slices.Equal(withSize(x.shape, axis, first.shape[axis]), first.shape) {
			return tensor{}, fmt.Errorf("the shapes %v and %v cannot be joined", first.shape, x.shape)
		}
		if x.kind != first.kind {
			return tensor{}, errMixedTypes
		}
		total += x.shape[axis]
	}
	y, err := c.tensor(first.kind, withSize(first.shape, axis, total)...)
	if err != nil {
		return tensor{}, err
	}
	outer := product(first.shape[:axis])
	rest := y.data
	for block := range outer {
		for _, x := range c.in {
			size := len(x.data) / outer
			copy(rest, x.data[block*size:][:size])
			rest = rest[size:]
		}
	}
	return y, nil
}

func reshape(c *call) (tensor, error) {
	x, shape := c.in[0], toInts(c.in[1].data)
	for axis, size := range shape {
		if size == 0 && axis < len(x.shape) && c.integer("allowzero", 0) == 0 {
			shape[axis] = x.shape[axis]
		}
	}
	if free := slices.Index(shape, -1); free >= 0 {
		if known, err := elements(withSize(shape, free, 1)); err == nil {
			shape[free] = len(x.data) / known
		}
	}
	return x.reshaped(shape...)
}

func flatten(c *call) (tensor, error) {
	x := c.in[0]
	axis := c.integer("axis", 1)
	if axis != len(x.shape) {
		var err error
		axis, err = resolveAxis(axis, len(x.shape))
		if err != nil {
			return tensor{}, err
		}
	}
	return x.reshaped(product(x.shape[:axis]), product(x.shape[axis:]))
}

func squeeze(c *call) (tensor, error) {
	x, axes := c.in[0], c.list("axes", 1)
	dropped, err := axisSet(axes, len(x.shape))
	if err != nil {
		return tensor{}, err
	}
	var shape []int
	for axis, size := range x.shape {
		if !dropped[axis] && (len(axes) > 0 || size > 1) {
			shape = append(shape, size)
		}
	}
	return x.reshaped(shape...)
}

func unsqueeze(c *call) (tensor, error) {
	x, axes := c.in[0], c.list("axes", 1)
	added, err := axisSet(axes, len(x.shape)+len(axes))
	if err != nil {
		return tensor{}, err
	}
	shape := slices.Clone(x.shape)
	for axis, isNew := range added {
		if isNew {
			shape = slices.Insert(shape, axis, 1)
		}
	}
	return x.reshaped(shape...)
}

func transpose(c *call) (tensor, error) {
	x, order := c.in[0], toInts(c.numbers("perm"))
	rank := len(x.shape)
	if len(order) == 0 {
		for axis := range rank {
			order = append(order, rank-1-axis)
		}
	}
	if _, err := axisSet(order, rank); err != nil || len(order) != rank {
		return tensor{}, fmt.Errorf("%v does not reorder the shape %v", order, x.shape)
	}
	for i, axis := range order {
		order[i] = (axis + rank) % rank
	}
	return c.permuted(x, order)
}

func slice(c *call) (tensor, error) {
	x := c.in[0]
	starts, ends := c.list("starts", 1), c.list("ends", 2)
	axes, steps := c.list("axes", 3), c.list("steps", 4)
	if len(axes) == 0 {
		for axis := range starts {
			axes = append(axes, axis)
		}
	}
	if len(steps) == 0 {
		steps = slices.Repeat([]int{1}, len(starts))
	}
	if _, err := axisSet(axes, len(x.shape)); err != nil {
		return tensor{}, err
	}
	if len(starts) == 0 || !sameLengths(len(starts), len(ends), len(axes), len(steps)) || slices.Contains(steps, 0) {
		return tensor{}, errors.New("its starts, ends, axes and steps do not fit together")
	}
	shape, strides := slices.Clone(x.shape), x.strides()
	offset := 0
	for i, axis := range axes {
		axis = (axis + len(shape)) % len(shape)
		size, step := shape[axis], steps[i]
		low, high := 0, size
		if step < 0 {
			low, high = -1, size-1
		}
		start := clampIndex(starts[i], size, 0, high)
		end := clampIndex(ends[i], size, low, high)
		shape[axis] = int(math.Ceil(float64(end-start) / float64(step)))
		offset += start * strides[axis]
		strides[axis] *= step
	}
	return c.strided(x, offset, shape, strides)
}

func split(c *call) (tensor, error) {
	x, sizes := c.in[0], c.list("split", 1)
	axis, err := resolveAxis(c.integer("axis", 0), len(x.shape))
	if err != nil {
		return tensor{}, err
	}
	whole, parts := x.shape[axis], len(c.outputs)
	uneven := len(sizes) == 0 && whole%parts != 0 && !c.has("num_outputs")
	if uneven || c.integer("num_outputs", parts) != parts {
		return tensor{}, fmt.Errorf("%d values cannot be split among its %d outputs", whole, parts)
	}
	size := (whole + parts - 1) / parts
	start := size * c.output
	size = min(size, whole-start)
	if len(sizes) == parts {
		start, size = 0, sizes[c.output]
		for _, before := range sizes[:c.output] {
			start += before
		}
	}
	if start < 0 || start+size > whole || len(sizes) > 0 && len(sizes) != parts {
		return tensor{}, fmt.Errorf("%d values cannot be split as %v", whole, sizes)
	}
	strides := x.strides()
	return c.strided(x, start*strides[axis], withSize(x.shape, axis, size), strides)
}

func gather(c *call) (tensor, error) { return pick(c, c.integer("axis", 0), c.in[1].shape) }

// pick takes the positions in the second input along an axis, which indexShape replaces.
func pick(c *call, axis int, indexShape []int) (tensor, error) {
	x := c.in[0]
	axis, err := resolveAxis(axis, len(x.shape))
	if err != nil {
		return tensor{}, err
	}
	y, err := c.tensor(x.kind, slices.Concat(x.shape[:axis], indexShape, x.shape[axis+1:])...)
	if err != nil {
		return tensor{}, err
	}
	outer, size, inner := x.around(axis)
	rest := y.data
	for block := range outer {
		for _, value := range c.in[1].data {
			index := toInt(value)
			if index < -size || index >= size {
				return tensor{}, fmt.Errorf("there is no position %v among %d", value, size)
			}
			start := (block*size + (index+size)%size) * inner
			copy(rest, x.data[start:][:inner])
			rest = rest[inner:]
		}
	}
	return y, nil
}

func shapeOf(c *call) (tensor, error) {
	shape := c.in[0].shape
	start := clampIndex(c.integer("start", 0), len(shape), 0, len(shape))
	end := clampIndex(c.integer("end", len(shape)), len(shape), 0, len(shape))
	y, err := c.tensor(int64Type, end-start)
	for i := range y.data {
		y.data[i] = float64(shape[start+i])
	}
	return y, err
}

func compileConstantOfShape(d *decoder, n *node) (kernel, error) {
	value, err := d.oneOf(n, "value")
	if err != nil {
		return nil, err
	}
	if value.data == nil {
		value = tensor{data: []float64{0}, kind: float32Type}
	}
	return func(c *call) (tensor, error) {
		y, err := c.tensor(value.kind, toInts(c.in[0].data)...)
		for i := range y.data {
			y.data[i] = value.data[0]
		}
		return y, err
	}, nil
}
