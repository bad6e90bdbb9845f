package onnx

import (
	"errors"
	"fmt"
	"slices"
)

var errOnlyLabel = errors.New("the model must give scores or probabilities, not only a label")

// result is the value of the graph that a Model returns.
type result struct {
	name  string
	width int // if not zero, how many values it must have for a row
}

// findResult passes over a classifier's label, which is only its most probable class.
func (p *planner) findResult() (result, error) {
	var scores []string
	for _, output := range p.outputs {
		isLabel := output.kind.integer() || output.kind == stringType || output.kind == boolType
		if !isLabel {
			scores = append(scores, output.name)
		}
	}
	switch len(scores) {
	case 0:
		if only := p.outputs[0]; len(p.outputs) == 1 && only.kind.integer() && !p.isLabel(only.name) {
			return result{name: only.name}, nil
		}
		return result{}, errOnlyLabel
	case 1:
		return result{name: scores[0]}, nil
	}
	whole := p.slicedFrom(scores[0], 0)
	for column, name := range scores {
		if whole == "" || p.slicedFrom(name, column) != whole {
			return result{}, fmt.Errorf("the model has several outputs, %q, and nothing says which is its answer; "+
				"export it with only one", scores[:min(len(scores), maxNamed)])
		}
	}
	return result{name: whole, width: len(scores)}, nil
}

// isLabel reports whether a value is the position of a highest score, or a class picked by that.
func (g *graph) isLabel(name string) bool {
	n := g.source(name)
	if n != nil && (n.operator == "ArrayFeatureExtractor" || n.operator == "Gather") && len(n.inputs) == 2 {
		n = g.source(n.inputs[1])
	}
	return n != nil && n.operator == "ArgMax"
}

// slicedFrom returns the name of the matrix of which a value is the given column, or "". That is how
// scikit-learn exports one output for each class.
func (p *planner) slicedFrom(name string, column int) string {
	n := p.source(name)
	if n == nil || n.operator != "Slice" || len(n.inputs) == 0 {
		return ""
	}
	has := func(attribute string, input, want int) bool {
		values := n.numbers(attribute)
		if input < len(n.inputs) {
			values = p.constantNamed(n.inputs[input]).data
		}
		return slices.Equal(values, []float64{float64(want)})
	}
	if has("starts", 1, column) && has("ends", 2, column+1) && has("axes", 3, 1) && len(n.inputs) <= 4 {
		return n.inputs[0]
	}
	return ""
}

// constantNamed returns the zero tensor unless the value is a sound constant.
func (p *planner) constantNamed(name string) tensor {
	var t tensor
	if message, ok := p.weights[name]; ok {
		t, _ = p.tensor(message)
	} else if n := p.producers[name]; n != nil && n.operator == "Constant" {
		t, _ = p.constant(n)
	}
	return t
}

// classes finds the names of a result's values: in a ZipMap, in the list from which the label is
// picked, or in the classifier that the result or the label comes from.
func (p *planner) classes(result string) []string {
	names := []string{result}
	for _, output := range p.outputs {
		names = append(names, output.name)
	}
	for _, name := range names {
		n := p.source(name)
		if n != nil && n.operator == "Normalizer" && len(n.inputs) > 0 {
			n = p.source(n.inputs[0])
		}
		if n == nil {
			continue
		}
		if classes := n.classes(); len(classes) > 0 {
			return classes
		}
		if p.isLabel(name) && n.operator != "ArgMax" {
			return p.strings.format(p.constantNamed(n.inputs[0]))
		}
	}
	return nil
}

// isProbability reports whether a single value is a probability: a sigmoid, or one class's share.
func (g *graph) isProbability(result string) bool {
	n := g.source(result)
	if n == nil || len(n.inputs) == 0 {
		return false
	}
	switch n.operator {
	case "Sigmoid":
		return true
	case "Slice", "Gather", "ArrayFeatureExtractor", "Split":
		return g.areProbabilities(n.inputs[0])
	}
	return false
}

func (g *graph) areProbabilities(name string) bool {
	n := g.source(name)
	if n != nil && n.operator == "ZipMap" && len(n.inputs) > 0 {
		n = g.source(n.inputs[0])
	}
	if n == nil {
		return false
	}
	switch n.operator {
	case "Sigmoid", "Softmax", "Normalizer", "SVMClassifier":
		return true
	case "TreeEnsembleClassifier":
		if votes := n.numbers("class_weights"); len(votes) > 0 && slices.Min(votes) >= 0 {
			return true
		}
	}
	return n.text("post_transform", "NONE") != "NONE"
}
