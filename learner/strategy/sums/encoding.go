package sums

import (
	"cmp"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/cnf"
	"github.com/loas/loas/solver/sat"
)

// An encoding is the model as a formula. Its least score plus counts is the least score of a hypothesis.
type encoding struct {
	*shared
	solver  *sat.Solver
	score   sat.Sum
	counts  []sat.Count
	weights [][]weight // by direction, then level
	leading [][]signs  // the same: those of the first weight other than 0, down to that level
}

const (
	// maxEncodedValues bounds the formula, since weights that lie far apart take a few clauses each.
	maxEncodedValues = 1 << 19
	// maxEncodedReach keeps a row's sum within 64 bits: the digits of both signs add up to four times its reach.
	maxEncodedReach = 1 << 60
	// maxFallParts bounds the clauses of requireFall, which grow with the square of the parts.
	maxFallParts = 64
)

// encodable reports whether the values are few, the gaps not too large, and no direction has
// several variables on a level.
func (s *shared) encodable() bool {
	if slices.ContainsFunc(s.reach, func(reach float64) bool { return reach > maxEncodedReach }) {
		return false
	}
	values := 0
	for _, level := range s.levels {
		for i, v := range level.variables {
			values += len(v.values)
			if values > maxEncodedValues || i > 0 && v.direction == level.variables[i-1].direction {
				return false
			}
		}
	}
	return true
}

const (
	workPerLiteral = 40 // of a clause or a sum, with its share of a gate
	workPerValue   = 60
)

// newEncoding returns an unfinished encoding if the search has stopped.
func newEncoding(s *shared) *encoding {
	e := &encoding{shared: s, solver: &sat.Solver{Sliced: true}, score: sat.Sum{Constant: s.constant}}
	charged := 0
	proceed := func() bool {
		written := e.solver.Size() - charged
		charged += written
		return s.proceed(workPerLiteral * written)
	}
	for range s.directions {
		e.weights = append(e.weights, slices.Repeat([]weight{noWeight}, len(s.levels)))
	}
	for l, level := range s.levels {
		for i, v := range level.variables {
			if !proceed() {
				return e
			}
			e.weights[v.direction][l] = newWeight(&e.solver.Formula, i, v.priceList)
			s.meter.Count(int64(workPerValue * len(v.values)))
		}
	}
	for _, weights := range e.weights {
		leading := leadingSigns(&e.solver.Formula, weights)
		e.leading = append(e.leading, leading)
		e.addPrices(weights, leading)
	}
	covered := make([]sat.Lit, len(s.rows))
	touching, order := s.rowsByCrowding()
	for _, r := range order {
		if !proceed() {
			return e
		}
		covered[r] = e.addRow(r, touching[r])
	}
	s.meter.Within(firstCoresWork, func() { e.addCores(covered) })
	return e
}

// addCores adds what a linear program finds in a few steps, and clauses only by trying
// every weight: the rows, such as those of a cycle, that cannot all be covered.
func (e *encoding) addCores(covered []sat.Lit) {
	for _, c := range e.findCores() {
		var lost []sat.Lit
		for _, r := range c.members {
			lost = append(lost, covered[r].Not())
		}
		e.solver.Add(lost...)
	}
}

// rowsByCrowding returns the directions that touch each row, and the rows with those first whose
// directions touch the fewest. The optimiser meets cores in that order, and so packs more disjoint ones.
func (s *shared) rowsByCrowding() (touching [][]int, order []int) {
	touching = make([][]int, len(s.rows))
	crowding := make([]int, len(s.rows))
	for d, direction := range s.directions {
		touched := countNonZero(direction.gaps)
		for r, gap := range direction.gaps {
			if gap != 0 {
				touching[r] = append(touching[r], d)
				crowding[r] += touched
			}
		}
		s.meter.Count(int64(2 * len(s.rows)))
	}
	for r := range s.rows {
		order = append(order, r)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(crowding[a], crowding[b]) })
	return touching, order
}

