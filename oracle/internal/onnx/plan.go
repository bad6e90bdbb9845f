package onnx

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// step computes one value of the graph into a slot.
type step struct {
	node      *node
	output    int
	run       kernel
	takesText bool
	inputs    []int // slots
	slot      int
}

// planner turns the part of a graph that one output needs into a model's steps.
type planner struct {
	*decoder
	*graph
	model *Model
	slots map[string]int
}

// newModel checks a decoded graph.
func newModel(d *decoder, g *graph) (*Model, error) {
	// Slot 0 stays empty, for optional inputs that are left out.
	m := &Model{constants: []tensor{{}}, strings: &d.strings}
	p := planner{decoder: d, graph: g, model: m, slots: map[string]int{"": 0}}
	wanted, err := p.findResult()
	if err != nil {
		return nil, err
	}
	needed := g.neededFor(wanted.name)
	if err := g.checkOperators(needed); err != nil {
		return nil, err
	}
	if err := p.addSteps(needed); err != nil {
		return nil, err
	}
	m.result = p.slots[wanted.name]
	if m.result == 0 {
		return nil, fmt.Errorf("nothing computes the output %q", wanted.name)
	}
	m.OutputWidth = wanted.width
	m.Classes = p.classes(wanted.name)
	m.Probability = g.isProbability(wanted.name)
	m.Shares = g.areProbabilities(wanted.name)
	for i, input := range m.Inputs {
		m.Inputs[i].Unused = !needed[input.Name]
		if input.kind == stringType && d.spend(len(m.steps)) {
			m.Inputs[i].Categories = p.categories(input.slot)
		}
	}
	return m, d.err
}

// checkOperators names the unsupported operators together, so that one try shows them all.
func (g *graph) checkOperators(needed map[string]bool) error {
	var unknown []string
	for _, n := range g.nodes {
		_, known := operators()[n.domain][n.operator]
		if known || !slices.ContainsFunc(n.outputs, func(name string) bool { return needed[name] }) {
			continue
		}
		if quoted := fmt.Sprintf("%q", n.operator); len(unknown) < maxNamed && !slices.Contains(unknown, quoted) {
			unknown = append(unknown, quoted)
		}
	}
	if len(unknown) > 0 {
		list := strings.Join(unknown, ", ")
		return fmt.Errorf("unsupported ONNX operator %s; use an exec: oracle for this model", list)
	}
	return nil
}

func (p *planner) define(name string, constant tensor) int {
	p.slots[name] = len(p.model.constants)
	p.model.constants = append(p.model.constants, constant)
	return p.slots[name]
}

func (p *planner) addSteps(needed map[string]bool) error {
	for _, input := range p.inputs {
		if p.weights[input.name] != nil {
			continue // old files list their weights as inputs too
		}
		if err := p.model.addInput(input, p.define(input.name, tensor{})); err != nil {
			return err
		}
	}
	for _, n := range p.nodes {
		for output, name := range n.outputs {
			if !needed[name] {
				continue
			}
			if err := p.addStep(n, output); err != nil {
				return n.wrap(err)
			}
		}
	}
	return nil
}

func (p *planner) addStep(n *node, output int) error {
	name := n.outputs[output]
	if _, taken := p.slots[name]; taken {
		return fmt.Errorf("%q is computed twice", name)
	}
	op := operators()[n.domain][n.operator]
	if err := op.check(n, output); err != nil {
		return err
	}
	if n.operator == "Constant" {
		value, err := p.constant(n)
		p.define(name, value)
		return err
	}
	run, err := op.kernel(p.decoder, n)
	if err != nil {
		return err
	}
	if !p.spend(8 * len(n.inputs)) {
		return p.err
	}
	s := step{node: n, output: output, run: run, takesText: op.takesText}
	for _, input := range n.inputs {
		slot, err := p.slot(input)
		if err != nil {
			return err
		}
		s.inputs = append(s.inputs, slot)
	}
	if strings.HasPrefix(n.operator, "TreeEnsemble") {
		p.model.hasTrees = true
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
	weight, err := p.tensor(message)
	if err != nil {
		return 0, fmt.Errorf("weight %q: %w", name, err)
	}
	return p.define(name, weight), nil
}

func (p *planner) constant(n *node) (tensor, error) {
	t, err := p.oneOf(n, slices.Sorted(maps.Keys(n.attributes))...)
	if err == nil && len(t.data) == 0 {
		return tensor{}, errors.New("it holds no values")
	}
	return t, err
}

// categories lists the strings that the steps after an input look for.
func (p *planner) categories(input int) []string {
	derived := map[int]bool{input: true}
	var texts []string
	for _, s := range p.model.steps {
		if !slices.ContainsFunc(s.inputs, func(slot int) bool { return derived[slot] }) {
			continue
		}
		derived[s.slot] = true
		var lists []tensor
		if keys, err := p.oneOf(s.node, "cats_strings", "keys_strings", "keys_tensor"); err == nil {
			lists = append(lists, keys)
		}
		for _, slot := range s.inputs {
			lists = append(lists, p.model.constants[slot])
		}
		for _, list := range lists {
			if list.kind == stringType {
				texts = append(texts, p.strings.format(list)...)
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
