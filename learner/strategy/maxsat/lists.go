package maxsat

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/cnf"
	"github.com/loas/loas/learner/strategy/cuts"
	"github.com/loas/loas/learner/strategy/internal/decisionlist"
	"github.com/loas/loas/solver/sat"
)

const (
	// maxCells, of orderings by candidates by levels, keeps the encoding of a list within about 300 MB.
	maxCells = 1 << 22

	// freeLevels is how many levels stay below the longest prefixes.
	freeLevels = 2

	// From manyLevels up, prefixes reach too little of a list. Probing the relaxation then pays,
	// until it has failed with probeMisses variables in a row.
	manyLevels  = 7
	probeMisses = 32

	relaxationWork = 500_000_000
	shrinkWork     = 8_000_000
)

// isSmallList reports whether searchList takes p.
func isSmallList(p *learner.Problem) bool {
	cells := len(p.Orderings) * len(p.Candidates) * len(p.Levels)
	return cells > 0 && cells <= maxCells && cuts.Strategy{}.Accepts(p) == nil && decisionlist.Accepts(p) == nil
}

// searchList proves a decision list. Core-guided search is slow to count, and slow to see that many
// lists are alike. A packing of clauses helps with the first, and undominated prefixes with the second.
func searchList(ctx context.Context, p *learner.Problem, run *learner.Run, relaxationWork int64) error {
	table, err := decisionlist.New(ctx, p, run)
	if err != nil {
		return err
	}
	misses := 0
	if len(p.Levels) >= manyLevels {
		misses = probeMisses
	}
	relaxation, err := cuts.Relax(ctx, p, run, relaxationWork, misses)
	if err != nil || run.Closed() {
		return err
	}
	meter := run.NewMeter(ctx)
	layers := findPrefixes(table, run, meter, len(p.Levels)-freeLevels)
	solver := sat.New()
	list := newSteps(&solver.Formula, p, meter)
	if meter.Stopped() {
		return meter.Err()
	}
	list.requirePrefix(table, layers)
	if len(p.Levels)-len(layers) <= freeLevels {
		for step := len(layers); step < len(p.Levels); step++ {
			list.requireSingleRule(step)
		}
	}
	score, counts := list.packedScore(relaxation, rand.New(rand.NewPCG(run.Seed, 0)), meter)
	optimizer := solver.NewOptimizer(score, counts...)
	optimizer.ShrinkWork = shrinkWork
	checker := p.NewChecker()
	return cnf.Minimize(ctx, solver, optimizer, run, meter, func(bool) error {
		h := list.hypothesis(solver.Value)
		score, err := checker.Score(ctx, h)
		if err == nil {
			run.Offer(h, score)
		}
		return err
	})
}

// packedScore adds what the relaxation knows to the formula. It returns the score of the list,
// rewritten as though the optimiser had already met the relaxation's clauses as cores.
func (s *steps) packedScore(r *cuts.Relaxation, rng *rand.Rand, meter *learner.Meter) (sat.Sum, []sat.Count) {
	// Each rule pays for its level, each empty level pays the same, and all of that is given back.
	levelPrice := wholePrice(r.LevelPrice + 0.5)
	var score sat.Sum
	for rules := range s.p.Levels {
		score.Terms = append(score.Terms, sat.Term{Weight: levelPrice, Lit: s.atMost(int64(rules))})
		score.Constant -= levelPrice
	}
	var costs []int64
	for _, c := range s.p.Candidates {
		costs = append(costs, c.Length+levelPrice)
	}
	for _, o := range s.p.Orderings {
		costs = append(costs, o.Penalty)
	}
	lits := slices.Concat(s.used(), s.givenUp)
	for _, fixed := range r.Fixed {
		if v := fixed.Var; fixed.Value {
			s.f.Add(lits[v])
			score.Constant += costs[v]
			costs[v] = 0
		} else {
			s.f.Add(lits[v].Not())
			lits[v] = sat.False
		}
	}
	for v, lit := range lits {
		if lit == sat.False {
			costs[v] = neverPaid
		}
	}

	k := newPacking(r.Clauses, costs)
	k.anneal(rng, meter)
	for v, lit := range lits {
		if lit != sat.False {
			score.Terms = append(score.Terms, sat.Term{Weight: k.rests[v], Lit: lit})
		}
	}
	var counts []sat.Count
	for j, clause := range r.Clauses {
		var members []sat.Lit
		for _, v := range clause.Vars {
			if lits[v] != sat.False {
				members = append(members, lits[v])
			}
		}
		s.f.Add(members...)
		if weight := k.weights[j]; weight > 0 {
			score.Constant += weight
			counts = append(counts, sat.Count{Weight: weight, Lits: members, Free: 1})
		}
	}
	return score, counts
}

// neverPaid is the cost of a variable that cannot hold: more than any packing takes.
const neverPaid = 1 << 50
