package learner

import (
	"context"
	"fmt"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/parallel"
)

const (
	// MaxMatrixBytes limits the table of costs by candidate and example, in
	// which candidates that cost the same everywhere count once. A task with
	// 10,000 examples and 200 features needs a tenth of it.
	MaxMatrixBytes = 2 << 30

	// Examples are evaluated a batch at a time: enough to share among threads
	// and to fill cache lines, few enough that the batch stays small.
	largestBatch = 64
	batchCells   = 1 << 22

	// queryWork is a rough count of operations for one candidate on one example.
	queryWork = 10
)

// fillMatrix sets Candidate.Costs. A nil world costs nothing.
//
// Most candidates of a mode bias are constant, or copies of another. So all
// start out sharing one column, and a candidate gets its own only once an
// example tells it apart.
func fillMatrix(ctx context.Context, p *Problem, queries *ground.Queries, worlds []*world, threads int) error {
	n := len(p.Candidates)
	if n == 0 {
		return nil
	}
	batchSize := max(min(largestBatch, len(worlds), batchCells/n), 1)
	threads = parallel.Worth(threads, n*batchSize*queryWork)
	evaluators := make([]*ground.Evaluator, threads)
	batch := make([]int64, batchSize*n) // by example, then candidate
	m := sharedColumns{columnOf: make([]int32, n), columns: [][]int64{make([]int64, len(worlds))}}
	for begin := 0; begin < len(worlds); begin += batchSize {
		size := min(batchSize, len(worlds)-begin)
		err := parallel.For(ctx, threads, size, func(worker, i int) error {
			costs, w := batch[i*n:][:n], worlds[begin+i]
			if w == nil {
				clear(costs)
				return nil
			}
			if evaluators[worker] == nil {
				evaluators[worker] = queries.NewEvaluator()
			}
			return evaluators[worker].Costs(ctx, w.instance, w.model, costs)
		})
		if err == nil {
			err = m.absorb(batch[:size*n], begin)
		}
		if err != nil {
			return err
		}
	}
	for c := range p.Candidates {
		p.Candidates[c].Costs = m.columns[m.columnOf[c]]
	}
	return nil
}

type sharedColumns struct {
	columnOf []int32 // by candidate
	columns  [][]int64
}

// absorb writes the costs of the examples from begin on, splitting columns as needed.
func (m *sharedColumns) absorb(batch []int64, begin int) error {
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
		key := splitKey{from, hashWords(costs)}
		if to, known := splits[key]; known && slices.Equal(m.columns[to][begin:end], costs) {
			m.columnOf[c] = to
			continue
		}
		if len(m.columns)*len(column) > MaxMatrixBytes/8 {
			return fmt.Errorf("the costs of %d candidates on %d examples are past the limit of %d MB; narrow the bias",
				n, len(column), MaxMatrixBytes>>20)
		}
		own := make([]int64, len(column))
		copy(own, column[:begin])
		copy(own[begin:], costs)
		m.columnOf[c], m.columns = int32(len(m.columns)), append(m.columns, own)
		splits[key] = m.columnOf[c]
	}
	return nil
}
