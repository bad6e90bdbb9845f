// Package check decides orderings between examples with many answer sets, for
// the searches. It asks whether some answer set of one example and some of
// another have costs in a given relation, and returns that pair as the witness.
//
// Bounds on the costs and the answer sets met earlier decide most questions.
// Only the rest go to a solver, which looks for the cheapest witness and optimises
// only to refute. What it finds and proves is kept for other hypotheses and orderings.
package check

import (
	"slices"

	"github.com/loas/loas/learner/internal/costmodel"
)

// Rule converts from learner.Rule: it is a candidate on a level.
type Rule struct {
	Candidate int
	Level     int
}

// Side is one example of a Query.
type Side struct {
	Example *Example // nil if it is in the cost matrix
	Totals  []int64  // in that case, what it costs on each level
}

// Query asks for an answer set of each side such that their costs, under the
// rules and the background, stand in the relation Sought.
type Query struct {
	Rules         []Rule
	Levels        int
	First, Second Side
	Sought        costmodel.Relation
}

// Answer is the answer to a Query. A side in the cost matrix has a nil witness.
type Answer struct {
	Found         bool
	First, Second *Witness
}

// Recall answers without a solver, and says whether it could.
func (q *Query) Recall() (answer Answer, sure bool) {
	if !q.possible().Has(q.Sought) {
		return Answer{}, true
	}
	answer = q.pairAmong(q.First.witnesses(), q.Second.witnesses())
	return answer, answer.Found || q.First.complete() && q.Second.complete()
}

// RecallWork is about the most that Recall costs, in the units of Solvers.Meter,
// beyond Solvers.TakeEvaluationWork.
func (q *Query) RecallWork() int64 {
	const workPerCost = 6
	witnesses := len(q.First.witnesses()) + len(q.Second.witnesses())
	return int64((4 + witnesses) * (q.Levels + len(q.Rules)) * workPerCost)
}

// possible returns a superset of the ways in which the two sides can compare.
func (q *Query) possible() costmodel.Relation {
	var possible costmodel.Relation
	for level := range q.Levels {
		here := q.totalRange(&q.First, level).Possible(q.totalRange(&q.Second, level))
		possible |= here &^ costmodel.Equal
		if !here.Has(costmodel.Equal) {
			return possible
		}
	}
	return possible | costmodel.Equal
}

func (q *Query) totalRange(s *Side, level int) costmodel.Range {
	if s.Example == nil {
		return costmodel.Range{Low: s.Totals[level], High: s.Totals[level]}
	}
	total := s.Example.BackgroundRange(level)
	for _, r := range q.Rules {
		if r.Level == level {
			total = total.Plus(s.Example.Range(r.Candidate))
		}
	}
	return total
}

func (s *Side) complete() bool { return s.Example == nil || s.Example.complete }

var matrixWitnesses = []*Witness{nil}

func (s *Side) witnesses() []*Witness {
	if s.Example == nil {
		return matrixWitnesses
	}
	return s.Example.witnesses
}

func (q *Query) total(s *Side, w *Witness, level int) int64 {
	if w == nil {
		return s.Totals[level]
	}
	total := w.Background(level)
	for _, r := range q.Rules {
		if r.Level == level {
			total += w.Cost(r.Candidate)
		}
	}
	return total
}

// compare returns a number with the sign of the cost of a less that of b.
func (q *Query) compare(aSide *Side, a *Witness, bSide *Side, b *Witness) int {
	for level := range q.Levels {
		aTotal, bTotal := q.total(aSide, a, level), q.total(bSide, b, level)
		if aTotal < bTotal {
			return -1
		}
		if aTotal > bTotal {
			return 1
		}
	}
	return 0
}

// pairAmong looks for the pair among some answer sets of each side.
func (q *Query) pairAmong(firsts, seconds []*Witness) Answer {
	if len(firsts) == 0 || len(seconds) == 0 {
		return Answer{}
	}
	withinFirst := func(a, b *Witness) int { return q.compare(&q.First, a, &q.First, b) }
	withinSecond := func(a, b *Witness) int { return q.compare(&q.Second, a, &q.Second, b) }
	across := func(a, b *Witness) int { return q.compare(&q.First, a, &q.Second, b) }
	if q.Sought.Has(costmodel.Less) {
		a, b := slices.MinFunc(firsts, withinFirst), slices.MaxFunc(seconds, withinSecond)
		if across(a, b) < 0 {
			return Answer{true, a, b}
		}
	}
	if q.Sought.Has(costmodel.Greater) {
		a, b := slices.MaxFunc(firsts, withinFirst), slices.MinFunc(seconds, withinSecond)
		if across(a, b) > 0 {
			return Answer{true, a, b}
		}
	}
	if q.Sought.Has(costmodel.Equal) {
		for _, a := range firsts {
			for _, b := range seconds {
				if across(a, b) == 0 {
					return Answer{true, a, b}
				}
			}
		}
	}
	return Answer{}
}
