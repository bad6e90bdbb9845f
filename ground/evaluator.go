package ground

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// Evaluator costs queries on one answer set at a time, for one goroutine.
type Evaluator struct {
	q    *Queries
	w    *worker
	open []int // the atoms of the Grounder's base that are not facts
}

// NewEvaluator returns an Evaluator for q.
func (q *Queries) NewEvaluator() *Evaluator {
	e := &Evaluator{q: q, w: q.g.newWorker()}
	for i, atom := range q.g.base.atoms {
		if q.g.base.state(i) == always {
			e.w.add(atom, always)
		} else {
			e.open = append(e.open, i)
		}
	}
	e.w.keep()
	e.w.totals = slices.Clone(q.fixed)
	return e
}

// Costs sets costs[i] to the cost of query i in the answer set m of an
// instance. The model may be nil if the instance is Decided, and may have more
// atoms than the instance. Once warm, it does not allocate.
func (e *Evaluator) Costs(ctx context.Context, in *Instance, m Model, costs []int64) error {
	q := e.q
	totals := e.w.totals
	if err := e.addUp(ctx, in, m, &q.varying); err != nil {
		return err
	}
	for _, p := range q.products {
		totals[p.result] = times(totals[p.left], totals[p.right])
	}
	costs = costs[:len(q.results)]
	for i, r := range q.results {
		cost := times(totals[r.total], int64(r.factor))
		if cost < -MaxCost || cost > MaxCost {
			return syntax.Errorf(q.weaks[i].Pos, "overflow: the cost of %v is beyond ±%d", q.weaks[i], int64(MaxCost))
		}
		costs[i] = cost
	}
	return nil
}

// addUp runs the joins of a plan over the atoms that are true.
func (e *Evaluator) addUp(ctx context.Context, in *Instance, m Model, joins *plan) (err error) {
	w := e.w
	base := &e.q.g.base
	defer w.catch(&err)
	w.undo()
	w.start(ctx, math.MaxInt64, &Program{})
	for _, i := range e.open {
		if base.holds(i, m) {
			w.add(base.atoms[i], always)
		}
	}
	for i, atom := range in.atoms {
		if in.holds(i, m) {
			w.add(atom, always)
		}
	}
	copy(w.totals, e.q.fixed)
	w.run(joins)
	return nil
}

// tooCostly stands for every total that is far beyond MaxCost.
const tooCostly = 1 << 62

// times multiplies without wrapping.
func times(a, b int64) int64 {
	if uint64(a+1<<31)|uint64(b+1<<31) < 1<<32 { // both fit in 32 bits, tested with one branch
		return a * b
	}
	return timesLarge(a, b)
}

func timesLarge(a, b int64) int64 {
	if high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b))); high != 0 || low >= tooCostly {
		return tooCostly
	}
	return a * b
}

// addTotal adds a weight of 32 bits to a total, without wrapping.
func (w *worker) addTotal(total int32, weight int64) {
	if t := &w.totals[total]; -tooCostly < *t && *t < tooCostly {
		*t += weight
	}
}
