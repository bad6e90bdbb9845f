package onnx

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// step computes one value of the graph into a slot.
type step struct {
	node   *node
	output int
	run    kernel
	inputs []int // slots
	slot   int
}

// planner turns the part of a graph that one output needs into a model's steps.
type planner struct {
	*decoder
	*graph
	dir   string
	model *Model
	slots map[string]int
}

// newModel checks a decoded graph. Weights outside the file are looked for in dir.
func newModel(d *decoder, g *graph, dir string) (*Model, error) {
	// Slot 0 stays empty, for optional inputs that are left out.
	p := planner{d, g, dir, &Model{constants: []tensor{{}}}, map[string]int{"": 0}}
	// A classifier's label is only its most probable class, and needs operators of its own.
	result := g.outputs[max(0, slices.IndexFunc(g.outputs, func(output port) bool {
		return !output.kind.integer() && output.kind != stringType
	}))]
	needed := g.neededFor(result.name)
	if err := p.addSteps(needed); err != nil {
		return nil, err
	}
	m := p.model
	if m.result, m.resultKind = p.slots[result.name], result.kind; m.result == 0 {
		return nil, fmt.Errorf("nothing computes the output %q", result.name)
	}
	m.Classes, m.Probability = p.classes(), g.endsInSigmoid(result.name)
	return m, d.err
}

// neededFor returns the names of the values that lead to a result. ONNX lists nodes in running order.
func (g *graph) neededFor(result string) map[string]bool {
	needed := map[string]bool{result: true}
	for _, n := range slices.Backward(g.nodes) {
		if slices.ContainsFunc(n.outputs, func(name string) bool { return name != "" && needed[name] }) {
			for _, name := range n.inputs {
				needed[name] = true
			}
		}
	}
	delete(needed, "")
	return needed
}

func (p *planner) define(name string, constant tensor) int {
	p.slots[name] = len(p.model.constants)
	p.model.constants = append(p.model.constants, constant)
	return p.slots[name]
}

func (p *planner) addSteps(needed map[string]bool) error {
	var unknown []string
	var failure error
	for _, input := range p.inputs {
		if p.weights[input.name] == nil && failure == nil { // old files list their weights as inputs too
			failure = p.model.addInput(input, p.define(input.name, tensor{}))
		}
	}
	for _, n := range p.nodes {
		for output, name := range n.outputs {
			if !needed[name] {
				continue
			}
			switch err := p.addStep(n, output); {
			case errors.Is(err, errUnknownOperator):
				if quoted := fmt.Sprintf("%q", n.operator); len(unknown) < maxNamed && !slices.Contains(unknown, quoted) {
					unknown = append(unknown, quoted)
				}
			case err != nil && failure == nil:
				failure = n.wrap(err)
			}
		}
	}
	if len(unknown) > 0 {
		return fmt.Errorf("unsupported ONNX operator %s; use an exec: oracle for this model", strings.Join(unknown, ", "))
	}
	return failure
}

func (n *node) wrap(err error) error { return fmt.Errorf("operator %q: %w", n.operator, err) }

func (p *planner) addStep(n *node, output int) error {
	name := n.outputs[output]
	if _, taken := p.slots[name]; taken {
		return fmt.Errorf("%q is computed twice", name)
	}
	if n.operator == "Constant" {
		value, err := p.constant(n)
		p.define(name, value)
		return err
	}
	run, required, err := compile(n, output)
	if err != nil {
		return err
	}
	if required == allInputs {
		required = max(1, len(n.inputs))
	}
	if len(n.inputs) < required || slices.Contains(n.inputs[:required], "") {
		return errors.New("an input is missing")
	}
	if !p.spend(8 * len(n.inputs)) {
		return p.err
	}
	s := step{node: n, output: output, run: run, inputs: make([]int, len(n.inputs))}
	for i, input := range n.inputs {
		if s.inputs[i], err = p.slot(input); err != nil {
			return err
		}
	}
	s.slot = p.define(name, tensor{})
	p.model.steps = append(p.model.steps, s)
	return nil
}

// slot finds a value that is already computed, or loads a weight.
func (p *planner) slot(name string) (int, error) {
	if slot, ok := p.slots[name]; ok {
		return slot, nil
	}
	message, ok := p.weights[name]
	if !ok {
		return 0, fmt.Errorf("nothing computes its input %q", name)
	}
	weight, err := p.tensor(message, p.dir)
	if err != nil {
		return 0, fmt.Errorf("weight %q: %w", name, err)
	}
	return p.define(name, weight), nil
}

func (p *planner) constant(n *node) (tensor, error) {
	if a := n.attributes["value"]; a != nil {
		return p.tensor(a.tensor, p.dir)
	}
	for _, name := range []string{"value_float", "value_int", "value_floats", "value_ints"} {
		if values := n.numbers(name); len(values) > 0 {
			t := tensor{data: values, integer: n.attributes[name].integer}
			if strings.HasSuffix(name, "s") {
				return t.reshaped(len(values))
			}
			return t.reshaped()
		}
	}
	return tensor{}, errors.New("it holds no numbers")
}

// classes finds the names of the classes, wherever the exporter put them.
func (p *planner) classes() []string {
	for _, n := range slices.Backward(p.nodes) {
		if classes := n.classes(); len(classes) > 0 {
			return classes
		}
		if n.operator == "ArrayFeatureExtractor" && len(n.inputs) > 0 && p.weights[n.inputs[0]] != nil {
			return p.classesIn(p.weights[n.inputs[0]], p.dir)
		}
	}
	return nil
}

func (g *graph) endsInSigmoid(result string) bool {
	for _, n := range slices.Backward(g.nodes) {
		if !slices.Contains(n.outputs, result) || len(n.inputs) == 0 {
			continue
		}
		switch n.operator {
		case "Identity", "Cast", "Reshape", "Flatten", "Squeeze", "Unsqueeze":
			result = n.inputs[0]
		default:
			return n.operator == "Sigmoid" || n.text("post_transform", "") == "LOGISTIC"
		}
	}
	return false
}
