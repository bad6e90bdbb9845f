package onnx

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"google.golang.org/protobuf/encoding/protowire"
)

func read(t testing.TB, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(append([]string{"testdata"}, path...)...))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestMatchesOnnxruntime(t *testing.T) {
	for _, dir := range []string{".", "more"} {
		var expected map[string][]struct {
			Input  []*float64
			Output []float64
		}
		if err := json.Unmarshal(read(t, dir, "expected.json"), &expected); err != nil || len(expected) < 7 {
			t.Fatalf("%d models, %v", len(expected), err)
		}
		for name, cases := range expected {
			t.Run(name, func(t *testing.T) {
				m, err := Load(t.Context(), filepath.Join("testdata", dir, name))
				if err != nil {
					t.Fatal(err)
				}
				var rows, want []float64
				for _, c := range cases {
					for _, value := range c.Input {
						if value == nil {
							value = new(math.NaN())
						}
						rows = append(rows, *value)
					}
					want = append(want, c.Output...)
				}
				for _, repeats := range []int{1, 37} { // within one batch, and over several
					got, err := m.Run(t.Context(), slices.Repeat(rows, repeats))
					if err != nil || !floats.EqualApprox(got, slices.Repeat(want, repeats), 3e-6) {
						t.Fatalf("got %v, %v\nwant %v", got, err, want)
					}
				}
			})
		}
	}
}

func TestFindsClasses(t *testing.T) {
	for name, want := range map[string][]string{
		"recipes-u4.onnx":             {"-1", "0", "1"},
		"more/logistic3.onnx":         {"<", "=", ">"},
		"more/forest3.onnx":           {"-1", "0", "1"},
		"more/no_zipmap.onnx":         {"1", "2", "3"},
		"pt_legacy.onnx":              nil,
		"pipelines/columns_text.onnx": {"<", "=", ">"},
		"pipelines/extra2.onnx":       {"no", "yes"},
	} {
		m, err := Load(t.Context(), filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(m.Classes, want) {
			t.Errorf("%s has the classes %q, want %q", name, m.Classes, want)
		}
	}
}

func TestPadsToAFixedBatch(t *testing.T) {
	m, err := Load(t.Context(), "testdata/more/fixed_batch.onnx")
	if err != nil {
		t.Fatal(err)
	}
	got, err := m.Run(t.Context(), []float64{1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0, 1, 1, 1, 1})
	if err != nil || !slices.Equal(got, []float64{1, 2, 3, 4}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestIgnoresABatchSizeThatNothingReliesOn(t *testing.T) {
	m, err := Load(t.Context(), "testdata/pt_default.onnx")
	if err != nil || m.fixedBatch != 0 {
		t.Errorf("got %+v, %v", m, err)
	}
}

func message(number protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(parts...))
}

func integer(number protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), value)
}

// identityModel takes one input of this type and shape.
func identityModel(kind elementType, shape ...uint64) []byte {
	var dimensions []byte
	for _, size := range shape {
		dimensions = append(dimensions, message(1, integer(1, size))...)
	}
	tensorType := message(1, integer(1, uint64(kind)), message(2, dimensions))
	port := slices.Concat(message(1, []byte("x")), message(2, tensorType))
	return message(7, message(11, port), message(12, port))
}

func TestRefusals(t *testing.T) {
	edited := func(name string, replacements ...string) []byte {
		return []byte(strings.NewReplacer(replacements...).Replace(string(read(t, name))))
	}
	for want, content := range map[string][]byte{
		`operator "Conv", "LSTM"`:       edited("pt_legacy.onnx", "Tanh", "Conv", "Relu", "LSTM"),
		"not an ONNX model":             []byte("id,cost\na,1\n"),
		"or a damaged one":              read(t, "bn13.onnx")[:500],
		`"pt_missing.onnx.data"`:        edited("pt_default.onnx", "pt_default", "pt_missing"),
		"must lie beside the model":     edited("pt_default.onnx", "pt_default.onnx.data", "./././../././wire.go"),
		"too large":                     identityModel(float32Type, 0, 1<<40),
		"use an exec: oracle for it":    identityModel(float32Type, 1<<30, 4),
		"not only a label":              identityModel(stringType, 0, 1),
		"does not say how many values":  identityModel(float32Type, 0, 0),
		"data type 10 is not supported": identityModel(10, 0, 4),
		"the model is too large":        message(7, bytes.Repeat(message(5), maxDecodedBytes/messageCost)),
	} {
		if _, err := parse(t.Context(), content, "testdata"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestRefusesOutputsWithNoClearMeaning(t *testing.T) {
	for name, want := range map[string]string{
		"more/two_outputs.onnx": `several outputs, ["cost" "gain"]`,
		"pipelines/svc.onnx":    "opposite order",
		"more/argmax.onnx":      "not only a label",
		"more/mixed_rows.onnx":  "depends on the other rows",
		"more/transposed.onnx":  "not one result for each",
	} {
		m, err := Load(t.Context(), "testdata/"+name)
		if err == nil {
			_, err = m.Run(t.Context(), make([]float64, 3*m.InputWidth))
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, want)
		}
	}
}

func TestRoundsBeforeATreeSplits(t *testing.T) {
	m, err := Load(t.Context(), "testdata/misread/minmax.onnx")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Fields(string(read(t, "misread", "minmax.csv")))[1:] {
		row := parseNumbers(t, strings.Split(line, ","))
		if got, err := m.Run(t.Context(), row[:5]); err != nil || !nearlyEqual(got[0], row[5]) {
			t.Errorf("%s: got %v, %v", line, got, err)
		}
	}
}

func TestCancels(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Load(ctx, "testdata/bn13.onnx"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	top, _ := filepath.Glob("testdata/*.onnx")
	more, _ := filepath.Glob("testdata/*/*.onnx")
	for _, path := range slices.Concat(top, more) {
		if content := read(f, "..", path); len(content) < 8<<10 {
			f.Add(content)
		}
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		m, err := parse(t.Context(), content, "testdata")
		if err != nil || m.InputWidth > 1000 {
			return
		}
		rows := make([]float64, 5*m.InputWidth)
		for i := range rows {
			rows[i] = []float64{-2, 0, 1.5, math.NaN(), 1e30, 3, 1}[i%7]
		}
		if got, err := m.Run(t.Context(), rows); err == nil && len(got) != 5*m.OutputWidth {
			t.Errorf("%d values for 5 rows of %d", len(got), m.OutputWidth)
		}
	})
}

func BenchmarkRun(b *testing.B) {
	for _, name := range []string{"recipes-u4.onnx", "pt_default.onnx"} {
		b.Run(name, func(b *testing.B) {
			m, err := Load(b.Context(), filepath.Join("testdata", name))
			if err != nil {
				b.Fatal(err)
			}
			rows := floats.Span(make([]float64, 105*m.InputWidth), 0, 5)
			for b.Loop() {
				if _, err := m.Run(b.Context(), rows); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
