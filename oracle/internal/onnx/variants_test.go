package onnx

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func parseNumbers(t *testing.T, texts []string) []float64 {
	t.Helper()
	var numbers []float64
	for _, text := range texts {
		number, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatal(err)
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// Results must be the same to the last bit, unless they come from an exponential or a long sum.
func TestVariantsMatchOnnxruntimeOrAreRefusedLikewise(t *testing.T) {
	unzipped, err := gzip.NewReader(bytes.NewReader(read(t, "variants.json.gz")))
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Name          string
		Model         []byte
		Input, Output []string
	}
	if err := json.NewDecoder(unzipped).Decode(&cases); err != nil || len(cases) < 200 {
		t.Fatalf("%d cases, %v", len(cases), err)
	}
	for _, c := range cases {
		var got []float64
		m, err := parse(t.Context(), c.Model, ".")
		if err == nil {
			got, err = m.Run(t.Context(), parseNumbers(t, c.Input))
		}
		same := func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
		for _, inexact := range []string{"LOGISTIC", "SOFTMAX", "Softmax", "Reduce"} {
			if strings.Contains(c.Name, inexact) {
				same = nearlyEqual
			}
		}
		if want := parseNumbers(t, c.Output); !slices.EqualFunc(got, want, same) {
			t.Errorf("%s: got %v, %v\nwant %v", c.Name, got, err, want)
		}
	}
}

func TestTreeAttributes(t *testing.T) {
	for name, want := range map[string][]float64{
		"base_tensor.onnx":   {4, 7},
		"values_tensor.onnx": {-1, 2},
		"binary_tree.onnx":   {0.8, 0.2, 0.3, 0.7},
	} {
		m, err := Load(t.Context(), "testdata/misread/"+name)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := m.Run(t.Context(), []float64{0, 1}); !slices.EqualFunc(got, want, nearlyEqual) {
			t.Errorf("%s: got %v, %v, want %v", name, got, err, want)
		}
	}
}

func TestBranchesMayShareAChildButFormNoCycle(t *testing.T) {
	if _, err := Load(t.Context(), "testdata/misread/lgbm_categorical.onnx"); err != nil {
		t.Error(err)
	}
	for child, cyclic := range []bool{true, true, false} {
		ensemble := trees{branches: []branch{{holds: equal, yes: 2, no: 1}, {holds: equal, yes: 2, no: child}, {}}}
		if ensemble.hasCycle() != cyclic {
			t.Errorf("with an edge from node 1 to node %d, hasCycle is %v", child, !cyclic)
		}
	}
}
