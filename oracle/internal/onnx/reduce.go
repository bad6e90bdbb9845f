package onnx

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// reduction is an operator that applies f along some axes, which are an input from the given opset on.
func reduction(axesAsInput int, f func([]float64) float64) operator {
	rules := attributeRules{
		"axes":                 {kind: intList, until: axesAsInput},
		"keepdims":             {kind: anInt},
		"noop_with_empty_axes": {kind: anInt, since: axesAsInput},
	}
	return operator{inputs: 1, optional: 1, attributes: rules, run: func(c *call) (tensor, error) {
		axes := c.list("axes", 1)
		if len(axes) == 0 && c.integer("noop_with_empty_axes", 0) != 0 {
			return tensor{}, errors.New("noop_with_empty_axes is not supported without axes")
		}
		return reduce(c, axes, c.in[0].kind, f)
	}}
}

func sum(values []float64) float64           { return floats.Sum(values) }
func sumOfSquares(values []float64) float64  { return floats.Dot(values, values) }
func mean(values []float64) float64          { return floats.Sum(values) / float64(len(values)) }
func productOf(values []float64) float64     { return floats.Prod(values) }
func euclideanNorm(values []float64) float64 { return math.Sqrt(sumOfSquares(values)) }
func logSumExp(values []float64) float64     { return floats.LogSumExp(values) }

func argMax(c *call) (tensor, error) {
	first := func(values []float64) float64 { return float64(floats.MaxIdx(values)) }
	return reduce(c, []int{c.integer("axis", 0)}, int64Type, first)
}

// reduce takes no axes to mean all. It moves the reduced axes to the end, where each group is one run.
func reduce(c *call, axes []int, kind elementType, f func([]float64) float64) (tensor, error) {
	x := c.in[0]
	reduced, err := axisSet(axes, len(x.shape))
	if err != nil {
		return tensor{}, err
	}
	var kept, dropped, shape []int
	for axis, size := range x.shape {
		if len(axes) > 0 && !reduced[axis] {
			kept = append(kept, axis)
			shape = append(shape, size)
			continue
		}
		dropped = append(dropped, axis)
		if c.integer("keepdims", 1) != 0 {
			shape = append(shape, 1)
		}
	}
	x, err = c.permuted(x, slices.Concat(kept, dropped))
	if err != nil {
		return tensor{}, err
	}
	y, err := c.tensor(kind, shape...)
	if err != nil {
		return tensor{}, err
	}
	group := len(x.data) / len(y.data)
	for i := range y.data {
		y.data[i] = f(x.data[i*group:][:group])
	}
	kind.round(y.data)
	return y, nil
}
