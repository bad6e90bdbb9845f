package compile

import (
	"context"
	"fmt"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/learner/internal/examples"
)

const (
	// Examples are evaluated a batch at a time: enough to share among threads
	// and to fill cache lines, few enough that the batch stays small.
	largestBatch = 64
	batchCells   = 1 << 22

	// queryWork is a rough count of operations for one candidate on one example.
	queryWork = 10
)

// costMatrix returns the costs by query, then by example. A nil example costs nothing.
//
// Most candidates of a mode bias are constant, or copies of another. So all
// start out sharing one column, and a candidate gets its own only once an
// example tells it apart.
func costMatrix(
	ctx context.Context, queries *ground.Queries, ordered []*examples.Example, opts Options,
) ([][]int64, error) {
	n := queries.Len()
	if n == 0 {
		return nil, nil
	}
	batchSize := max(min(largestBatch, len(ordered), batchCells/n), 1)
	threads := parallel.Worth(opts.Threads, n*batchSize*queryWork)
	evaluators := make([]*ground.Evaluator, threads)
	batch := make([]int64, batchSize*n) // by example, then candidate
	m := sharedColumns{
		columnOf: make([]int32, n),
		columns:  [][]int64{make([]int64, len(ordered))},
		maxBytes: opts.MaxMatrixBytes,
	}
	for begin := 0; begin < len(ordered); begin += batchSize {
		size := min(batchSize, len(ordered)-begin)
		err := parallel.For(ctx, threads, size, func(worker, i int) error {
			costs := batch[i*n:][:n]
			e := ordered[begin+i]
			if e == nil {
				clear(costs)
				return nil
			}
			if evaluators[worker] == nil {
				evaluators[worker] = queries.NewEvaluator()
			}
			return evaluators[worker].Costs(ctx, e.Instance, e.Model, costs)
		})
		if err == nil {
			err = m.write(batch[:size*n], begin)
		}
		if err != nil {
			return nil, err
		}
	}
	matrix := make([][]int64, n)
	for c, column := range m.columnOf {
		matrix[c] = m.columns[column]
	}
	return matrix, nil
}

type sharedColumns struct {
	columnOf []int32 // by candidate
	columns  [][]int64
	maxBytes int64
}

// write stores the costs of the examples from begin on, splitting columns as needed.
func (m *sharedColumns) write(batch []int64, begin int) error {
	n := len(m.columnOf)
	costs := make([]int64, len(batch)/n)
	end := begin + len(costs)
	written := make([]bool, len(m.columns))
	type splitKey struct {
		from int32
		hash uint64
	}
	splits := map[splitKey]int32{}
	for c, from := range m.columnOf {
		for i := range costs {
			costs[i] = batch[i*n+c]
		}
		column := m.columns[from]
		if !written[from] {
			written[from] = true
			copy(column[begin:], costs)
			continue
		}
		if slices.Equal(column[begin:end], costs) {
			continue
		}
		key := splitKey{from, costmodel.Hash(costs)}
		if to, known := splits[key]; known && slices.Equal(m.columns[to][begin:end], costs) {
			m.columnOf[c] = to
			continue
		}
		if int64(len(m.columns))*int64(len(column)) > m.maxBytes/8 {
			return fmt.Errorf(
				"the costs of %d candidates on %d examples are past the limit of %d MB; narrow the bias",
				n, len(column), m.maxBytes>>20)
		}
		own := make([]int64, len(column))
		copy(own, column[:begin])
		copy(own[begin:], costs)
		m.columnOf[c] = int32(len(m.columns))
		m.columns = append(m.columns, own)
		splits[key] = m.columnOf[c]
	}
	return nil
}
