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
	if len(x.shape) == 0 || len(w.shape) == 0 || len(w.shape) > 2 {
		return tensor{}, fmt.Errorf("this product of the shapes %v and %v is not supported", x.shape, w.shape)
	}
	if x.kind != w.kind {
		return tensor{}, errMixedTypes
	}
	y, err := c.product(x, w, c.integer("transB", 0) != 0, c.number("alpha", 1))
	if bias := c.optional(2); err == nil && bias.data != nil {
		beta := c.number("beta", 1)
		return c.combined(y, bias, y.kind, func(y, bias float64) float64 { return y + beta*bias })
	}
	return y, err
}

// product multiplies the last axis of x by the matrix or vector w, or by its transpose.
func (c *call) product(x, w tensor, transposed bool, scale float64) (tensor, error) {
	stride := len(w.data) / w.shape[0]
	depth, columns := w.shape[0], stride
	orientation := blas.NoTrans
	if transposed {
		depth, columns = columns, depth
		orientation = blas.Trans
	}
	if x.width() != depth || len(x.shape) == 0 {
		return tensor{}, fmt.Errorf("the shapes %v and %v cannot be multiplied", x.shape, w.shape)
	}
	shape := withSize(x.shape, len(x.shape)-1, columns)
	if len(w.shape) == 1 && !transposed {
		shape = shape[:len(shape)-1]
	}
	y, err := c.tensor(x.kind, shape...)
	if err != nil {
		return tensor{}, err
	}
	rest := y.data
	for block := range slices.Chunk(x.data, depth*max(1, operationsPerCheck/len(w.data))) {
		if err := c.ctx.Err(); err != nil {
			return tensor{}, err
		}
		rows := len(block) / depth
		if c.hasTrees && x.kind == float32Type {
			float32Product(rest[:rows*columns], block, w.data, depth, transposed, scale)
		} else {
			gonum.Implementation{}.Dgemm(blas.NoTrans, orientation, rows, columns, depth,
				scale, block, depth, w.data, stride, 1, rest, columns)
		}
		rest = rest[rows*columns:]
	}
	y.kind.round(y.data)
	return y, nil
}

// float32Product rounds after each term, as onnxruntime does for a batch on a processor with fused
// multiply-add. That is slower than rounding once, and matters only where a tree splits on the sum.
func float32Product(y, x, w []float64, depth int, transposed bool, scale float64) {
	columns := len(w) / depth
	termStride, columnStride := columns, 1
	if transposed {
		termStride, columnStride = 1, depth
	}
	for i := range y {
		row, column := i/columns, i%columns
		for k, value := range x[row*depth:][:depth] {
			y[i] = toFloat32(y[i] + value*w[k*termStride+column*columnStride])
		}
		y[i] *= scale
	}
}

// byRow copies x, has f change each run of width values in the copy, and rounds the result.
func (a *arena) byRow(x tensor, width int, f func(row []float64)) (tensor, error) {
	y, err := a.tensor(x.kind, x.shape...)
	copy(y.data, x.data)
	for row := range slices.Chunk(y.data, width) {
		f(row)
	}
	y.kind.round(y.data)
	return y, err
}

func softmax(c *call) (tensor, error) {
	x := c.in[0]
	fallback := -1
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
	// Before opset 14, the outputs for running statistics asked for training.
	if c.integer("training_mode", 0) != 0 || len(c.outputs) > 1 {
		return tensor{}, errTraining
	}
	x := c.in[0]
	for _, parameter := range c.in[1:5] {
		if len(x.shape) < 2 || len(parameter.data) != x.shape[1] {
			return tensor{}, fmt.Errorf("parameters of shape %v do not fit the shape %v", parameter.shape, x.shape)
		}
	}
	scale, bias := c.in[1].data, c.in[2].data
	mean, variance := c.in[3].data, c.in[4].data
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
		floats.AddConst(-mean(row), row)
		floats.Scale(1/math.Sqrt(sumOfSquares(row)/float64(len(row))+epsilon), row)
	})
	if err == nil {
		y, err = c.combined(y, c.in[1], y.kind, multiply)
	}
	if bias := c.optional(2); err == nil && bias.data != nil {
		return c.combined(y, bias, y.kind, add)
	}
	return y, err
}
