package onnx

import (
	"errors"
	"fmt"
)

func linearRegressor(c *call) (tensor, error) {
	y, err := linearScores(c, c.integer("targets", 1))
	if err != nil {
		return tensor{}, err
	}
	postTransform(c.text("post_transform", "NONE"), y)
	return y, nil
}

func linearClassifier(c *call) (tensor, error) {
	count := len(c.numbers("intercepts"))
	classes := len(c.classes())
	binary := count == 1 && classes == 2
	if count != classes && !binary {
		return tensor{}, fmt.Errorf("it has %d intercepts for %d classes", count, classes)
	}
	scores, err := linearScores(c, count)
	if err != nil {
		return tensor{}, err
	}
	if !binary {
		postTransform(c.text("post_transform", "NONE"), scores)
		return scores, nil
	}
	// onnxruntime takes a lone score for the second class's probability, whatever the transform.
	y, err := c.tensor(float32Type, len(scores.data), 2)
	if err != nil {
		return tensor{}, err
	}
	for row, score := range scores.data {
		y.data[2*row] = toFloat32(1 - score)
		y.data[2*row+1] = score
	}
	return y, nil
}

// linearScores gives count scores for each row of the input.
func linearScores(c *call, count int) (tensor, error) {
	x, err := c.rows(float32Type)
	if err != nil {
		return tensor{}, err
	}
	coefficients := c.numbers("coefficients")
	w, err := tensor{data: coefficients}.reshaped(count, x.width())
	if err != nil {
		return tensor{}, fmt.Errorf("%d coefficients do not fit %d inputs and %d outputs",
			len(coefficients), x.width(), count)
	}
	y, err := c.product(x, w, true, 1)
	if err != nil || !c.has("intercepts") {
		return y, err
	}
	if len(c.numbers("intercepts")) != count {
		return tensor{}, errors.New("it must have one intercept for each output")
	}
	return byColumn(c, y, "intercepts", add)
}

// rows returns the input of a linear model or of trees, as a matrix of the given type.
func (c *call) rows(kind elementType) (tensor, error) {
	x := c.in[0]
	if len(x.shape) == 0 || len(x.shape) > 2 {
		return tensor{}, fmt.Errorf("it takes rows, not the shape %v", x.shape)
	}
	x.shape = []int{len(x.data) / x.width(), x.width()}
	return c.converted(x, kind)
}

// postTransform changes a matrix of scores in place.
func postTransform(name string, scores tensor) {
	for r := range scores.shape[0] {
		transformRow(name, scores.row(r))
	}
}

// transformRow leaves a lone score as it is, as onnxruntime does.
func transformRow(name string, row []float64) {
	float32Type.round(row)
	switch {
	case len(row) == 1:
	case name == "LOGISTIC":
		for i, score := range row {
			row[i] = sigmoid(score)
		}
	case name == "SOFTMAX":
		softmaxRow(row)
	}
	float32Type.round(row)
}
