package onnx

import (
	"errors"
	"fmt"
	"math"
)

// kernel computes one output of a node.
type kernel func(c *call) (tensor, error)

// call is what a kernel works with.
type call struct {
	*node
	*arena
	in     []tensor
	output int // which of the node's outputs is wanted
}

// optional returns an input, or the zero tensor if it is left out.
func (c *call) optional(i int) tensor {
	if i < len(c.in) {
		return c.in[i]
	}
	return tensor{}
}

// list returns integers that older opsets give as an attribute and newer ones as input i.
func (c *call) list(name string, i int) []int {
	if t := c.optional(i); t.data != nil {
		return toInts(t.data)
	}
	return toInts(c.numbers(name))
}

var errUnknownOperator = errors.New("unknown operator")

// allInputs says that an operator takes one input or more, none of them optional.
const allInputs = -1

// compile returns the kernel for an output of n, and how many inputs the kernel relies on.
func compile(n *node, output int) (run kernel, required int, err error) {
	switch {
	case n.domain == "ai.onnx.ml":
		return compileML(n, output)
	case !standardDomain(n.domain):
		return nil, 0, errUnknownOperator
	case output > 0 && n.operator != "Split":
		return nil, 0, fmt.Errorf("its output %d is not supported", output+1)
	}
	if f := activation(n); f != nil {
		return func(c *call) (tensor, error) { return c.mapped(c.in[0], f) }, 1, nil
	}
	if f := arithmetic(n.operator); f != nil {
		return func(c *call) (tensor, error) { return fold(c, f) }, allInputs, nil
	}
	switch n.operator {
	case "Identity", "Dropout":
		return identity, 1, nil
	case "Cast":
		return cast, 1, nil
	case "Clip":
		return clip, 1, nil
	case "Gemm", "MatMul":
		return matrixProduct, 2, nil
	case "Softmax", "LogSoftmax":
		return softmax, 1, nil
	case "BatchNormalization":
		return batchNormalization, 5, nil
	case "LayerNormalization":
		return layerNormalization, 2, nil
	case "ReduceSum", "ReduceMean":
		return reduce, 1, nil
	case "Concat":
		return concat, allInputs, nil
	case "Reshape":
		return reshape, 2, nil
	case "Flatten":
		return flatten, 1, nil
	case "Squeeze":
		return squeeze, 1, nil
	case "Unsqueeze":
		return unsqueeze, 1, nil
	case "Transpose":
		return transpose, 1, nil
	case "Slice":
		return slice, 1, nil
	case "Split":
		return split, 1, nil
	case "Gather":
		return func(c *call) (tensor, error) { return gather(c, c.integer("axis", 0), c.in[1].shape) }, 2, nil
	case "Shape":
		return shapeOf, 1, nil
	}
	return nil, 0, errUnknownOperator
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// activation returns the function of an operator on single values, or nil. NaN passes through each.
func activation(n *node) func(float64) float64 {
	switch n.operator {
	case "Relu":
		return func(x float64) float64 { return max(x, 0) }
	case "LeakyRelu":
		alpha := n.number("alpha", 0.01)
		return func(x float64) float64 { return max(x, 0) + alpha*min(x, 0) }
	case "Elu":
		return exponentialLinear(n.number("alpha", 1), 1)
	case "Selu":
		return exponentialLinear(n.number("alpha", 1.6732632), n.number("gamma", 1.050701))
	case "Gelu":
		if n.text("approximate", "none") == "tanh" {
			return func(x float64) float64 {
				return x / 2 * (1 + math.Tanh(math.Sqrt2/math.SqrtPi*(x+0.044715*x*x*x)))
			}
		}
		return func(x float64) float64 { return x / 2 * (1 + math.Erf(x/math.Sqrt2)) }
	case "Softplus":
		return func(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }
	case "Sigmoid":
		return sigmoid
	case "Tanh":
		return math.Tanh
	case "Neg":
		return func(x float64) float64 { return -x }
	case "Reciprocal":
		return func(x float64) float64 { return 1 / x }
	case "Abs":
		return math.Abs
	case "Exp":
		return math.Exp
	case "Log":
		return math.Log
	case "Sqrt":
		return math.Sqrt
	case "Erf":
		return math.Erf
	}
	return nil
}

func exponentialLinear(alpha, gamma float64) func(float64) float64 {
	return func(x float64) float64 { return gamma * (max(x, 0) + alpha*math.Expm1(min(x, 0))) }
}

func add(x, y float64) float64      { return x + y }
func multiply(x, y float64) float64 { return x * y }

// arithmetic returns the function of an operator on two values, or nil.
func arithmetic(operator string) func(x, y float64) float64 {
	switch operator {
	case "Add", "Sum":
		return add
	case "Sub":
		return func(x, y float64) float64 { return x - y }
	case "Mul":
		return multiply
	case "Div":
		return func(x, y float64) float64 { return x / y }
	case "Pow":
		return math.Pow
	case "Max":
		return math.Max
	case "Min":
		return math.Min
	case "PRelu":
		return func(x, slope float64) float64 { return max(x, 0) + slope*min(x, 0) }
	}
	return nil
}

func fold(c *call, f func(x, y float64) float64) (result tensor, err error) {
	result = c.in[0]
	for _, next := range c.in[1:] {
		if result, err = c.combined(result, next, f); err != nil {
			return tensor{}, err
		}
	}
	if result.integer {
		return c.mapped(result, math.Trunc)
	}
	return result, nil
}

func identity(c *call) (tensor, error) { return c.in[0], nil }

func cast(c *call) (tensor, error) {
	kind := elementType(c.integer("to", 0))
	if kind.size() == 0 {
		return tensor{}, kind.unsupported()
	}
	y, err := c.mapped(c.in[0], kind.round)
	y.integer = kind.integer()
	return y, err
}

func clip(c *call) (tensor, error) {
	low := firstOr(c.optional(1).data, c.number("min", math.Inf(-1)))
	high := firstOr(c.optional(2).data, c.number("max", math.Inf(1)))
	return c.mapped(c.in[0], func(x float64) float64 { return min(max(x, low), high) })
}
