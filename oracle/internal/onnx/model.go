// Package onnx reads and runs the ONNX files that PyTorch and scikit-learn export for tabular data:
// dense networks, linear models and tree ensembles. It computes in float64, and rounds inputs and
// results to the types that the file declares.
package onnx

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

const (
	// maxFileBytes holds 30 million weights; models of tables rarely have one million.
	maxFileBytes = 128 << 20
	// maxDecodedBytes bounds the memory for the graph and its weights, those in other files too.
	maxDecodedBytes = 512 << 20
	// maxValues bounds one tensor, and all that one batch computes: 256 MB.
	maxValues = 32 << 20
	// maxOperations keeps one operator, between two checks for cancellation, under half a second.
	maxOperations = 1 << 30
	// maxRank is twice the dimensions of a batch of images.
	maxRank = 8
	// maxNamed is how many unsupported operators an error lists.
	maxNamed = 10
	// batchRows keeps a batch's activations in the processor's cache.
	batchRows = 64
)

// Model is a function from a row of numbers to a row of numbers. It is safe for concurrent use.
type Model struct {
	// Inputs share out the values of a row, in order.
	Inputs []Input
	// InputWidth and OutputWidth count the values in one row.
	InputWidth, OutputWidth int
	// Classes names the output's values, if the file does.
	Classes []string
	// Probability says that the output comes from a sigmoid.
	Probability bool

	constants  []tensor // by slot; empty where a pass fills the slot
	steps      []step
	result     int
	resultKind elementType
	fixedBatch int // the only number of rows that the graph takes, or zero
	passes     sync.Pool
}

// Input is one named input of a model.
type Input struct {
	Name  string
	Width int

	kind    elementType
	shape   []int // of one row
	batched bool
	slot    int
}

