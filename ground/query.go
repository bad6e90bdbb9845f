package ground

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/loas/loas/ground/syntax"
)

// Queries is a list of weak constraints, each costed on its own: equal tuples
// merge within a query and never between two, and levels are ignored. It is
// safe for concurrent use, with any Instance of its Grounder.
type Queries struct {
	g     *Grounder
	weaks []syntax.Weak

	// On one answer set, joins add up totals, some totals are products of earlier
	// ones, and each query is a multiple of a total.
	varying  plan
	fixed    []int64 // the totals of joins that no context changes, the rest zero
	products []product
	results  []multiple

	mu    sync.Mutex
	whole *plan // joins of whole bodies, planned when Ground first needs them
}

type product struct{ result, left, right int32 }

type multiple struct{ total, factor int32 }

// Queries compiles weak constraints, and keeps the slice. It is quickest when
// those with one body are adjacent and share it.
func (g *Grounder) Queries(ctx context.Context, weaks []syntax.Weak) (_ *Queries, err error) {
	q := &Queries{g: g, weaks: weaks, results: make([]multiple, len(weaks))}
	m := g.newMachine()
	defer m.catch(&err)
	m.begin(ctx, math.MaxInt64)
	f := newFactoriser(q, q.newPlanner(&m))
	for i := range weaks {
		m.at = &weaks[i].Pos
		m.tick(8)
		q.results[i] = f.query(&weaks[i])
	}
	q.varying, q.fixed = plan{root: f.varying, slots: f.slots}, make([]int64, f.totals)
	e := q.NewEvaluator()
	if err := e.addUp(ctx, &Instance{g: g}, nil, &plan{root: f.fixed, slots: f.slots}); err != nil {
		return nil, err
	}
	q.fixed = e.w.totals
	return q, nil
}

// sizePerQuery is how much each query adds to the budget of MaxProgramSize.
const sizePerQuery = 128

func (q *Queries) newPlanner(m *machine) *planner {
	p := q.g.newPlanner(m)
	p.shared, p.budget = map[edge]*node{}, MaxProgramSize+sizePerQuery*len(q.weaks)
	return p
}

// Len returns the number of queries.
func (q *Queries) Len() int { return len(q.results) }

// wholeQuery plans the body of w under root, and has each match call action
// with the weight and the terms.
func (p *planner) wholeQuery(root *node, w *syntax.Weak, action func(w *worker, tuple []expr)) {
	for _, c := range p.unpool(clause{append([]syntax.Term{w.Weight}, w.Terms...), w.Body}) {
		tuple := p.exprs(p.outermost(root, c, -1))
		p.tip.onMatch(func(w *worker) { action(w, tuple) })
	}
}

// Ground returns the cost of each query as a function of the answer sets of an
// instance. The program is the instance's, with any atoms and rules added that
// aggregates in the queries need; these change no answer set otherwise.
func (q *Queries) Ground(ctx context.Context, in *Instance) (_ Program, _ []Cost, err error) {
	w := q.g.borrow()
	defer w.catch(&err)
	w.start(ctx, math.MaxInt64, &in.Program)
	whole := q.planWhole(&w.machine)
	w.load(in)
	w.run(whole)
	program, costs := w.program(&in.Program), w.byQuery(q.Len())
	q.g.release(w)
	return program, costs, nil
}

func (q *Queries) planWhole(m *machine) *plan {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.whole == nil {
		p, root := q.newPlanner(m), new(node)
		for i := range q.weaks {
			p.at = &q.weaks[i].Pos
			p.wholeQuery(root, &q.weaks[i], func(w *worker, tuple []expr) { w.addCost(i, tuple) })
		}
		q.whole = &plan{root: root, slots: p.slots}
	}
	return q.whole
}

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
	q, totals := e.q, e.w.totals
	if err := e.addUp(ctx, in, m, &q.varying); err != nil {
		return err
	}
	for _, p := range q.products {
		totals[p.result] = times(totals[p.left], totals[p.right])
	}
	costs = costs[:len(q.results)]
	for i, r := range q.results {
		cost := times(totals[r.total], int64(r.factor))
		if uint64(cost+MaxCost) > 2*MaxCost {
			return syntax.Errorf(q.weaks[i].Pos, "overflow: the cost of %v is beyond 2^53", q.weaks[i])
		}
		costs[i] = cost
	}
	return nil
}

// addUp runs the joins of a plan over the atoms that are true.
func (e *Evaluator) addUp(ctx context.Context, in *Instance, m Model, joins *plan) (err error) {
	w, base := e.w, &e.q.g.base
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
	if uint64(a+1<<31)|uint64(b+1<<31) < 1<<32 {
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
