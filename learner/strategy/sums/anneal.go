package sums

import (
	"cmp"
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
	used     []setting     // the values that are not 0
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

	// Most moves change one weight. The others are dearer, but can leave a local optimum in one step.
	exchangeOneIn = 7
	swapOneIn     = 100
	replacements  = 4 // tried in an exchange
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
	a.recount()
	a.report()
}

// recount works out the rest of the state from the values and the gaps.
func (a *annealer) recount() {
	a.cost = 0
	for r, gap := range a.gaps[0] {
		a.weigh(r)
		a.cost += a.outcomes[0][r].at(gap)
	}
	a.used = a.used[:0]
	for l, level := range a.levels {
		for v, value := range a.values[l] {
			if variable := &level.variables[v]; value != variable.zero {
				a.used = append(a.used, setting{level: l, variable: v, value: value})
				a.cost += variable.values[value].price
			}
		}
		a.meter.Count(int64(2 * len(level.variables)))
	}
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

// weigh brings the outcomes of a row up to date.
func (a *annealer) weigh(r int) {
	var costs signCosts
	if a.rows[r].fails(1, true) {
		costs.greater = a.penalties[r]
	}
	if a.rows[r].fails(0, true) {
		costs.equal = a.penalties[r]
	}
	decided := len(a.levels) - 1
	for l := range slices.Backward(a.levels) {
		a.outcomes[l][r] = costs
		if gap := a.gaps[l][r]; gap != 0 {
			costs.equal = costs.at(gap)
			decided = l
		}
	}
	for _, below := range a.outcomes[decided+1:] {
		below[r] = signCosts{}
	}
	a.meter.Count(int64(5 * len(a.levels)))
}

// change returns what a setting would add to the cost.
func (a *annealer) change(s setting) int64 {
	variable := &a.levels[s.level].variables[s.variable]
	from, to := variable.values[a.values[s.level][s.variable]], variable.values[s.value]
	by := to.weight - from.weight
	change := to.price - from.price
	gaps, outcomes := a.gaps[s.level], a.outcomes[s.level]
	for r, gap := range variable.gaps {
		change += outcomes[r].at(gaps[r]+by*gap) - outcomes[r].at(gaps[r])
	}
	a.meter.Count(int64(40 + 2*len(gaps)))
	return change
}

// apply makes a setting, whose change in cost is known.
func (a *annealer) apply(s setting, change int64) {
	variable := &a.levels[s.level].variables[s.variable]
	by := variable.values[s.value].weight - variable.values[a.values[s.level][s.variable]].weight
	a.values[s.level][s.variable] = s.value
	a.cost += change
	a.used = slices.DeleteFunc(a.used, func(u setting) bool { return u.level == s.level && u.variable == s.variable })
	if s.value != variable.zero {
		a.used = append(a.used, s)
	}
	gaps := a.gaps[s.level]
	for r, gap := range variable.gaps {
		before := gaps[r]
		gaps[r] += by * gap
		if len(a.levels) > 1 && cmp.Compare(before, 0) != cmp.Compare(gaps[r], 0) {
			a.weigh(r)
		}
	}
	a.meter.Count(int64(2*len(gaps) + len(a.used)))
}

// cool tries so many moves, and takes fewer and fewer of those that cost more.
func (a *annealer) cool(steps int) {
	heat := a.typical * a.rng.Float64() * a.rng.Float64()
	for step := 0; step < steps && a.proceed(20); step++ {
		temperature := heat * float64(steps-step) / float64(steps)
		allowed := int64(temperature * a.rng.ExpFloat64())
		before := a.cost
		switch {
		case len(a.used) > 0 && a.rng.IntN(exchangeOneIn) == 0:
			a.exchange(allowed)
			step += replacements
		case a.alike && len(a.levels) > 1 && a.rng.IntN(swapOneIn) == 0:
			a.swapLevels(allowed)
		default:
			a.nudge(allowed)
		}
		if a.cost < before {
			a.report()
		}
	}
}

// nudge changes one weight, if that adds no more than is allowed to the cost.
func (a *annealer) nudge(allowed int64) {
	l := a.rng.IntN(1 + a.rng.IntN(len(a.levels)))
	if len(a.values[l]) == 0 {
		return
	}
	v := a.rng.IntN(len(a.values[l]))
	s := setting{level: l, variable: v, value: a.propose(a.levels[l].variables[v].priceList, a.values[l][v])}
	if change := a.change(s); change <= allowed {
		a.apply(s, change)
	}
}

// exchange drops a weight for the best of a few other settings, or for none.
func (a *annealer) exchange(allowed int64) {
	old := a.used[a.rng.IntN(len(a.used))]
	variables := a.levels[old.level].variables
	best := old
	best.value = variables[old.variable].zero
	dropping := a.change(best)
	a.apply(best, dropping)
	var least int64
	try := func(s setting) {
		if change := a.change(s); change <= least {
			best = s
			least = change
		}
	}
	for l, level := range a.levels {
		if l != old.level && level.choices == a.levels[old.level].choices {
			try(setting{level: l, variable: old.variable, value: old.value})
		}
	}
	for range replacements {
		v := a.rng.IntN(len(variables))
		s := setting{level: old.level, variable: v, value: a.propose(variables[v].priceList, a.values[old.level][v])}
		if s != old {
			try(s)
		}
	}
	if dropping+least > allowed {
		best = old
		least = -dropping
	}
	a.apply(best, least)
}

// swapLevels exchanges the weights of two neighbouring levels.
func (a *annealer) swapLevels(allowed int64) {
	l := a.rng.IntN(len(a.levels) - 1)
	swap := func() {
		a.values[l], a.values[l+1] = a.values[l+1], a.values[l]
		a.gaps[l], a.gaps[l+1] = a.gaps[l+1], a.gaps[l]
		a.recount()
	}
	before := a.cost
	if swap(); a.cost > before+allowed {
		swap()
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
	a.offer(a.used)
}
