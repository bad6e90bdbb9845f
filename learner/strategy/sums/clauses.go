package sums

import (
	"cmp"
	"context"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/cnf"
)

// Clauses is a core-guided search of the same variables and rows, for taking turns with Strategy.
// It learns clauses about a few weights on all levels at once, where Strategy tries each way to
// spread them over the levels. It gives up at once if the weights are too many or too large to encode.
type Clauses struct{}

// Name returns "sums-clauses".
func (Clauses) Name() string { return "sums-clauses" }

// Accepts takes what Strategy does.
func (Clauses) Accepts(p *learner.Problem) error { return Strategy{}.Accepts(p) }

// Suits reports whether few directions, on average, tell the examples of an ordering apart.
// Only then are the clauses short, and the cores small.
func (Clauses) Suits(p *learner.Problem) bool {
	const (
		few = 16
		// Beyond these, further copies of the model and the sums of its rows would take too much memory.
		maxMatrix = 10_000_000
		maxGaps   = 60_000 // other than 0, on all levels
	)
	if len(p.Orderings)*len(p.Candidates) > maxMatrix {
		return false
	}
	left := min(few*len(p.Orderings), maxGaps/max(len(p.Levels), 1))
	var distinct vectorSet
	var gaps []int64
	for _, c := range p.Candidates {
		gaps = gapsOf(p, c.Costs, gaps[:0])
		reduce(gaps)
		if known := len(distinct.vectors); distinct.index(gaps) == known {
			left -= countNonZero(gaps)
		}
		if left < 0 {
			return false
		}
	}
	return true
}

func countNonZero(gaps []int64) (n int) {
	for _, gap := range gaps {
		if gap != 0 {
			n++
		}
	}
	return n
}

// shrinkWork lets a try to shrink a core meet a few conflicts. More is seldom repaid.
const shrinkWork = 100_000

// Search finds and proves an optimal hypothesis.
func (Clauses) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	s, err := newShared(ctx, p, run)
	if err != nil {
		return err
	}
	run.Prove(s.constant)
	if run.Closed() || !s.encodable() {
		return nil
	}
	e := newEncoding(s)
	if s.stopped() {
		return s.meter.Err()
	}
	optimizer := e.solver.NewOptimizer(e.score, e.counts...)
	optimizer.ShrinkWork = shrinkWork
	// With only the penalties assumed, nothing limits the weights, and cores are large and hard.
	optimizer.Unstratify()
	return cnf.Minimize(ctx, e.solver, optimizer, run, s.meter, func(bool) error {
		s.offer(e.settings())
		return cmp.Or(s.err, s.meter.Err())
	})
}
