package onnx

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// pass is the memory for running one batch after another.
type pass struct {
	arena
	slots []tensor
	call  call
	trial bool // the rows are made up
}

// Run takes rows of InputWidth values, one after another, and returns their outputs likewise.
func (m *Model) Run(ctx context.Context, rows []float64) ([]float64, error) {
	return m.run(ctx, rows, false)
}

func (m *Model) run(ctx context.Context, rows []float64, trial bool) ([]float64, error) {
	p, reused := m.passes.Get().(*pass)
	if !reused {
		p = &pass{slots: slices.Clone(m.constants)}
	}
	defer m.passes.Put(p)
	p.trial = trial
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
		results = append(results, values...)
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
		if err := m.runStep(ctx, p, s); err != nil {
			return nil, s.node.wrap(err)
		}
	}
	result := p.slots[m.result]
	if result.kind == stringType {
		return nil, errOnlyLabel
	}
	width := len(result.data) / padded
	if width*padded != len(result.data) || m.OutputWidth != 0 && width != m.OutputWidth || !rowsFirst(result, padded) {
		return nil, fmt.Errorf("the output for %d rows has the shape %v, which is not one result for each",
			padded, result.shape)
	}
	return result.data[:count*width], nil
}

// rowsFirst tells one result after another from a transposed matrix.
func rowsFirst(result tensor, rows int) bool {
	first := slices.IndexFunc(result.shape, func(size int) bool { return size > 1 })
	return first < 0 || result.shape[first]%rows == 0
}

func (m *Model) runStep(ctx context.Context, p *pass, s step) error {
	in := p.call.in[:0]
	for _, slot := range s.inputs {
		if p.slots[slot].kind == stringType && !s.takesText {
			return errors.New("it takes numbers, not text")
		}
		in = append(in, p.slots[slot])
	}
	p.call = call{
		node: s.node, arena: &p.arena, ctx: ctx, strings: m.strings,
		in: in, output: s.output, hasTrees: m.hasTrees, trial: p.trial,
	}
	var err error
	p.slots[s.slot], err = s.run(&p.call)
	return err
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
		x, err := p.tensor(in.kind, shape...)
		if err != nil {
			return err
		}
		count := len(batch) / m.InputWidth
		for row := range len(x.data) / in.Width {
			// Padding repeats the last row, since the model may refuse a row of zeros.
			from := min(row, count-1)*m.InputWidth + start
			copy(x.data[row*in.Width:], batch[from:][:in.Width])
		}
		in.kind.round(x.data)
		p.slots[in.slot] = x
		start += in.Width
	}
	return nil
}
