package onnx

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// attributeType is AttributeProto.AttributeType.
type attributeType uint64

const (
	aFloat     attributeType = 1
	anInt      attributeType = 2
	aString    attributeType = 3
	aTensor    attributeType = 4
	floatList  attributeType = 6
	intList    attributeType = 7
	stringList attributeType = 8
)

// attribute holds single values as lists of one, and integers as floats.
type attribute struct {
	kind    attributeType
	numbers []float64
	texts   []string
	tensor  []byte // a TensorProto
}

// attributeRule describes an attribute that an operator honours.
type attributeRule struct {
	kind attributeType
	// It exists from the opset since, and is gone from the opset until, unless that is zero.
	since, until int
	// only, if set, lists the values that are supported.
	only []string
}

type attributeRules map[string]attributeRule

// with returns the union of two sets of rules.
func (rules attributeRules) with(more attributeRules) attributeRules {
	all := maps.Clone(rules)
	maps.Copy(all, more)
	return all
}

// check refuses whatever the rules do not describe, so that no attribute is ever ignored.
func (rules attributeRules) check(n *node) error {
	for _, name := range slices.Sorted(maps.Keys(n.attributes)) {
		a := n.attributes[name]
		rule, known := rules[name]
		switch {
		case !known:
			return fmt.Errorf("its attribute %q is not supported", name)
		case n.opset < rule.since || rule.until > 0 && n.opset >= rule.until:
			return fmt.Errorf("it has no attribute %q in opset %d", name, n.opset)
		case a.kind != rule.kind:
			return fmt.Errorf("its attribute %q has the wrong type", name)
		case rule.only == nil:
			continue
		}
		for _, value := range append(formatNumbers(a.numbers), a.texts...) {
			if !slices.Contains(rule.only, value) {
				return fmt.Errorf("the value %q of its attribute %q is not supported", value, name)
			}
		}
	}
	return nil
}

func (n *node) has(name string) bool { return n.attributes[name] != nil }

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

// oneOf reads whichever of several alternative attributes n has. With none, it gives the zero tensor.
func (d *decoder) oneOf(n *node, names ...string) (tensor, error) {
	present := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !n.has(name) })
	if len(present) == 0 {
		return tensor{}, nil
	}
	if len(present) > 1 {
		return tensor{}, fmt.Errorf("it has both the attributes %q and %q", present[0], present[1])
	}
	a := n.attributes[present[0]]
	t := tensor{data: a.numbers}
	switch a.kind {
	case aTensor:
		return d.tensor(a.tensor)
	case aFloat, floatList:
		t.kind = float32Type
	case anInt, intList:
		t.kind = int64Type
	case aString, stringList:
		t.kind = stringType
		t.data = d.strings.encode(a.texts)
	}
	if a.kind >= floatList {
		t.shape = []int{len(t.data)}
	}
	return t, nil
}

// classes returns the class names of a classifier or a ZipMap.
func (n *node) classes() []string {
	return slices.Concat(
		formatNumbers(n.numbers("classlabels_int64s")),
		formatNumbers(n.numbers("classlabels_ints")),
		n.texts("classlabels_strings"),
	)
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