// addPrices charges for the weights of a direction. Equal steps of price are counted over all
// levels, so that a core says which directions are needed, and not where.
func (e *encoding) addPrices(weights []weight, leading []signs) {
	var counts []sat.Count
	free := false
	for _, w := range weights {
		free = free || w.free
		for _, step := range w.price {
			i := slices.IndexFunc(counts, func(c sat.Count) bool { return c.Weight == step.Weight })
			if i < 0 {
				i = len(counts)
				counts = append(counts, sat.Count{Weight: step.Weight, Free: 1})
			}
			counts[i].Lits = append(counts[i].Lits, step.Lit)
		}
	}
	for _, c := range counts {
		paid := e.solver.Or(c.Lits...)
		e.score.Terms = append(e.score.Terms, sat.Term{Weight: c.Weight, Lit: paid})
		if len(counts) == 1 && !free {
			// Then it is paid just if the direction has a sign, which propagation alone would not see.
			last := leading[len(leading)-1]
			e.solver.Add(last.negative.Not(), paid)
			e.solver.Add(last.positive.Not(), paid)
			e.solver.Add(last.negative, last.positive, paid.Not())
		}
	}
	e.counts = append(e.counts, counts...)
}

// addRow returns a literal that implies that a row is covered, and charges the penalty without it.
func (e *encoding) addRow(r int, touching []int) (covered sat.Lit) {
	covered = sat.True
	if penalty := e.rows[r].penalty; penalty < learner.Infinite {
		covered = e.solver.NewLit()
		e.score.Terms = append(e.score.Terms, sat.Term{Weight: penalty, Lit: covered.Not()})
	}
	switch e.rows[r].wants {
	case negative:
		e.require(covered, learner.Less, r, 1, touching)
	case notPositive:
		e.require(covered, learner.Less|learner.Equal, r, 1, touching)
	case notZero:
		below, above := e.solver.NewLit(), e.solver.NewLit()
		e.solver.Add(covered.Not(), below, above)
		e.require(below, learner.Less, r, 1, touching)
		e.require(above, learner.Less, r, -1, touching)
	}
	return covered
}

// require makes when imply that the gap of a row, times a sign, is negative, or 0 if that is accepted.
func (e *encoding) require(when sat.Lit, accept learner.Relation, r int, sign int64, touching []int) {
	var background int64 // the first that is not 0
	cnf.Chain(&e.solver.Formula, len(e.levels), when, accept, func(l int, need, next sat.Lit) {
		gap := sat.Sum{Constant: sign * e.levels[l].background[r]}
		background = cmp.Or(background, gap.Constant)
		parts := []signs{alwaysPositive.times(background)}
		for _, d := range touching {
			factor := sign * e.directions[d].gaps[r]
			for _, t := range e.weights[d][l].amount {
				gap.Terms = append(gap.Terms, sat.Term{Weight: factor * t.Weight, Lit: t.Lit})
			}
			parts = append(parts, e.leading[d][l].times(factor))
		}
		within := e.solver.Limits(gap, -1, 0)
		e.solver.Add(need.Not(), within[1])
		e.solver.Add(need.Not(), within[0], next)
		e.requireFall(when, parts, next == sat.False)
		e.meter.Count(int64(workPerLiteral * len(gap.Terms)))
	})
}

// requireFall adds what follows from the leading signs of the parts of a gap, whichever level
// decides. Down to any level, the gap leads with a positive sign if one part does and none leads
// with a negative one. And it can only be negative if some part is.
func (e *encoding) requireFall(when sat.Lit, parts []signs, strictly bool) {
	clause := make([]sat.Lit, len(parts), len(parts)+1)
	for i, part := range parts {
		clause[i] = part.negative
	}
	clause = append(clause, when.Not())
	if strictly {
		e.solver.Add(clause...)
		return
	}
	if len(parts) > maxFallParts {
		return // the sums imply these clauses
	}
	for i, part := range parts {
		clause[i] = part.positive.Not()
		e.solver.Add(clause...)
		clause[i] = part.negative
	}
}

// settings reads the solver's model.
func (e *encoding) settings() (settings []setting) {
	for _, weights := range e.weights {
		for l, w := range weights {
			if amount := e.solver.Eval(sat.Sum{Terms: w.amount}); amount != 0 {
				value := e.levels[l].variables[w.variable].atLeast(amount)
				settings = append(settings, setting{level: l, variable: w.variable, value: value})
			}
			e.meter.Count(int64(2 * len(w.amount)))
		}
	}
	return settings
}
