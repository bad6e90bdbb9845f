package onnx

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
)

// kernel computes one output of a node.
type kernel func(c *call) (tensor, error)

// call is what a kernel works with.
type call struct {
	*node
	*arena
	ctx      context.Context
	strings  *stringTable
	in       []tensor
	output   int  // which of the node's outputs is wanted
	hasTrees bool // the model has some
	trial    bool // the rows are made up, so an unknown category is no error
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

// operator is all that is supported of one kind of node.
type operator struct {
	// Either run is its kernel, or compile makes one from a node's attributes.
	run     kernel
	compile func(d *decoder, n *node) (kernel, error)

	inputs     int // how many it needs, or variadic
	optional   int // how many more it may have
	output     int // the output that it computes, or everyOutput
	since      int // the first opset in which it has this meaning
	takesText  bool
	attributes attributeRules
}

const (
	variadic    = -1
	everyOutput = -1
)

// newestOpset bounds each domain, since a later version may give an operator another meaning.
var newestOpset = map[string]int{standardDomain: 26, mlDomain: 5}

func (op operator) check(n *node, output int) error {
	required := op.inputs
	if required == variadic {
		required = max(1, len(n.inputs))
	}
	oldest := max(1, op.since)
	switch {
	case n.opset < oldest || n.opset > newestOpset[n.domain]:
		return fmt.Errorf("opset %d is not supported, only %d to %d", n.opset, oldest, newestOpset[n.domain])
	case len(n.inputs) < required || slices.Contains(n.inputs[:required], ""):
		return errors.New("an input is missing")
	case len(n.inputs) > required+op.optional:
		return fmt.Errorf("it has %d inputs, which is too many", len(n.inputs))
	case output < op.output:
		return errOnlyLabel
	case output > op.output && op.output != everyOutput:
		return fmt.Errorf("its output %d is not supported", output+1)
	}
	return op.attributes.check(n)
}

func (op operator) kernel(d *decoder, n *node) (kernel, error) {
	if op.compile != nil {
		return op.compile(d, n)
	}
	return op.run, nil
}

// operators is indexed by domain, then by name. It is built on first use, since most runs read no model.
var operators = sync.OnceValue(func() map[string]map[string]operator {
	return map[string]map[string]operator{standardDomain: standardOperators(), mlDomain: mlOperators()}
})

func standardOperators() map[string]operator {
	alphaRule := attributeRules{"alpha": {kind: aFloat}}
	axisRule := attributeRules{"axis": {kind: anInt}}
	axesRule := attributeRules{"axes": {kind: intList, until: 13}}
	return map[string]operator{
		"Abs":        unary(math.Abs),
		"Ceil":       unary(math.Ceil),
		"Erf":        unary(math.Erf),
		"Exp":        unary(math.Exp),
		"Floor":      unary(math.Floor),
		"Log":        unary(math.Log),
		"Neg":        unary(func(x float64) float64 { return -x }),
		"Not":        unary(func(x float64) float64 { return 1 - x }),
		"Reciprocal": unary(func(x float64) float64 { return 1 / x }),
		"Relu":       unary(func(x float64) float64 { return max(x, 0) }),
		"Round":      unary(math.RoundToEven),
		"Sigmoid":    unary(sigmoid),
		"Softplus":   unary(softplus),
		"Sqrt":       unary(math.Sqrt),
		"Tanh":       unary(math.Tanh),
		"IsNaN":      {run: isNaN, inputs: 1},
		"LeakyRelu":  {run: leakyRelu, inputs: 1, attributes: alphaRule},
		"Elu":        {run: elu, inputs: 1, attributes: alphaRule},
		"Selu": {
			run: selu, inputs: 1, since: 6, attributes: alphaRule.with(attributeRules{"gamma": {kind: aFloat}}),
		},
		"Gelu": {run: gelu, inputs: 1, attributes: attributeRules{
			"approximate": {kind: aString, only: []string{"none", "tanh"}},
		}},
		"Clip": {run: clip, inputs: 1, optional: 2, attributes: attributeRules{
			"min": {kind: aFloat, until: 11},
			"max": {kind: aFloat, until: 11},
		}},

		"Add":   arithmetic(2, add),
		"Sub":   arithmetic(2, subtract),
		"Mul":   arithmetic(2, multiply),
		"Div":   arithmetic(2, func(x, y float64) float64 { return x / y }),
		"PRelu": arithmetic(2, leak),
		"Sum":   arithmetic(variadic, add),
		"Max":   arithmetic(variadic, math.Max),
		"Min":   arithmetic(variadic, math.Min),
		"Pow":   {run: power, inputs: 2, since: 7},
		"Equal": {
			run: comparing(func(x, y float64) bool { return x == y }), inputs: 2, since: 7, takesText: true,
		},
		"Less":           comparison(func(x, y float64) bool { return x < y }),
		"LessOrEqual":    comparison(func(x, y float64) bool { return x <= y }),
		"Greater":        comparison(func(x, y float64) bool { return x > y }),
		"GreaterOrEqual": comparison(func(x, y float64) bool { return x >= y }),
		"And":            comparison(func(x, y float64) bool { return x != 0 && y != 0 }),
		"Or":             comparison(func(x, y float64) bool { return x != 0 || y != 0 }),
		"Where":          {run: where, inputs: 3, takesText: true},
		"Cast": {run: cast, inputs: 1, since: 6, takesText: true, attributes: attributeRules{
			"to": {kind: anInt},
			// These two concern only 8-bit floats, which are refused.
			"saturate":   {kind: anInt, since: 19},
			"round_mode": {kind: aString, since: 24},
		}},

		"MatMul": {run: matrixProduct, inputs: 2},
		"Gemm": {run: matrixProduct, inputs: 2, optional: 1, since: 7, attributes: attributeRules{
			"alpha":  {kind: aFloat},
			"beta":   {kind: aFloat},
			"transA": {kind: anInt, only: []string{"0"}},
			"transB": {kind: anInt},
		}},
		"Softmax":    {run: softmax, inputs: 1, attributes: axisRule},
		"LogSoftmax": {run: softmax, inputs: 1, attributes: axisRule},
		"BatchNormalization": {run: batchNormalization, inputs: 5, since: 7, attributes: attributeRules{
			"epsilon":       {kind: aFloat},
			"momentum":      {kind: aFloat}, // for training only
			"spatial":       {kind: anInt, until: 9, only: []string{"1"}},
			"training_mode": {kind: anInt, since: 14},
		}},
		"LayerNormalization": {run: layerNormalization, inputs: 2, optional: 1, attributes: attributeRules{
			"axis":       {kind: anInt},
			"epsilon":    {kind: aFloat},
			"stash_type": {kind: anInt, only: []string{"1"}},
		}},
		"Dropout": {run: dropout, inputs: 1, optional: 2, since: 7, attributes: attributeRules{
			// Both are for training only.
			"ratio": {kind: aFloat, until: 12},
			"seed":  {kind: anInt, since: 12},
		}},

		"ReduceSum":       reduction(13, sum),
		"ReduceSumSquare": reduction(18, sumOfSquares),
		"ReduceMean":      reduction(18, mean),
		"ReduceProd":      reduction(18, productOf),
		"ReduceMax":       reduction(18, slices.Max),
		"ReduceMin":       reduction(18, slices.Min),
		"ReduceL2":        reduction(18, euclideanNorm),
		"ReduceLogSumExp": reduction(18, logSumExp),
		"ArgMax": {run: argMax, inputs: 1, attributes: attributeRules{
			"axis":              {kind: anInt},
			"keepdims":          {kind: anInt},
			"select_last_index": {kind: anInt, since: 12, only: []string{"0"}},
		}},

		"Identity":  {run: identity, inputs: 1, takesText: true},
		"Concat":    {run: concat, inputs: variadic, takesText: true, attributes: axisRule},
		"Flatten":   {run: flatten, inputs: 1, takesText: true, attributes: axisRule},
		"Squeeze":   {run: squeeze, inputs: 1, optional: 1, takesText: true, attributes: axesRule},
		"Unsqueeze": {run: unsqueeze, inputs: 1, optional: 1, takesText: true, attributes: axesRule},
		"Gather":    {run: gather, inputs: 2, takesText: true, attributes: axisRule},
		"Transpose": {run: transpose, inputs: 1, takesText: true, attributes: attributeRules{"perm": {kind: intList}}},
		"Reshape": {run: reshape, inputs: 2, since: 5, takesText: true, attributes: attributeRules{
			"allowzero": {kind: anInt, since: 14},
		}},
		"Slice": {run: slice, inputs: 1, optional: 4, takesText: true, attributes: attributeRules{
			"starts": {kind: intList, until: 10},
			"ends":   {kind: intList, until: 10},
			"axes":   {kind: intList, until: 10},
		}},
		"Split": {run: split, inputs: 1, optional: 1, output: everyOutput, takesText: true, attributes: attributeRules{
			"axis":        {kind: anInt},
			"split":       {kind: intList, until: 13},
			"num_outputs": {kind: anInt, since: 18},
		}},
		"Shape": {run: shapeOf, inputs: 1, takesText: true, attributes: attributeRules{
			"start": {kind: anInt, since: 15},
			"end":   {kind: anInt, since: 15},
		}},
		"ConstantOfShape": {compile: compileConstantOfShape, inputs: 1, attributes: attributeRules{
			"value": {kind: aTensor},
		}},
		"Constant": {attributes: attributeRules{ // the planner reads it as a weight
			"value":         {kind: aTensor},
			"value_float":   {kind: aFloat},
			"value_floats":  {kind: floatList},
			"value_int":     {kind: anInt},
			"value_ints":    {kind: intList},
			"value_string":  {kind: aString},
			"value_strings": {kind: stringList},
		}},
	}
}

var transformRule = attributeRules{"post_transform": {kind: aString, only: []string{"NONE", "LOGISTIC", "SOFTMAX"}}}

func mlOperators() map[string]operator {
	linearRules := transformRule.with(attributeRules{
		"coefficients": {kind: floatList},
		"intercepts":   {kind: floatList},
	})
	svmRules := attributeRules{
		"kernel_type":     {kind: aString, only: []string{"LINEAR", "POLY", "RBF", "SIGMOID"}},
		"kernel_params":   {kind: floatList},
		"support_vectors": {kind: floatList},
		"coefficients":    {kind: floatList},
		"rho":             {kind: floatList},
		"post_transform":  {kind: aString, only: []string{"NONE"}},
	}
	classRules := attributeRules{
		"classlabels_int64s":  {kind: intList},
		"classlabels_strings": {kind: stringList},
	}
	return map[string]operator{
		"ZipMap":                {run: identity, inputs: 1, attributes: classRules},
		"ArrayFeatureExtractor": {run: arrayFeatureExtractor, inputs: 2, takesText: true},
		"Binarizer":             {run: binarizer, inputs: 1, attributes: attributeRules{"threshold": {kind: aFloat}}},
		"Normalizer": {run: normalizer, inputs: 1, attributes: attributeRules{
			"norm": {kind: aString, only: []string{"MAX", "L1", "L2"}},
		}},
		"Scaler": {run: scaler, inputs: 1, attributes: attributeRules{
			"offset": {kind: floatList},
			"scale":  {kind: floatList},
		}},
		"Imputer": {run: imputer, inputs: 1, attributes: attributeRules{
			"imputed_value_floats": {kind: floatList},
			"imputed_value_int64s": {kind: intList},
			"replaced_value_float": {kind: aFloat},
			"replaced_value_int64": {kind: anInt},
		}},
		"OneHotEncoder": {compile: compileOneHotEncoder, inputs: 1, takesText: true, attributes: attributeRules{
			"cats_int64s":  {kind: intList},
			"cats_strings": {kind: stringList},
			"zeros":        {kind: anInt},
		}},
		"LabelEncoder": {compile: compileLabelEncoder, inputs: 1, since: 2, takesText: true, attributes: attributeRules{
			"keys_floats":    {kind: floatList},
			"keys_int64s":    {kind: intList},
			"keys_strings":   {kind: stringList},
			"keys_tensor":    {kind: aTensor, since: 4},
			"values_floats":  {kind: floatList},
			"values_int64s":  {kind: intList},
			"values_strings": {kind: stringList},
			"values_tensor":  {kind: aTensor, since: 4},
			"default_float":  {kind: aFloat},
			"default_int64":  {kind: anInt},
			"default_string": {kind: aString},
			"default_tensor": {kind: aTensor, since: 4},
		}},
		"LinearRegressor": {run: linearRegressor, inputs: 1, attributes: linearRules.with(attributeRules{
			"targets": {kind: anInt},
		})},
		"LinearClassifier": {run: linearClassifier, inputs: 1, output: 1, attributes: linearRules.with(attributeRules{
			"classlabels_ints":    {kind: intList},
			"classlabels_strings": {kind: stringList},
			"multi_class":         {kind: anInt}, // says how it was trained; post_transform says what that means
		})},
		"SVMRegressor": {run: svmRegressor, inputs: 1, attributes: svmRules.with(attributeRules{
			"n_supports": {kind: anInt},
			"one_class":  {kind: anInt, only: []string{"0"}},
		})},
		"SVMClassifier": {run: svmClassifier, inputs: 1, output: 1, attributes: svmRules.with(attributeRules{
			"classlabels_ints":    {kind: intList},
			"classlabels_strings": {kind: stringList},
			"vectors_per_class":   {kind: intList},
			"prob_a":              {kind: floatList},
			"prob_b":              {kind: floatList},
		})},
		"TreeEnsembleRegressor": {
			compile: compileForest, inputs: 1, attributes: treeRules("target_").with(attributeRules{
				"n_targets":          {kind: anInt},
				"aggregate_function": {kind: aString, only: []string{"SUM", "AVERAGE", "MIN", "MAX"}},
			}),
		},
		"TreeEnsembleClassifier": {
			compile: compileForest, inputs: 1, output: 1, attributes: treeRules("class_").with(classRules),
		},
	}
}

// treeRules takes the prefix of the attributes that describe the leaves.
func treeRules(prefix string) attributeRules {
	return transformRule.with(attributeRules{
		"nodes_treeids":                   {kind: intList},
		"nodes_nodeids":                   {kind: intList},
		"nodes_featureids":                {kind: intList},
		"nodes_modes":                     {kind: stringList},
		"nodes_values":                    {kind: floatList},
		"nodes_values_as_tensor":          {kind: aTensor, since: 3},
		"nodes_truenodeids":               {kind: intList},
		"nodes_falsenodeids":              {kind: intList},
		"nodes_missing_value_tracks_true": {kind: intList},
		"base_values":                     {kind: floatList},
		"base_values_as_tensor":           {kind: aTensor, since: 3},
		prefix + "treeids":                {kind: intList},
		prefix + "nodeids":                {kind: intList},
		prefix + "ids":                    {kind: intList},
		prefix + "weights":                {kind: floatList},
		prefix + "weights_as_tensor":      {kind: aTensor, since: 3},
		// Hit rates are hints about speed.
		"nodes_hitrates":           {kind: floatList},
		"nodes_hitrates_as_tensor": {kind: aTensor, since: 3},
	})
}
