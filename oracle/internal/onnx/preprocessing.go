package onnx

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// The operators in this file round step by step as onnxruntime does, since a tree that follows may
// split exactly on one of their results.

// byColumn combines each row of x with an attribute of one value, or of one for each column.
func byColumn(c *call, x tensor, name string, f func(x, value float64) float64) (tensor, error) {
	values := c.numbers(name)
	if len(x.shape) == 0 || len(x.shape) > 2 || len(values) != 1 && len(values) != x.width() {
		return tensor{}, fmt.Errorf("the %d values of %q do not fit the shape %v", len(values), name, x.shape)
	}
	return c.combined(x, tensor{shape: []int{len(values)}, data: values}, x.kind, f)
}

// precision is the type in which the classical operators compute on x. Their results are float32.
func precision(x tensor) elementType {
	if x.kind == float64Type {
		return float64Type
	}
	return float32Type
}

func scaler(c *call) (tensor, error) {
	y, err := c.converted(c.in[0], precision(c.in[0]))
	if err == nil {
		y, err = byColumn(c, y, "offset", subtract)
	}
	if err == nil {
		y, err = byColumn(c, y, "scale", multiply)
	}
	if err != nil {
		return tensor{}, err
	}
	return c.converted(y, float32Type)
}

func imputer(c *call) (tensor, error) {
	x := c.in[0]
	if c.has("imputed_value_floats") && c.has("imputed_value_int64s") {
		return tensor{}, errors.New("it has values to impute of two types")
	}
	imputed := "imputed_value_floats"
	missing := c.number("replaced_value_float", 0)
	if x.kind.integer() {
		imputed = "imputed_value_int64s"
		missing = c.number("replaced_value_int64", 0)
	}
	return byColumn(c, x, imputed, func(x, imputed float64) float64 {
		if x == missing || math.IsNaN(x) && math.IsNaN(missing) {
			return imputed
		}
		return x
	})
}

func binarizer(c *call) (tensor, error) {
	if !c.trial && slices.ContainsFunc(c.in[0].data, math.IsNaN) {
		return tensor{}, errors.New("it takes no empty cells")
	}
	if !c.has("threshold") { // onnxruntime assumes 0 or 1, by its version
		return tensor{}, errors.New("it has no threshold")
	}
	threshold := c.number("threshold", 0)
	return c.each(func(x float64) float64 { return truth(x > threshold) })
}

func normalizer(c *call) (tensor, error) {
	x, err := c.converted(c.in[0], float32Type)
	if err != nil {
		return tensor{}, err
	}
	if len(x.shape) > 2 {
		return tensor{}, fmt.Errorf("it takes rows, not the shape %v", x.shape)
	}
	switch c.text("norm", "MAX") {
	case "L1":
		return c.byRow(x, x.width(), func(row []float64) { divideRow(row, float32Sum(row, math.Abs)) })
	case "L2":
		x.data = c.in[0].data // the squares are taken before anything is rounded
		return c.byRow(x, x.width(), normaliseSquares)
	}
	return c.byRow(x, x.width(), func(row []float64) {
		largest := -math.MaxFloat32
		for _, value := range row {
			if value > largest { // which passes over NaN
				largest = value
			}
		}
		divideRow(row, largest)
	})
}

func float32Sum(row []float64, term func(float64) float64) float64 {
	var total float64
	for _, value := range row {
		total = toFloat32(total + term(value))
	}
	return total
}

func divideRow(row []float64, divisor float64) {
	if divisor == 0 {
		return
	}
	for i := range row {
		row[i] /= divisor
	}
}

func normaliseSquares(row []float64) {
	square := func(x float64) float64 { return toFloat32(x * x) }
	total := float32Sum(row, square)
	if total == 0 {
		return
	}
	for i, value := range row {
		row[i] = math.Copysign(math.Sqrt(toFloat32(square(value)/total)), value)
	}
}

