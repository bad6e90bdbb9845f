package onnx

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"
)

// matrixProduct is Gemm, and MatMul with a matrix or a vector on the right.
func matrixProduct(c *call) (tensor, error) {
	x, w := c.in[0], c.in[1]
	if c.integer("transA", 0) != 0 || len(x.shape) == 0 || len(w.shape) == 0 || len(w.shape) > 2 {
		return tensor{}, fmt.Errorf("this product of the shapes %v and %v is not supported", x.shape, w.shape)
	}
	y, err := c.product(x, w, c.integer("transB", 0) != 0, c.number("alpha", 1))
	if bias := c.optional(2); err == nil && bias.data != nil {
		beta := c.number("beta", 1)
		return c.combined(y, bias, func(y, bias float64) float64 { return y + beta*bias })
	}
	return y, err
}

// product multiplies the last axis of x by the matrix or vector w, or by its transpose.
func (a *arena) product(x, w tensor, transposed bool, scale float64) (tensor, error) {
	stride := len(w.data) / w.shape[0]
	depth, columns, orientation := w.shape[0], stride, blas.NoTrans
	if transposed {
		depth, columns, orientation = columns, depth, blas.Trans
	}
	if x.width() != depth || len(x.shape) == 0 {
		return tensor{}, fmt.Errorf("the shapes %v and %v cannot be multiplied", x.shape, w.shape)
	}
	rows := len(x.data) / depth
	if int64(rows)*int64(len(w.data)) > maxOperations {
		return tensor{}, errTooLarge
	}
	shape := withSize(x.shape, len(x.shape)-1, columns)
	if len(w.shape) == 1 && !transposed {
		shape = shape[:len(shape)-1]
	}
	y, err := a.tensor(shape...)
	if err != nil {
		return tensor{}, err
	}
	gonum.Implementation{}.Dgemm(blas.NoTrans, orientation, rows, columns, depth, scale, x.data, depth, w.data, stride, 1, y.data, columns)
	return y, nil
}

// byRow copies x, and has f change each run of width values in the copy.
func (a *arena) byRow(x tensor, width int, f func(row []float64)) (tensor, error) {
	y, err := a.tensor(x.shape...)
	copy(y.data, x.data)
	for row := range slices.Chunk(y.data, width) {
		f(row)
	}
	return y, err
}

func softmax(c *call) (tensor, error) {
	x, fallback := c.in[0], -1
	flattens := c.opset < 13 // the operator then took all the axes from "axis" on as one
	if flattens {
		fallback = 1
	}
	axis, err := resolveAxis(c.integer("axis", fallback), len(x.shape))
	if err != nil {
		return tensor{}, err
	}
	_, size, inner := x.around(axis)
	if inner > 1 && !flattens {
		return tensor{}, errors.New("only the last axis is supported")
	}
	if c.operator == "LogSoftmax" {
		return c.byRow(x, size*inner, func(row []float64) { floats.AddConst(-floats.LogSumExp(row), row) })
	}
	return c.byRow(x, size*inner, softmaxRow)
}

func softmaxRow(row []float64) {
	top := slices.Max(row)
	for i, value := range row {
		row[i] = math.Exp(value - top)
	}
	floats.Scale(1/floats.Sum(row), row)
}

func batchNormalization(c *call) (tensor, error) {
	x, scale, bias, mean, variance := c.in[0], c.in[1].data, c.in[2].data, c.in[3].data, c.in[4].data
	if c.integer("training_mode", 0) != 0 {
		return tensor{}, errors.New("it is in training mode; export the model after calling eval()")
	}
	for _, parameter := range c.in[1:5] {
		if len(x.shape) < 2 || len(parameter.data) != x.shape[1] {
			return tensor{}, fmt.Errorf("parameters of shape %v do not fit the shape %v", parameter.shape, x.shape)
		}
	}
	_, channels, inner := x.around(1)
	epsilon := c.number("epsilon", 1e-5)
	return c.byRow(x, channels*inner, func(row []float64) {
		for channel := range channels {
			factor := scale[channel] / math.Sqrt(variance[channel]+epsilon)
			for i := channel * inner; i < (channel+1)*inner; i++ {
				row[i] = (row[i]-mean[channel])*factor + bias[channel]
			}
		}
	})
}

func layerNormalization(c *call) (tensor, error) {
	x := c.in[0]
	axis, err := resolveAxis(c.integer("axis", -1), len(x.shape))
	if err != nil {
		return tensor{}, err
	}
	epsilon := c.number("epsilon", 1e-5)
	y, err := c.byRow(x, product(x.shape[axis:]), func(row []float64) {
		count := float64(len(row))
		floats.AddConst(-floats.Sum(row)/count, row)
		floats.Scale(1/math.Sqrt(floats.Dot(row, row)/count+epsilon), row)
	})
	if err == nil {
		y, err = c.combined(y, c.in[1], multiply)
	}
	if bias := c.optional(2); err == nil && bias.data != nil {
		return c.combined(y, bias, add)
	}
	return y, err
}

// reduce is ReduceSum and ReduceMean.
func reduce(c *call) (tensor, error) {
	x, axes := c.in[0], c.list("axes", 1)
	reduced, err := axisSet(axes, len(x.shape))
	if err != nil {
		return tensor{}, err
	}
	everything := len(axes) == 0 && c.integer("noop_with_empty_axes", 0) == 0
	var kept []int
	for axis := range reduced {
		if !reduced[axis] && !everything {
			kept = append(kept, x.shape[axis])
			continue
		}
		_, size, inner := x.around(axis)
		y, err := c.tensor(withSize(x.shape, axis, 1)...)
		if err != nil {
			return tensor{}, err
		}
		for i, value := range x.data {
			y.data[i/(size*inner)*inner+i%inner] += value
		}
		if c.operator == "ReduceMean" {
			floats.Scale(1/float64(size), y.data)
		}
		x = y
	}
	if c.integer("keepdims", 1) == 0 {
		x.shape = kept
	}
	return x, nil
}
