package sums

import (
	"slices"

	"github.com/loas/loas/learner"
)

// A schedule shares out the work. No shape tells which method suits a problem, so one leads, and
// each time that its work has doubled, the other may try to finish the round with a fraction of that.
type schedule struct {
	*shared
	leader, challenger *search
	annealer           *annealer

	all       []int32 // the rows
	ceiling   int64   // no solution costs more
	limit     int64   // of this round
	led       int64   // the work of the leaders
	nextPause int64   // in that work
}

const (
	firstPause = 1 << 19

	// A side job gets as much work as the leader has had, up to evenShare, and beyond that a fraction.
	evenShare         = 1 << 21
	challengerDivisor = 8
	annealerDivisor   = 16

	// On a large problem, good hypotheses should not wait for the last core.
	firstCoresWork = 100_000_000

	// Other packings stop gaining after the first few dozen.
	repackUntil = 1 << 26
)

func (c *schedule) share(divisor int64) int64 { return max(min(c.led, evenShare), c.led/divisor) }

func newSchedule(s *shared) *schedule {
	c := &schedule{shared: s, leader: newSearch(s, listAll), challenger: newSearch(s, listFew), nextPause: firstPause}
	if s.suitsRelaxation() {
		c.leader, c.challenger = c.challenger, c.leader
	}
	c.ceiling = s.highestCost()
	for r := range s.rows {
		c.all = append(c.all, int32(r))
	}
	return c
}

// search raises the limit on the cost, round by round, until a solution fits under it.
func (c *schedule) search() {
	c.run.Prove(c.constant)
	if c.run.Closed() {
		return
	}
	c.meter.Within(firstCoresWork, c.packCores)
	step := int64(1)
	lastWork := int64(0)
	for !c.run.Closed() && !c.stopped() {
		c.readTarget()
		c.limit = c.run.LowerBound() - c.constant + step
		if c.limit+step/2 >= min(c.target, c.ceiling) {
			c.limit = c.ceiling + 1
		}
		found, work := c.round()
		if c.stopped() {
			return
		}
		c.conclude(found)
		// Rounds should grow geometrically, so that the last one dominates.
		switch {
		case work < 3*lastWork || work < firstPause/8:
			step = min(2*step, c.ceiling+1)
		case work > 10*lastWork:
			step = max(step/2, 1)
		}
		lastWork = work
	}
}

// round answers the whole problem under the limit, and says how much work that took the method that did it.
func (c *schedule) round() (found answer, work int64) {
	overtaken := false
	resumed := c.meter.Total()
	lead := func() {
		work += c.meter.Total() - resumed
		c.led += c.meter.Total() - resumed
	}
	c.leader.pauseAt = resumed + c.nextPause - c.led
	c.leader.pause = func() (goOn bool) {
		lead()
		c.nextPause = 2 * c.led
		c.anneal()
		c.probe()
		c.repackCores()
		c.meter.Within(min(c.share(challengerDivisor), work), func() {
			before := c.meter.Total()
			found = c.challenger.solve(0, c.all, 0, c.limit)
			if !c.stopped() {
				overtaken = true
				work = c.meter.Total() - before
			}
		})
		resumed = c.meter.Total()
		c.leader.pauseAt = resumed + c.nextPause - c.led
		return !overtaken && !c.run.Closed()
	}
	own := c.leader.solve(0, c.all, 0, c.limit)
	c.leader.pause = nil
	c.leader.abandoned = false
	if overtaken {
		c.leader, c.challenger = c.challenger, c.leader
		return found, work
	}
	lead()
	if c.run.Closed() {
		return answer{}, work
	}
	return own, work
}

// packCores takes new cores if they give a higher bound.
func (c *schedule) packCores() {
	if cores := c.findCores(); sumOfShares(cores) > sumOfShares(c.cores) {
		c.cores = cores
		c.run.Prove(plus(c.constant, sumOfShares(cores)))
	}
}

// repackCores tries for a better packing. Each unit that it gains saves enumeration a whole round.
func (c *schedule) repackCores() {
	if len(c.cores) == 0 || c.led > repackUntil {
		return
	}
	c.meter.Within(c.share(annealerDivisor)/2, func() {
		for !c.stopped() {
			c.packCores()
		}
	})
}

// probe looks for any solution, if none is known. To refute them all can be far easier than a round.
func (c *schedule) probe() {
	if _, found := c.run.Best(); found || c.limit > c.ceiling {
		return
	}
	work := c.share(challengerDivisor)
	if c.suitsRelaxation() {
		work = c.led
	}
	c.meter.Within(work, func() {
		found := newSearch(c.shared, listFew).solve(0, c.all, 0, c.ceiling+1)
		if !c.stopped() {
			c.conclude(found)
		}
	})
}

// conclude reports an answer to the whole problem.
func (c *schedule) conclude(found answer) {
	if found.exact {
		c.offer(found.settings)
	}
	if found.cost > c.ceiling {
		c.run.Exhausted()
	}
	c.run.Prove(c.constant + found.cost)
}

// anneal gives the annealer its share, and more for as long as that finds better hypotheses.
func (c *schedule) anneal() {
	if c.annealer == nil {
		c.annealer = newAnnealer(c.shared)
	}
	for before := learner.Infinite + 1; c.target < before; {
		before = c.target
		end := c.meter.Total() + c.share(annealerDivisor)
		for c.meter.Total() < end && !c.stopped() && !c.run.Closed() {
			c.annealer.attempt()
		}
	}
}

// highestCost is at least the cost of every solution.
func (m *model) highestCost() int64 {
	var cost int64
	for _, level := range m.levels {
		for _, v := range level.variables {
			cost = min(cost+v.highestPrice, learner.Infinite/2)
		}
	}
	for _, r := range m.rows {
		if r.penalty < learner.Infinite {
			cost += r.penalty
		}
	}
	return cost
}

// suitsRelaxation is a first guess. The bounds from linear programs are strong with few variables,
// unless the rows can be both paid for and left to other levels.
func (m *model) suitsRelaxation() bool {
	const fewVariables = 40
	soft := slices.ContainsFunc(m.rows, func(r row) bool { return r.penalty < learner.Infinite })
	return len(m.levels) > 0 && len(m.levels[0].variables) <= fewVariables && (len(m.levels) == 1 || !soft)
}