func arrayFeatureExtractor(c *call) (tensor, error) {
	x, positions := c.in[0], c.in[1].data
	if slices.Min(positions) < 0 {
		return tensor{}, errors.New("a position is negative")
	}
	if len(x.shape) == 1 {
		return pick(c, -1, []int{1, len(positions)})
	}
	return pick(c, -1, []int{len(positions)})
}

func compileOneHotEncoder(d *decoder, n *node) (kernel, error) {
	categories, err := d.oneOf(n, "cats_int64s", "cats_strings")
	if err != nil {
		return nil, err
	}
	positions := map[float64]int{}
	for i, category := range categories.data {
		positions[category] = i
	}
	if len(positions) == 0 || len(positions) < len(categories.data) {
		return nil, errors.New("it has no categories, or one twice")
	}
	strict := n.integer("zeros", 1) == 0
	return func(c *call) (tensor, error) {
		if (c.in[0].kind == stringType) != (categories.kind == stringType) {
			return tensor{}, errKeyType
		}
		x, err := c.converted(c.in[0], categories.kind)
		if err != nil {
			return tensor{}, err
		}
		y, err := c.tensor(float32Type, append(slices.Clone(x.shape), len(positions))...)
		if err != nil {
			return tensor{}, err
		}
		for i, value := range x.data {
			if at, known := positions[value]; known {
				y.data[i*len(positions)+at] = 1
			} else if strict && !c.trial {
				return tensor{}, fmt.Errorf("the model was not trained on the category %q, and refuses it",
					c.strings.format(c.in[0])[i])
			}
		}
		return y, nil
	}, nil
}

var errKeyType = errors.New("its input and its categories have different types")

// labelKey makes all NaNs one key, and both zeros another.
func labelKey(value float64) uint64 {
	if math.IsNaN(value) {
		value = math.NaN()
	}
	return math.Float64bits(value + 0)
}

func compileLabelEncoder(d *decoder, n *node) (kernel, error) {
	keys, err := d.oneOf(n, "keys_floats", "keys_int64s", "keys_strings", "keys_tensor")
	if err != nil {
		return nil, err
	}
	values, err := d.oneOf(n, "values_floats", "values_int64s", "values_strings", "values_tensor")
	if err != nil {
		return nil, err
	}
	if len(keys.data) == 0 || len(keys.data) != len(values.data) {
		return nil, fmt.Errorf("it has %d keys for %d values", len(keys.data), len(values.data))
	}
	fallback, err := defaultLabel(d, n, values.kind)
	if err != nil {
		return nil, err
	}
	labels := map[uint64]float64{}
	for i, key := range keys.data {
		if earlier, repeated := labels[labelKey(key)]; repeated && earlier != values.data[i] {
			return nil, fmt.Errorf("it has two values for the key %q", d.strings.format(keys)[i])
		}
		labels[labelKey(key)] = values.data[i]
	}
	return func(c *call) (tensor, error) {
		if c.in[0].kind != keys.kind {
			return tensor{}, errKeyType
		}
		return c.mapped(c.in[0], values.kind, func(key float64) float64 {
			findable := !math.IsNaN(key) || n.opset >= 4
			if label, known := labels[labelKey(key)]; known && findable {
				return label
			}
			return fallback
		})
	}, nil
}

// defaultLabel is what a LabelEncoder gives for a key that it does not have.
func defaultLabel(d *decoder, n *node, kind elementType) (float64, error) {
	given, err := d.oneOf(n, "default_tensor")
	switch {
	case err != nil:
		return 0, err
	case given.kind == kind:
		return given.data[0], nil
	case given.data != nil:
		return 0, errors.New("its default and its values have different types")
	case kind == stringType:
		return d.strings.code(n.text("default_string", "_Unused")), nil
	case kind.integer():
		return n.number("default_int64", -1), nil
	}
	return n.number("default_float", 0), nil
}
