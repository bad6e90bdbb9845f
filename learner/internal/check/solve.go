package check

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/solver"
)

// refutedTiesLimit keeps the record of refuted ties to a few megabytes.
const refutedTiesLimit = 1 << 15

// queryWork is the cost of preparing a query for the solvers, in the units of Solvers.Meter.
const queryWork = 5000

// Solve answers a query that Recall could not, unless that takes more than about
// so much work on one extreme. It goes on from where earlier calls left off.
func (c *Solvers) Solve(ctx context.Context, q *Query, budget int64) (answer Answer, sure bool, err error) {
	if err := c.charge(queryWork); err != nil {
		return Answer{}, false, err
	}
	first, second := q.operand(&q.First), q.operand(&q.Second)
	if answer := q.pairAmong(first.known, second.known); answer.Found {
		first.remember(answer.First)
		second.remember(answer.Second)
		return answer, true, nil
	}
	if len(first.known) > 0 && len(second.known) > 0 && c.refuted(first, second) {
		return Answer{}, true, nil
	}
	before := c.work
	answer, sure, err = c.search(ctx, first, second, budget)
	work := c.work - before
	for _, o := range [2]*operand{first, second} {
		if err == nil && !o.complete() {
			err = o.Example.countSolve(ctx, work)
		}
	}
	return answer, sure, err
}

func (o *operand) remember(w *Witness) {
	if o.Example != nil {
		o.Example.remember(w)
	}
}

// refuted reports whether earlier proofs rule out the pair.
func (c *Solvers) refuted(first, second *operand) bool {
	sought := first.query.Sought
	lowest := slices.Compare(first.bounds(least), second.bounds(greatest))
	highest := slices.Compare(first.bounds(greatest), second.bounds(least))
	signs := costmodel.Range{Low: int64(lowest), High: int64(highest)}
	if !signs.Possible(costmodel.Range{}).Has(sought) {
		return true
	}
	return sought == costmodel.Equal && c.refutedTies[newTieKey(first, second)]
}

// tieKey names two examples, and what adds up on each level of both.
type tieKey struct {
	first, second *Example
	levels        string
}

func newTieKey(first, second *operand) tieKey {
	var levels []byte
	for _, o := range [2]*operand{first, second} {
		for _, total := range o.Totals {
			levels = binary.AppendVarint(levels, total)
		}
		for _, sum := range o.levels {
			levels = append(levels, sum.key...)
		}
	}
	return tieKey{first.Example, second.Example, string(levels)}
}

func (c *Solvers) search(ctx context.Context, first, second *operand, budget int64) (_ Answer, sure bool, _ error) {
	for _, o := range [2]*operand{first, second} {
		if err := c.prepare(ctx, o); err != nil {
			return Answer{}, false, err
		}
	}
	q := first.query
	if answer := q.pairAmong(first.known, second.known); answer.Found || q.Levels == 0 {
		return answer, true, nil
	}
	question := solver.Question{
		Levels:  q.Levels,
		First:   solver.Operand{Least: first.side(least), Greatest: first.side(greatest), Costed: first.costed},
		Second:  solver.Operand{Least: second.side(least), Greatest: second.side(greatest), Costed: second.costed},
		Less:    q.Sought.Has(costmodel.Less),
		Equal:   q.Sought.Has(costmodel.Equal),
		Greater: q.Sought.Has(costmodel.Greater),
		Ties:    &c.ties,
	}
	pair, outcome, err := question.Answer(ctx, budget)
	first.keepFindings()
	second.keepFindings()
	if outcome == solver.Satisfiable {
		return Answer{Found: true, First: first.witnessOf(pair.Low), Second: second.witnessOf(pair.High)}, true, nil
	}
	if outcome == solver.Unsatisfiable && q.Sought == costmodel.Equal {
		if len(c.refutedTies) == refutedTiesLimit {
			clear(c.refutedTies)
		}
		c.refutedTies[newTieKey(first, second)] = true
	}
	return Answer{}, outcome == solver.Unsatisfiable, err
}

// prepare gives an operand that needs them a solver and a witness.
func (c *Solvers) prepare(ctx context.Context, o *operand) error {
	if o.complete() {
		return nil
	}
	e := o.Example
	if e.extremes == nil || len(e.extremes) > extremesLimit {
		e.extremes = map[string]*extreme{}
	}
	if err := c.load(ctx, e.searcher); err != nil || len(o.known) > 0 {
		return err
	}
	err := e.findOne(ctx)
	o.known = slices.Clone(e.witnesses)
	return err
}

func (o *operand) witnessOf(model ground.Model) *Witness {
	if o.Example == nil {
		return nil
	}
	return o.Example.witnessOf(model)
}
