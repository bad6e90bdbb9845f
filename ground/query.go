package ground

import (
	"context"
	"math"
	"sync"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/grow"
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
	merging  []bool // by query: two matches may have one tuple

	mu    sync.Mutex
	whole *plan // joins of whole bodies, planned when Ground first needs them
}

type product struct{ result, left, right int32 }

type multiple struct{ total, factor int32 }

// Queries compiles weak constraints, and keeps the slice. It is quickest when
// those with one body are adjacent and share it.
func (g *Grounder) Queries(ctx context.Context, weaks []syntax.Weak) (_ *Queries, err error) {
	q := &Queries{g: g, weaks: weaks, results: make([]multiple, len(weaks)), merging: make([]bool, len(weaks))}
	m := g.newMachine()
	defer m.catch(&err)
	m.begin(ctx, math.MaxInt64)
	f := newFactoriser(q, q.newPlanner(&m))
	for i := range weaks {
		m.at = &weaks[i].Pos
		m.tick(8)
		result, factored := f.factor(&weaks[i])
		if !factored {
			result = f.distinct(&weaks[i])
		}
		q.results[i] = result
		q.merging[i] = !factored
	}
	q.varying = plan{root: f.varying, slots: f.slots}
	q.fixed = make([]int64, f.totals)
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
	p.shared = map[edge]*node{}
	p.budget = MaxProgramSize + sizePerQuery*len(q.weaks)
	return p
}

// Len returns the number of queries.
func (q *Queries) Len() int { return len(q.results) }

// wholeQuery plans the body of a query under root, and has each match call action
// with the weight and the terms.
func (p *planner) wholeQuery(root *node, query *syntax.Weak, action func(w *worker, tuple []expr)) {
	for _, c := range p.expand(clause{append([]syntax.Term{query.Weight}, query.Terms...), query.Body}) {
		tuple := p.exprs(p.outermost(root, c, -1))
		p.last.onMatch(func(w *worker) {
			w.at = &query.Pos
			action(w, tuple)
		})
	}
}

// Ground returns the cost of each query as a function of the answer sets of an
// instance. The program is the instance's, with any atoms and rules added that
// aggregates in the queries need; these change no answer set otherwise.
func (q *Queries) Ground(ctx context.Context, in *Instance) (_ Program, _ []Cost, err error) {
	w := q.g.borrow()
	defer w.catch(&err)
	w.start(ctx, math.MaxInt64, &in.Program)
	w.load(in)
	costs := q.ground(w)
	program := w.program(&in.Program)
	q.g.release(w)
	return program, costs, nil
}

// ground returns the cost of each query on the atoms of w, which holds no other costs.
func (q *Queries) ground(w *worker) []Cost {
	whole := q.planWhole(&w.machine)
	w.totals = grow.Zeroed(w.totals, q.Len())
	w.run(whole)
	return w.byQuery(w.totals)
}

func (q *Queries) planWhole(m *machine) *plan {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.whole == nil {
		p := q.newPlanner(m)
		root := new(node)
		for i := range q.weaks {
			p.at = &q.weaks[i].Pos
			add := (*worker).addUnmerged
			if q.merging[i] {
				add = (*worker).addCost
			}
			p.wholeQuery(root, &q.weaks[i], func(w *worker, tuple []expr) { add(w, i, tuple) })
		}
		q.whole = &plan{root: root, slots: p.slots}
	}
	return q.whole
}
