package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
)

// unary is an operator on single values.
func unary(f func(float64) float64) operator {
	return operator{inputs: 1, run: func(c *call) (tensor, error) { return c.each(f) }}
}

// each applies f to the values of the first input, whose type the result keeps.
func (c *call) each(f func(float64) float64) (tensor, error) {
	return c.mapped(c.in[0], c.in[0].kind, f)
}

func sigmoid(x float64) float64  { return 1 / (1 + math.Exp(-x)) }
func softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

func add(x, y float64) float64      { return x + y }
func subtract(x, y float64) float64 { return x - y }
func multiply(x, y float64) float64 { return x * y }
func leak(x, slope float64) float64 { return max(x, 0) + slope*min(x, 0) }

func leakyRelu(c *call) (tensor, error) {
	alpha := c.number("alpha", toFloat32(0.01))
	return c.each(func(x float64) float64 { return leak(x, alpha) })
}

func elu(c *call) (tensor, error) { return c.each(exponentialLinear(c.number("alpha", 1), 1)) }

func selu(c *call) (tensor, error) {
	return c.each(exponentialLinear(c.number("alpha", 1.6732632), c.number("gamma", 1.050701)))
}

func exponentialLinear(alpha, gamma float64) func(float64) float64 {
	return func(x float64) float64 { return gamma * (max(x, 0) + alpha*math.Expm1(min(x, 0))) }
}

func gelu(c *call) (tensor, error) {
	if c.text("approximate", "none") == "tanh" {
		return c.each(func(x float64) float64 {
			return x / 2 * (1 + math.Tanh(math.Sqrt2/math.SqrtPi*(x+0.044715*x*x*x)))
		})
	}
	return c.each(func(x float64) float64 { return x / 2 * (1 + math.Erf(x/math.Sqrt2)) })
}

func clip(c *call) (tensor, error) {
	low := firstOr(c.optional(1).data, c.number("min", math.Inf(-1)))
	high := firstOr(c.optional(2).data, c.number("max", math.Inf(1)))
	return c.each(func(x float64) float64 { return min(max(x, low), high) })
}

func isNaN(c *call) (tensor, error) {
	return c.mapped(c.in[0], boolType, func(x float64) float64 { return truth(math.IsNaN(x)) })
}

var errMixedTypes = errors.New("its inputs have different types")

// arithmetic is an operator that folds f over its inputs. Before opset 7, broadcasting had other rules.
func arithmetic(inputs int, f func(x, y float64) float64) operator {
	return operator{inputs: inputs, since: 7, run: func(c *call) (tensor, error) {
		result := c.in[0]
		for _, next := range c.in[1:] {
			if next.kind != result.kind {
				return tensor{}, errMixedTypes
			}
			var err error
			result, err = c.combined(result, next, result.kind, f)
			if err != nil {
				return tensor{}, err
			}
		}
		return result, nil
	}}
}

// power takes an exponent of any type. onnxruntime cubes by multiplying, and so rounds twice.
func power(c *call) (tensor, error) {
	base, exponent := c.in[0], c.in[1]
	if base.kind == float32Type && len(exponent.data) == 1 && exponent.data[0] == 3 {
		return c.combined(base, exponent, base.kind, func(x, _ float64) float64 { return toFloat32(x*x) * x })
	}
	return c.combined(base, exponent, base.kind, math.Pow)
}

func comparison(holds func(x, y float64) bool) operator {
	return operator{run: comparing(holds), inputs: 2, since: 7}
}

func comparing(holds func(x, y float64) bool) kernel {
	return func(c *call) (tensor, error) {
		if c.in[0].kind != c.in[1].kind {
			return tensor{}, errMixedTypes
		}
		return c.combined(c.in[0], c.in[1], boolType, func(x, y float64) float64 { return truth(holds(x, y)) })
	}
}

func where(c *call) (tensor, error) {
	if c.in[1].kind != c.in[2].kind {
		return tensor{}, errMixedTypes
	}
	y, operands, err := c.broadcast(c.in[1].kind, c.in...)
	if err != nil {
		return tensor{}, err
	}
	conditions := operands[0]
	for i := range y.data {
		chosen := operands[1]
		if conditions[i%len(conditions)] == 0 {
			chosen = operands[2]
		}
		y.data[i] = chosen[i%len(chosen)]
	}
	return y, nil
}

func identity(c *call) (tensor, error) { return c.in[0], nil }

var errTraining = errors.New("it is in training mode; export the model after calling eval()")

func dropout(c *call) (tensor, error) {
	if firstOr(c.optional(2).data, 0) != 0 {
		return tensor{}, errTraining
	}
	return c.in[0], nil
}

func cast(c *call) (tensor, error) {
	x := c.in[0]
	kind := elementType(c.integer("to", 0))
	if err := kind.check(); err != nil {
		return tensor{}, err
	}
	switch {
	case x.kind == kind:
		return x, nil
	case x.kind == stringType:
		return c.parsed(x, kind)
	case kind == stringType && x.kind.integer():
		return c.mapped(x, kind, func(x float64) float64 { return c.strings.code(strconv.FormatInt(int64(x), 10)) })
	case kind == stringType:
		return tensor{}, errors.New("only integers can be turned into text")
	case x.kind == int64Type && kind == int32Type:
		return c.mapped(x, kind, func(x float64) float64 { return float64(int32(int64(x))) })
	}
	return c.converted(x, kind)
}

// parsed reads text as numbers.
func (c *call) parsed(x tensor, kind elementType) (tensor, error) {
	var failure error
	y, err := c.mapped(x, kind, func(code float64) float64 {
		text := c.strings.text(code)
		value, err := strconv.ParseFloat(text, 64)
		if !c.trial && (err != nil || !kind.floating() && text != strconv.FormatInt(int64(value), 10)) {
			failure = fmt.Errorf("%q is not a number of the type that it needs", text)
		}
		return value
	})
	return y, cmp.Or(err, failure)
}
