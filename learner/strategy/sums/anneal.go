package sums

import (
	"slices"

	"github.com/loas/loas/learner"
)

// An annealer looks for good hypotheses by simulated annealing on the net weights. It proves nothing.
type annealer struct {
	*shared
	fit       *convexFit
	penalties []int64 // by row, with a finite one for a hard row
	typical   float64 // penalty
	attempts  int

	values   [][]int       // by level, then variable
	gaps     [][]int64     // by level, then row
	outcomes [][]signCosts // by level, then row: the cost for each sign of its gap, if the other levels stay
	cost     int64
}

func newAnnealer(s *shared) *annealer {
	a := &annealer{shared: s}
	hard := int64(hardPenalty)
	for _, r := range s.rows {
		if r.penalty < learner.Infinite {
			hard = max(hard, 2*r.penalty)
		}
	}
	for _, r := range s.rows {
		a.penalties = append(a.penalties, min(r.penalty, hard))
		a.typical += float64(min(r.penalty, hard)) / float64(len(s.rows))
	}
	for _, level := range s.levels {
		a.values = append(a.values, make([]int, len(level.variables)))
		a.gaps = append(a.gaps, make([]int64, len(s.rows)))
		a.outcomes = append(a.outcomes, make([]signCosts, len(s.rows)))
	}
	return a
}

const (
	// hardPenalty is the least that a hard row weighs: more than the length of a usual rule.
	hardPenalty = 8

	// An attempt takes this many steps for each variable, times a factor that grows with the attempts.
	stepsEach     = 20
	longestFactor = 20
)

// attempt anneals once, from a rounded convex fit or from the best hypothesis.
func (a *annealer) attempt() {
	level := slices.IndexFunc(a.levels, func(l level) bool { return len(l.variables) > 0 })
	if level < 0 {
		a.meter.Spend(a.meter.Batch)
		return
	}
	for l, level := range a.levels {
		for v, variable := range level.variables {
			a.values[l][v] = variable.zero
		}
	}
	a.attempts++
	if best, _ := a.run.Best(); len(best) > 0 && a.attempts%3 == 0 {
		a.adopt(best)
	} else {
		if a.fit == nil {
			a.fit = newConvexFit(a.shared, a.levels[level].variables, a.penalties)
		}
		a.fit.sample(a.values[level])
	}
	a.load()
	a.cool(stepsEach * len(a.values[level]) * min(1+a.attempts/4, longestFactor))
}

// adopt takes the net weights of a hypothesis.
func (a *annealer) adopt(h learner.Hypothesis) {
	for l, level := range a.levels {
		for v, variable := range level.variables {
			var weight int64
			for _, m := range variable.multiples {
				if slices.Contains(h, learner.Rule{Candidate: m.candidate, Level: l}) {
					weight += m.factor
				}
			}
			a.values[l][v] = min(variable.atLeast(weight), len(variable.values)-1)
			a.meter.Count(int64(len(variable.multiples) * len(h)))
		}
	}
}

// load works out the gaps and the cost from the values.
func (a *annealer) load() {
	for l, level := range a.levels {
		copy(a.gaps[l], level.background)
		for v, variable := range level.variables {
			a.shift(l, v, variable.values[a.values[l][v]].weight)
		}
	}
	a.weigh()
	a.cost = 0
	for r, gap := range a.gaps[0] {
		a.cost += a.outcomes[0][r].at(gap)
	}
	for _, s := range a.settings() {
		a.cost += a.levels[s.level].variables[s.variable].values[s.value].price
	}
	a.report()
}

func (a *annealer) shift(level, variable int, by int64) {
	if by == 0 {
		return
	}
	gaps := a.gaps[level]
	for r, gap := range a.levels[level].variables[variable].gaps {
		gaps[r] += by * gap
	}
	a.meter.Count(int64(len(gaps)))
}

func (c *signCosts) at(gap int64) int64 {
	cost := c.equal
	if gap < 0 {
		cost = c.less
	}
	if gap > 0 {
		cost = c.greater
	}
	return cost
}

// weigh brings the outcomes up to date.
func (a *annealer) weigh() {
	for r, row := range a.rows {
		var costs signCosts
		if row.fails(1, true) {
			costs.greater = a.penalties[r]
		}
		if row.fails(0, true) {
			costs.equal = a.penalties[r]
		}
		for l := range slices.Backward(a.levels) {
			a.outcomes[l][r] = costs
			if a.gaps[l][r] == 0 {
				continue
			}
			costs.equal = costs.at(a.gaps[l][r])
			for _, below := range a.outcomes[l+1:] {
				below[r] = signCosts{}
			}
		}
	}
	a.meter.Count(int64(6 * len(a.rows) * len(a.levels)))
}

// cool tries so many changes to single weights, and takes fewer and fewer of those that cost more.
func (a *annealer) cool(steps int) {
	heat := a.typical * a.rng.Float64()
	for step := 0; step < steps && a.proceed(60+2*len(a.rows)); step++ {
		l := a.rng.IntN(1 + a.rng.IntN(len(a.levels)))
		if len(a.values[l]) == 0 {
			continue
		}
		v := a.rng.IntN(len(a.values[l]))
		variable := &a.levels[l].variables[v]
		next := a.propose(variable.priceList, a.values[l][v])
		from, to := variable.values[a.values[l][v]], variable.values[next]
		by := to.weight - from.weight
		change := to.price - from.price
		gaps, outcomes := a.gaps[l], a.outcomes[l]
		for r, gap := range variable.gaps {
			change += outcomes[r].at(gaps[r]+by*gap) - outcomes[r].at(gaps[r])
		}
		temperature := heat * float64(steps-step) / float64(steps)
		if change > 0 && float64(change) > temperature*a.rng.ExpFloat64() {
			continue
		}
		a.values[l][v] = next
		a.shift(l, v, by)
		a.cost += change
		if len(a.levels) > 1 {
			a.weigh()
		}
		if change < 0 {
			a.report()
		}
	}
}

// propose returns another value: mostly a neighbour, and otherwise 0 or a cheap one.
func (a *annealer) propose(list *priceList, from int) int {
	to := from + 2*a.rng.IntN(2) - 1
	switch a.rng.IntN(6) {
	case 0:
		to = list.zero
	case 1:
		to = list.cheapest[a.rng.IntN(len(list.cheapest))]
	}
	if to == from || to < 0 || to >= len(list.values) {
		return (from + 1 + a.rng.IntN(len(list.values)-1)) % len(list.values)
	}
	return to
}

// report offers the present hypothesis if it covers the hard rows and beats the target.
func (a *annealer) report() {
	if a.cost >= a.target {
		return
	}
	a.meter.Count(int64(len(a.rows)))
	for r, row := range a.rows {
		if row.penalty == learner.Infinite && a.outcomes[0][r].at(a.gaps[0][r]) > 0 {
			return
		}
	}
	a.offer(a.settings())
}

func (a *annealer) settings() []setting {
	var settings []setting
	for l, values := range a.values {
		for v, value := range values {
			if value != a.levels[l].variables[v].zero {
				settings = append(settings, setting{level: l, variable: v, value: value})
			}
		}
	}
	return settings
}
