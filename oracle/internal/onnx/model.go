// Package onnx reads and runs the ONNX files that PyTorch, scikit-learn, LightGBM and XGBoost export
// for tabular data: preprocessing, dense networks, linear models and tree ensembles.
//
// A model is read as onnxruntime 1.24 reads it, or refused with the cause. operators.go lists every
// operator and attribute that is supported. Each result is rounded to its type before it is used.
package onnx

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/loas/loas/internal/cancel"
)

const (
	// maxFileBytes holds 30 million weights; models of tables rarely have one million.
	maxFileBytes = 128 << 20
	// maxDecodedBytes bounds the memory for the graph and its weights, those in other files too.
	maxDecodedBytes = 512 << 20
	// maxValues bounds one tensor, and all that one batch computes: 256 MB.
	maxValues = 32 << 20
	// operationsPerCheck multiplications take a few hundredths of a second, between checks for cancellation.
	operationsPerCheck = 1 << 25
	// maxRank is twice the dimensions of a batch of images.
	maxRank = 8
	// maxNamed is how many unsupported operators an error lists.
	maxNamed = 10
	// batchRows keeps a batch's activations in the processor's cache.
	batchRows = 64
)

// Model is a function from a row of numbers to a row of numbers; [Model.Code] gives text its number.
// It is safe for concurrent use.
type Model struct {
	// Inputs share out the values of a row, in order.
	Inputs []Input
	// InputWidth and OutputWidth count the values in one row.
	InputWidth, OutputWidth int
	// Classes names the output's values, if the file does.
	Classes []string
	// Probability says that a lone output is a probability.
	Probability bool
	// Shares says that several outputs are probabilities.
	Shares bool

	constants  []tensor // by slot; empty where a pass fills the slot
	steps      []step
	result     int
	strings    *stringTable
	hasTrees   bool
	fixedBatch int // the only number of rows that the graph takes, or zero
	passes     sync.Pool
}

// Input is one named input of a model.
type Input struct {
	Name  string
	Width int
	// Unused says that the output does not depend on it.
	Unused bool
	// Categories lists, sorted, the strings that the model looks for in an input of text.
	Categories []string

	kind    elementType
	shape   []int // of one row
	batched bool
	slot    int
}

// Text reports whether the input takes strings.
func (in Input) Text() bool { return in.kind == stringType }

// Integer reports whether the input takes only whole numbers.
func (in Input) Integer() bool { return in.kind.integer() }

// Boolean reports whether the input takes only 0 and 1.
func (in Input) Boolean() bool { return in.kind == boolType }

// Code returns the number that stands for a string in a row.
func (m *Model) Code(text string) float64 { return m.strings.code(text) }

// Load reads a model. An error names any operator that is not supported.
func Load(ctx context.Context, path string) (*Model, error) {
	content, err := readFile(ctx, path)
	if err != nil {
		return nil, err
	}
	// One large tensor is decoded without a look at ctx.
	m, err := cancel.Await(ctx, func() (*Model, error) { return parse(ctx, content, filepath.Dir(path)) })
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// readFile returns as soon as ctx ends, even from a pipe that nothing writes to.
func readFile(ctx context.Context, path string) ([]byte, error) {
	return cancel.Await(ctx, func() ([]byte, error) {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		content, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
		if len(content) > maxFileBytes {
			return nil, fmt.Errorf("%s is over %d MB: %w", path, maxFileBytes>>20, errTooLarge)
		}
		return content, err
	})
}

func parse(ctx context.Context, content []byte, dir string) (*Model, error) {
	d := &decoder{ctx: ctx, dir: dir}
	g := d.graph(content)
	if d.err != nil {
		return nil, d.err
	}
	m, err := newModel(d, g)
	if err != nil {
		return nil, err
	}
	if len(m.Inputs) == 0 {
		return nil, errors.New("the model has no input")
	}
	// A trial finds the output's width, and any shapes that do not fit.
	trial, err := m.run(ctx, make([]float64, m.InputWidth), true)
	if err != nil {
		return nil, err
	}
	m.OutputWidth = len(trial)
	if len(m.Classes) != m.OutputWidth {
		m.Classes = nil
	}
	if err := m.checkBatches(ctx); err != nil {
		return nil, err
	}
	return m, ctx.Err()
}

// checkBatches refuses a graph that mixes the rows of a batch, and frees one from a batch size that it
// does not rely on. PyTorch declares that of the sample input, which may be a whole training set.
func (m *Model) checkBatches(ctx context.Context) error {
	rows := floats.Span(make([]float64, 3*m.InputWidth), 1, 4)
	want, err := m.run(ctx, rows, true)
	if err != nil {
		return ctx.Err() // made-up rows may be out of range, as for a table of embeddings
	}
	// compare runs the last few rows without the others.
	compare := func(count int) (same bool, err error) {
		got, err := m.run(ctx, rows[len(rows)-count*m.InputWidth:], true)
		return err == nil && slices.EqualFunc(got, want[len(want)-len(got):], nearlyEqual), err
	}
	if same, err := compare(1); err == nil && !same {
		return errors.New("the model's answer for one row depends on the other rows of a batch")
	}
	declared := m.fixedBatch
	m.fixedBatch = 0
	for count := 1; count <= 3 && declared > 0; count++ {
		if same, _ := compare(count); !same {
			m.fixedBatch = declared
			break
		}
	}
	return nil
}

func nearlyEqual(a, b float64) bool {
	return scalar.EqualWithinAbsOrRel(a, b, 1e-6, 1e-6) || math.IsNaN(a) && math.IsNaN(b)
}

func (m *Model) addInput(p port, slot int) error {
	if err := p.kind.check(); err != nil {
		return fmt.Errorf("input %q: %w", p.name, err)
	}
	in := Input{Name: p.name, kind: p.kind, shape: p.shape, slot: slot}
	rows := 1
	if len(p.shape) > 1 || len(p.shape) == 1 && p.shape[0] == 0 {
		rows = p.shape[0]
		in.shape = p.shape[1:]
		in.batched = true
	}
	if len(p.shape) == 0 || slices.Contains(in.shape, 0) {
		return fmt.Errorf("input %q does not say how many values it takes; export it with a fixed width", p.name)
	}
	width, err := elements(in.shape)
	if err != nil {
		return fmt.Errorf("input %q: %w", p.name, err)
	}
	in.Width = width
	m.Inputs = append(m.Inputs, in)
	m.InputWidth += width
	m.fixedBatch = max(m.fixedBatch, rows)
	if m.InputWidth > maxValues/batchRows {
		return errTooLarge
	}
	return nil
}
