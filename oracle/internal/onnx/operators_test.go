package onnx

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func awkwardNumbers(random *rand.Rand, count int) []float64 {
	choices := []float64{0, 0, 1, 1, 1, 2, 2, 3, -1, -1, -2, -3, 0.5, math.MaxInt64, math.MinInt64, math.NaN()}
	var values []float64
	for range count {
		values = append(values, choices[random.IntN(len(choices))])
	}
	return values
}

func randomNode(random *rand.Rand, domain, name string) *node {
	n := &node{operator: name, domain: domain, opset: 12 + random.IntN(2), attributes: map[string]*attribute{}}
	n.outputs = make([]string, 1+random.IntN(3))
	rules := operators()[domain][name].attributes
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		kind := rules[name].kind
		if kind != aTensor && kind != stringList && random.IntN(2) == 0 {
			n.attributes[name] = &attribute{kind: kind, numbers: awkwardNumbers(random, random.IntN(4))}
		}
	}
	return n
}

func randomTensor(random *rand.Rand) tensor {
	x := tensor{kind: float32Type}
	for range random.IntN(4) {
		x.shape = append(x.shape, 1+random.IntN(1+random.IntN(3)))
	}
	x.data = awkwardNumbers(random, product(x.shape))
	return x
}

// Changing a file's bytes seldom gives an operator odd shapes and attributes together, so this does.
func TestOperatorsSurviveAnyArguments(t *testing.T) {
	for domain, named := range operators() {
		for name, op := range named {
			if name == "Constant" || strings.HasPrefix(name, "Tree") || strings.HasPrefix(name, "SVM") {
				continue // the one has no kernel, and the others are left to FuzzParse
			}
			random := rand.New(rand.NewPCG(1, 1))
			succeeded := false
			for try := 0; try < 1000 || !succeeded && try < 100_000; try++ {
				n := randomNode(random, domain, name)
				run, err := op.kernel(&decoder{ctx: t.Context()}, n)
				if err != nil {
					continue
				}
				c := &call{node: n, arena: &arena{}, ctx: t.Context(), strings: &stringTable{}}
				c.output = random.IntN(len(n.outputs))
				count := op.inputs + random.IntN(op.optional+1)
				if op.inputs == variadic {
					count = 1 + random.IntN(4)
				}
				for range count {
					c.in = append(c.in, randomTensor(random))
				}
				y, err := run(c)
				if err != nil {
					continue
				}
				succeeded = true
				if count, err := elements(y.shape); err != nil || count != len(y.data) || y.kind.check() != nil {
					t.Fatalf("%s of %v gave %v", name, c.in, y)
				}
			}
			if !succeeded {
				t.Errorf("%s never got arguments that it takes", name)
			}
		}
	}
}
