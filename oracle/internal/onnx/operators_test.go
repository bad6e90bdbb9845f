package onnx

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// Changing a file's bytes seldom gives an operator odd shapes and attributes together, so this does.
func TestOperatorsSurviveAnyArguments(t *testing.T) {
	standard := strings.Fields(`Add Div Cast Clip Gemm MatMul Softmax LogSoftmax BatchNormalization LayerNormalization ReduceSum
		ReduceMean Concat Reshape Flatten Squeeze Unsqueeze Transpose Slice Split Gather Shape`)
	ml := strings.Fields("Scaler Imputer Normalizer ArrayFeatureExtractor LinearRegressor")
	attributes := strings.Fields("axis axes perm starts ends split start end to transB keepdims offset scale coefficients intercepts imputed_value_floats")
	random := rand.New(rand.NewPCG(1, 1))
	numbers := func(count int) (values []float64) {
		for range count {
			choices := []float64{0, 0, 1, 1, 1, 2, 2, 3, -1, -1, -2, -3, 0.5, math.MaxInt64, math.MinInt64, math.NaN()}
			values = append(values, choices[random.IntN(len(choices))])
		}
		return values
	}
	for i, operator := range append(standard, ml...) {
		succeeded := 0
		for range 5000 {
			n := &node{operator: operator, opset: 12 + random.IntN(2), outputs: make([]string, 1+random.IntN(3)), attributes: map[string]*attribute{}}
			c := &call{node: n, arena: &arena{}, output: random.IntN(len(n.outputs))}
			if i >= len(standard) {
				n.domain = "ai.onnx.ml"
			}
			for _, name := range attributes {
				if random.IntN(2) == 0 {
					n.attributes[name] = &attribute{numbers: numbers(random.IntN(4))}
				}
			}
			run, required, err := compile(n, c.output)
			if err != nil {
				continue
			}
			for range max(required, 1) + random.IntN(2)*random.IntN(5) {
				var shape []int
				for range random.IntN(4) {
					shape = append(shape, 1+random.IntN(1+random.IntN(3)))
				}
				c.in = append(c.in, tensor{shape: shape, data: numbers(product(shape))})
			}
			if y, err := run(c); err == nil {
				succeeded++
				if count, err := elements(y.shape); err != nil || count != len(y.data) {
					t.Fatalf("%s of %v gave %v", operator, c.in, y)
				}
			}
		}
		if succeeded == 0 {
			t.Errorf("%s never got arguments that it takes", operator)
		}
	}
}
