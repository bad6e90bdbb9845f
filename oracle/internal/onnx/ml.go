package onnx

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// compileML is compile for the operators of classical machine learning.
func compileML(n *node, output int) (run kernel, required int, err error) {
	scores := 0
	if strings.HasSuffix(n.operator, "Classifier") {
		scores = 1 // the label comes first
	}
	switch n.operator {
	case "ZipMap":
		run = identity
	case "Scaler":
		run = scaler
	case "Imputer":
		run = imputer
	case "Normalizer":
		run = normalizer
	case "ArrayFeatureExtractor":
		return func(c *call) (tensor, error) { return gather(c, -1, []int{len(c.in[1].data)}) }, 2, nil
	case "LinearClassifier", "LinearRegressor":
		run = linear
	case "TreeEnsembleClassifier", "TreeEnsembleRegressor":
		run, err = compileForest(n)
	default:
		return nil, 0, errUnknownOperator
	}
	if output != scores {
		return nil, 0, errors.New("the model must give scores or probabilities, not only a label")
	}
	return run, 1, err
}

// withAttribute combines each row of x with an attribute of one value, or of one for each column.
func withAttribute(c *call, x tensor, name string, f func(x, value float64) float64) (tensor, error) {
	values := c.numbers(name)
	if len(values) == 0 {
		return x, nil
	}
	return c.combined(x, tensor{shape: []int{len(values)}, data: values}, f)
}

// scaler rounds as ONNX does, since a tree that follows may split exactly on a scaled value.
func scaler(c *call) (tensor, error) {
	y, err := withAttribute(c, c.in[0], "offset", func(x, offset float64) float64 { return toFloat32(x - offset) })
	if err != nil {
		return tensor{}, err
	}
	return withAttribute(c, y, "scale", func(x, scale float64) float64 { return toFloat32(x * scale) })
}

func imputer(c *call) (tensor, error) {
	if c.numbers("imputed_value_floats") == nil {
		return tensor{}, errors.New("only floating-point values are supported")
	}
	missing := c.number("replaced_value_float", 0)
	return withAttribute(c, c.in[0], "imputed_value_floats", func(x, imputed float64) float64 {
		if x == missing || math.IsNaN(x) && math.IsNaN(missing) {
			return imputed
		}
		return x
	})
}

func normalizer(c *call) (tensor, error) {
	norm := floats.Max
	switch c.text("norm", "MAX") {
	case "L1":
		norm = func(row []float64) float64 { return floats.Norm(row, 1) }
	case "L2":
		norm = func(row []float64) float64 { return floats.Norm(row, 2) }
	}
	return c.byRow(c.in[0], c.in[0].width(), func(row []float64) {
		if size := norm(row); size != 0 {
			floats.Scale(1/size, row)
		}
	})
}

func linear(c *call) (tensor, error) {
	x, coefficients := c.in[0], c.numbers("coefficients")
	w, err := tensor{shape: []int{len(coefficients)}, data: coefficients}.reshaped(len(coefficients)/x.width(), x.width())
	if err != nil {
		return tensor{}, fmt.Errorf("%d coefficients do not fit %d inputs", len(coefficients), x.width())
	}
	y, err := c.product(x, w, true, 1)
	if err == nil {
		y, err = withAttribute(c, y, "intercepts", add)
	}
	if err != nil {
		return tensor{}, err
	}
	return postTransform(c, y)
}

func postTransform(c *call, scores tensor) (tensor, error) {
	switch name := c.text("post_transform", "NONE"); name {
	case "NONE":
		return scores, nil
	case "LOGISTIC":
		return c.mapped(scores, sigmoid)
	case "SOFTMAX":
		return c.byRow(scores, scores.width(), softmaxRow)
	default:
		return tensor{}, fmt.Errorf("the transform %q is not supported", name)
	}
}
