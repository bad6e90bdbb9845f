package onnx

import "strconv"

// The field numbers in this file are those of onnx.proto.

// graph is a model file as written, before any of it is checked.
type graph struct {
	opset           int
	nodes           []*node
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
	opset            int
}

// attribute holds single values as lists of one, and integers as floats.
type attribute struct {
	numbers []float64
	integer bool
	texts   []string
	tensor  []byte
}

func (d *decoder) graph(file []byte) *graph {
	g := &graph{weights: map[string][]byte{}}
	for f := range d.fields(file) {
		if f.number == 8 && standardDomain(string(d.find(f.bytes, 1).bytes)) {
			g.opset = int(d.find(f.bytes, 2).value)
		}
	}
	for f := range d.fields(d.find(file, 7).bytes) {
		switch f.number {
		case 1:
			g.nodes = append(g.nodes, d.node(f.bytes, g.opset))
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

func standardDomain(domain string) bool { return domain == "" || domain == "ai.onnx" }

func (d *decoder) port(message []byte) port {
	tensorType := d.find(message, 2, 1).bytes
	p := port{name: string(d.find(message, 1).bytes), kind: elementType(d.find(tensorType, 1).value)}
	for dimension := range d.fields(d.find(tensorType, 2).bytes) {
		p.shape = append(p.shape, max(0, toInt(float64(int64(d.find(dimension.bytes, 1).value)))))
	}
	return p
}

func (d *decoder) node(message []byte, opset int) *node {
	n := &node{opset: opset}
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
			n.attributes[string(d.find(f.bytes, 1).bytes)] = d.attribute(f.bytes)
		case 7:
			n.domain = string(f.bytes)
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
			a.numbers, a.integer = d.appendIntegers(a.numbers, f), true
		case 4, 9:
			a.texts = append(a.texts, string(f.bytes))
		case 5:
			a.tensor = f.bytes
		}
	}
	return a
}

func (n *node) numbers(name string) []float64 {
	if a := n.attributes[name]; a != nil {
		return a.numbers
	}
	return nil
}

func (n *node) texts(name string) []string {
	if a := n.attributes[name]; a != nil {
		return a.texts
	}
	return nil
}

func (n *node) number(name string, fallback float64) float64 {
	return firstOr(n.numbers(name), fallback)
}

func (n *node) integer(name string, fallback int) int {
	return toInt(n.number(name, float64(fallback)))
}

func (n *node) text(name, fallback string) string { return firstOr(n.texts(name), fallback) }

// classes returns the class names of a classifier or a ZipMap.
func (n *node) classes() []string {
	for _, name := range []string{"classlabels_int64s", "classlabels_ints"} {
		if numbers := n.numbers(name); len(numbers) > 0 {
			return formatNumbers(numbers)
		}
	}
	return n.texts("classlabels_strings")
}

func formatNumbers(numbers []float64) []string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = strconv.FormatFloat(number, 'f', -1, 64)
	}
	return texts
}

func firstOr[T float64 | string](values []T, fallback T) T {
	if len(values) > 0 {
		return values[0]
	}
	return fallback
}
