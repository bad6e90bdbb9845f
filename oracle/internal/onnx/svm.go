package onnx

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

var errBadSVM = errors.New("its support vectors, coefficients and inputs do not fit together")

// kernelValues gives, for each row of the input, its kernel with each of count support vectors.
func kernelValues(c *call, count int) (tensor, error) {
	x, err := c.rows(float32Type)
	if err != nil {
		return tensor{}, err
	}
	vectors, err := tensor{data: c.numbers("support_vectors")}.reshaped(count, x.width())
	parameters := c.numbers("kernel_params")
	if err != nil || len(parameters) != 3 {
		return tensor{}, errBadSVM
	}
	gamma := parameters[0]
	offset := parameters[1]
	degree := parameters[2]
	kernel := floats.Dot
	switch c.text("kernel_type", "LINEAR") {
	case "POLY":
		kernel = func(a, b []float64) float64 { return math.Pow(gamma*floats.Dot(a, b)+offset, degree) }
	case "SIGMOID":
		kernel = func(a, b []float64) float64 { return math.Tanh(gamma*floats.Dot(a, b) + offset) }
	case "RBF":
		kernel = func(a, b []float64) float64 {
			distance := floats.Distance(a, b, 2)
			return math.Exp(-gamma * distance * distance)
		}
	}
	y, err := c.tensor(float32Type, x.shape[0], count)
	if err != nil {
		return tensor{}, err
	}
	for r := range x.shape[0] {
		if err := c.ctx.Err(); err != nil {
			return tensor{}, err
		}
		for v := range count {
			y.row(r)[v] = toFloat32(kernel(x.row(r), vectors.row(v)))
		}
	}
	return y, nil
}

func svmRegressor(c *call) (tensor, error) {
	count := c.integer("n_supports", 0)
	weights, err := tensor{data: c.numbers("coefficients")}.reshaped(count, 1)
	if err != nil || len(c.numbers("rho")) != 1 {
		return tensor{}, errBadSVM
	}
	y, err := kernelValues(c, count)
	if err == nil {
		y, err = c.product(y, weights, false, 1)
	}
	if err != nil {
		return tensor{}, err
	}
	return byColumn(c, y, "rho", add)
}

// svmClassifier takes two classes. Its margin is positive for the first.
func svmClassifier(c *call) (tensor, error) {
	if classes := len(c.classes()); classes != 2 {
		return tensor{}, fmt.Errorf("it has %d classes, and only two are supported; use an exec: oracle", classes)
	}
	count := toInt(floats.Sum(c.numbers("vectors_per_class")))
	weights := c.numbers("coefficients")
	slope, intercept := c.numbers("prob_a"), c.numbers("prob_b")
	if len(slope) == 0 {
		return tensor{}, errors.New("without probabilities, onnxruntime gives its scores in the opposite order " +
			"to its classes; train it with probabilities, or use an exec: oracle")
	}
	if len(weights) != count || len(c.numbers("rho")) != 1 || len(slope) != 1 || len(intercept) != 1 {
		return tensor{}, errBadSVM
	}
	kernels, err := kernelValues(c, count)
	if err != nil {
		return tensor{}, err
	}
	y, err := c.tensor(float32Type, kernels.shape[0], 2)
	if err != nil {
		return tensor{}, err
	}
	for r := range y.shape[0] {
		margin := floats.Dot(kernels.row(r), weights) + c.number("rho", 0)
		scores := coupled(1 - sigmoid(margin*slope[0]+intercept[0]))
		copy(y.row(r), scores[:])
	}
	float32Type.round(y.data)
	return y, nil
}

// coupled runs the pairwise coupling of Wu, Lin and Weng (2004) on the first class's probability. With
// two classes it would converge to that probability, but onnxruntime stops a little short of it.
func coupled(first float64) [2]float64 {
	const least, tolerance, rounds = 1e-7, 0.0025, 100
	first = min(max(first, least), 1-least)
	second := 1 - first
	q := [2][2]float64{{second * second, -first * second}, {-first * second, first * first}}
	p := [2]float64{0.5, 0.5}
	// residual is how far a class is from minimising p·Qp among probabilities.
	residual := func(class int) float64 {
		qp := [2]float64{floats.Dot(q[0][:], p[:]), floats.Dot(q[1][:], p[:])}
		return floats.Dot(p[:], qp[:]) - qp[class]
	}
	for range rounds {
		if max(math.Abs(residual(0)), math.Abs(residual(1))) < tolerance {
			break
		}
		for class := range p {
			p[class] += residual(class) / q[class][class]
			divideRow(p[:], p[0]+p[1])
		}
	}
	return p
}
