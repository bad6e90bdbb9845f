package onnx

import (
	"fmt"
	"slices"
)

// The field numbers in this file are those of onnx.proto.

// The domains of operators.
const (
	standardDomain = ""
	mlDomain       = "ai.onnx.ml"
)

// graph is a model file as written, before any of it is checked.
type graph struct {
	nodes           []*node
	producers       map[string]*node  // by the name of an output
	weights         map[string][]byte // TensorProto messages, decoded only if they are used
	inputs, outputs []port
}

// port is an input or output of the graph.
type port struct {
	name  string
	kind  elementType // zero unless it is a tensor
	shape []int       // zero where a size is free
}

type node struct {
	operator, domain string
	inputs, outputs  []string
	attributes       map[string]*attribute
	opset            int // the version of its domain that the file imports
}

func (n *node) wrap(err error) error { return fmt.Errorf("operator %q: %w", n.operator, err) }

func (d *decoder) graph(file []byte) *graph {
	opsets := map[string]int{}
	for f := range d.fields(file) {
		if f.number == 8 {
			opsets[domainName(d.find(f.bytes, 1).bytes)] = toInt(float64(d.find(f.bytes, 2).value))
		}
	}
	g := &graph{producers: map[string]*node{}, weights: map[string][]byte{}}
	for f := range d.fields(d.find(file, 7).bytes) {
		switch f.number {
		case 1:
			n := d.node(f.bytes)
			n.opset = opsets[n.domain]
			g.nodes = append(g.nodes, n)
			for _, name := range n.outputs {
				g.producers[name] = n
			}
		case 5:
			g.weights[string(d.find(f.bytes, 8).bytes)] = f.bytes
		case 11:
			g.inputs = append(g.inputs, d.port(f.bytes))
		case 12:
			g.outputs = append(g.outputs, d.port(f.bytes))
		}
	}
	if len(g.inputs) == 0 || len(g.outputs) == 0 {
		d.fail(errDamaged)
	}
	return g
}

func domainName(written []byte) string {
	if string(written) == "ai.onnx" {
		return standardDomain
	}
	return string(written)
}

func (d *decoder) port(message []byte) port {
	tensorType := d.find(message, 2, 1).bytes
	p := port{name: string(d.find(message, 1).bytes), kind: elementType(d.find(tensorType, 1).value)}
	for dimension := range d.fields(d.find(tensorType, 2).bytes) {
		size := int64(d.find(dimension.bytes, 1).value)
		p.shape = append(p.shape, max(0, toInt(float64(size))))
	}
	return p
}

func (d *decoder) node(message []byte) *node {
	n := &node{}
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			n.inputs = append(n.inputs, string(f.bytes))
		case 2:
			n.outputs = append(n.outputs, string(f.bytes))
		case 4:
			n.operator = string(f.bytes)
		case 5:
			if n.attributes == nil {
				d.spend(4 * messageCost)
				n.attributes = map[string]*attribute{}
			}
			name := string(d.find(f.bytes, 1).bytes)
			if n.has(name) {
				d.fail(fmt.Errorf("an operator has the attribute %q twice", name))
			}
			n.attributes[name] = d.attribute(f.bytes)
		case 7:
			n.domain = domainName(f.bytes)
		}
	}
	return n
}

func (d *decoder) attribute(message []byte) *attribute {
	a := &attribute{}
	for f := range d.fields(message) {
		switch f.number {
		case 2, 7:
			a.numbers = d.appendFloats(a.numbers, f, float32Type)
		case 3, 8:
			a.numbers = d.appendIntegers(a.numbers, f)
		case 4, 9:
			a.texts = append(a.texts, string(f.bytes))
		case 5:
			a.tensor = f.bytes
		case 20:
			a.kind = attributeType(f.value)
		}
	}
	// A writer may leave out a value that is zero or empty.
	switch a.kind {
	case aFloat, anInt:
		a.numbers = []float64{firstOr(a.numbers, 0)}
	case aString:
		a.texts = []string{firstOr(a.texts, "")}
	}
	return a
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

// source returns the node that computes a value, looking through those that only change its shape
// or type. It is nil for an input or a weight.
func (g *graph) source(name string) *node {
	for range g.nodes { // a damaged graph may have a cycle
		n := g.producers[name]
		if n == nil || len(n.inputs) == 0 {
			return n
		}
		switch n.operator {
		case "Identity", "Cast", "Reshape", "Flatten", "Squeeze", "Unsqueeze":
			name = n.inputs[0]
		default:
			return n
		}
	}
	return nil
}