// Load reads a model. An error names any operator that is not supported.
func Load(ctx context.Context, path string) (*Model, error) {
	content, err := readFile(ctx, path)
	if err != nil {
		return nil, err
	}
	m, err := parse(ctx, content, filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// readFile returns as soon as ctx ends, even from a pipe that nothing writes to.
func readFile(ctx context.Context, path string) ([]byte, error) {
	var content []byte
	done := make(chan error, 1)
	go func() {
		file, err := os.Open(path)
		if err == nil {
			content, err = io.ReadAll(io.LimitReader(file, maxFileBytes+1))
			file.Close()
		}
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if len(content) > maxFileBytes {
			return nil, fmt.Errorf("%s is over %d MB: %w", path, maxFileBytes>>20, errTooLarge)
		}
		return content, err
	}
}

func parse(ctx context.Context, content []byte, dir string) (*Model, error) {
	d := &decoder{ctx: ctx}
	g := d.graph(content)
	if d.err != nil {
		return nil, d.err
	}
	m, err := newModel(d, g, dir)
	if err != nil {
		return nil, err
	}
	if len(m.Inputs) == 0 {
		return nil, errors.New("the model has no input")
	}
	// A trial finds the output's width, and any shapes that do not fit.
	trial, err := m.Run(ctx, make([]float64, m.InputWidth))
	if err != nil {
		return nil, err
	}
	if m.OutputWidth = len(trial); len(m.Classes) != m.OutputWidth {
		m.Classes = nil
	}
	if m.fixedBatch > 0 && m.takesAnyBatch(ctx) {
		m.fixedBatch = 0
	}
	return m, ctx.Err()
}

// takesAnyBatch tries other batch sizes than the declared one. PyTorch declares that of the sample
// input, which may be one row or a whole training set, but most graphs do not rely on it.
func (m *Model) takesAnyBatch(ctx context.Context) bool {
	declared := m.fixedBatch
	defer func() { m.fixedBatch = declared }()
	rows := floats.Span(make([]float64, 3*m.InputWidth), 1, 4)
	want, err := m.Run(ctx, rows)
	if err != nil {
		return false
	}
	m.fixedBatch = 0
	for _, count := range []int{1, 2, 3} {
		if got, err := m.Run(ctx, rows[:count*m.InputWidth]); err != nil || !floats.EqualApprox(got, want[:count*m.OutputWidth], 1e-6) {
			return false
		}
	}
	return true
}

func (m *Model) addInput(p port, slot int) error {
	if p.kind.size() == 0 {
		return fmt.Errorf("input %q: %w", p.name, p.kind.unsupported())
	}
	in := Input{Name: p.name, kind: p.kind, shape: p.shape, slot: slot}
	rows := 1
	if len(p.shape) > 1 || len(p.shape) == 1 && p.shape[0] == 0 {
		rows, in.shape, in.batched = p.shape[0], p.shape[1:], true
	}
	if len(p.shape) == 0 || slices.Contains(in.shape, 0) {
		return fmt.Errorf("input %q does not say how many values it takes; export it with a fixed width", p.name)
	}
	var err error
	if in.Width, err = elements(in.shape); err != nil {
		return fmt.Errorf("input %q: %w", p.name, err)
	}
	m.Inputs, m.InputWidth, m.fixedBatch = append(m.Inputs, in), m.InputWidth+in.Width, max(m.fixedBatch, rows)
	if m.InputWidth > maxValues/batchRows {
		return errTooLarge
	}
	return nil
}

// pass is the memory for running one batch after another.
type pass struct {
	arena
	slots []tensor
	call  call
}

// Run takes rows of InputWidth values, one after another, and returns their outputs likewise.
func (m *Model) Run(ctx context.Context, rows []float64) ([]float64, error) {
	p, reused := m.passes.Get().(*pass)
	if !reused {
		p = &pass{slots: slices.Clone(m.constants)}
	}
	defer m.passes.Put(p)
	size := m.fixedBatch
	if size == 0 {
		size = batchRows
	}
	results := make([]float64, 0, len(rows)/m.InputWidth*m.OutputWidth)
	for batch := range slices.Chunk(rows, size*m.InputWidth) {
		values, err := m.runBatch(ctx, p, batch)
		if err != nil {
			return nil, err
		}
		for _, value := range values {
			results = append(results, m.resultKind.round(value))
		}
	}
	return results, nil
}

func (m *Model) runBatch(ctx context.Context, p *pass, batch []float64) ([]float64, error) {
	p.reset()
	count := len(batch) / m.InputWidth
	padded := max(count, m.fixedBatch) // a graph may rely on the batch size that it was exported with
	if err := m.feed(p, batch, padded); err != nil {
		return nil, err
	}
	for _, s := range m.steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.call = call{node: s.node, arena: &p.arena, in: p.call.in[:0], output: s.output}
		for _, slot := range s.inputs {
			p.call.in = append(p.call.in, p.slots[slot])
		}
		var err error
		if p.slots[s.slot], err = s.run(&p.call); err != nil {
			return nil, s.node.wrap(err)
		}
	}
	result := p.slots[m.result]
	width := len(result.data) / padded
	if width*padded != len(result.data) || m.OutputWidth != 0 && width != m.OutputWidth {
		return nil, fmt.Errorf("the output for %d rows has the shape %v, which is not one result for each", padded, result.shape)
	}
	return result.data[:count*width], nil
}

// feed shares a batch out among the inputs.
func (m *Model) feed(p *pass, batch []float64, padded int) error {
	start := 0
	for _, in := range m.Inputs {
		shape := in.shape
		if in.batched {
			shape = append([]int{padded}, shape...)
		} else if padded > 1 {
			return errors.New("its inputs disagree about the size of a batch")
		}
		x, err := p.tensor(shape...)
		if err != nil {
			return err
		}
		for row := range len(batch) / m.InputWidth {
			for i, value := range batch[row*m.InputWidth+start:][:in.Width] {
				x.data[row*in.Width+i] = in.kind.round(value)
			}
		}
		x.integer = in.kind.integer()
		p.slots[in.slot], start = x, start+in.Width
	}
	return nil
}
