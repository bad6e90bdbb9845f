package sums

import (
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/sums/internal/feasible"
)

// price finds the box's cost and the cost of each demand, and reports whether it is below the limit.
func (x *relaxation) price(b *box) bool {
	b.cost = 0
	for i, r := range x.rows {
		x.residual[i] = learner.Infinite
		switch b.statuses[i] {
		case undecided:
			x.residual[i] = r.penalty
		case failed:
			b.cost += r.penalty
		}
	}
	for j, c := range x.columns {
		s := b.spans[j]
		least := c.leastPrice(s)
		cheap := s
		for c.values[cheap.low].price > least {
			cheap.low++
		}
		for c.values[cheap.high].price > least {
			cheap.high--
		}
		x.cheap[j] = cheap
		b.cost += least
		// A value lies beyond at most one side, and then costs at least that much more.
		x.residual[x.lowSide(j)] = excess(c.leastPrice(span{s.low, cheap.low - 1}), least)
		x.residual[x.lowSide(j)+1] = excess(c.leastPrice(span{cheap.high + 1, s.high}), least)
		x.meter.Count(int64(3 * (s.high - s.low)))
	}
	b.bound = b.cost
	b.cores = b.cores[:0]
	b.members = b.members[:0]
	return b.bound < x.limit()
}

// smallCore is the most rows in a core that is inherited. A larger one is better found anew.
const smallCore = 7

// inherit adds the small cores in which no row has failed, and reports whether the bound is below the limit.
func (x *relaxation) inherit(b *box, cores []core) bool {
	for _, c := range cores {
		hit := slices.ContainsFunc(c.members, func(i int32) bool { return b.statuses[i] == failed })
		if hit {
			continue
		}
		from := len(b.members)
		for _, i := range c.members {
			if b.statuses[i] == undecided {
				b.members = append(b.members, i)
			}
		}
		if len(b.members)-from > smallCore {
			b.members = b.members[:from]
		} else if !x.addCore(b, from) {
			return false
		}
	}
	return true
}

// addCore makes a core of the members from some index on, and reports whether the bound is below the limit.
func (x *relaxation) addCore(b *box, from int) bool {
	c := core{members: b.members[from:], share: learner.Infinite}
	for _, d := range c.members {
		c.share = min(c.share, x.residual[d])
	}
	for _, d := range c.members {
		x.residual[d] = excess(x.residual[d], c.share)
	}
	b.cores = append(b.cores, c)
	b.bound += c.share
	x.meter.Count(int64(10 + 6*len(c.members)))
	return b.bound < x.limit()
}

// tighten meets the demands that cannot be afforded. To break one costs its residual on top of the bound.
func (x *relaxation) tighten(b *box) {
	room := x.limit() - 1 - b.bound
	for i, s := range b.statuses {
		if s == undecided && x.residual[i] > room {
			b.statuses[i] = covered
			x.residual[i] = learner.Infinite
		}
	}
	for j, c := range x.columns {
		s := &b.spans[j]
		low := x.lowSide(j)
		s.low += c.unaffordable(x.cheap[j].low, s.low, -1, room-x.residual[low])
		s.high -= c.unaffordable(x.cheap[j].high, s.high, 1, room-x.residual[low+1])
	}
}

// unaffordable counts the values at the far end of those after from and up to end, in the direction
// of step, whose price is more than room above the least of them.
func (l *priceList) unaffordable(from, end, step int, room int64) (count int) {
	least := learner.Infinite
	for i := end; i != from; i -= step {
		least = min(least, l.values[i].price)
	}
	for i := end; i != from && l.values[i].price-least > room; i -= step {
		count++
	}
	return count
}

// pack adds cores until the demands with a residual can all be met, and reports whether the bound
// is below the limit. It makes demands on the variables only if asked to.
func (x *relaxation) pack(b *box, sides bool) bool {
	for {
		x.setBounds(b, sides)
		if x.solveLP(x.lp) != feasible.Infeasible {
			break
		}
		from := len(b.members)
		if !x.readCore(b) {
			x.lp.Reset()
			break
		}
		if !x.addCore(b, from) {
			return false
		}
	}
	x.tighten(b)
	return b.bound < x.limit() && !x.stopped()
}

// hopelessBelow reports whether the rows that tie throughout the box cost too much on their own.
// More rows never make the levels below cheaper, and no core has a share of these.
func (x *relaxation) hopelessBelow(b *box) bool {
	x.ties = x.ties[:0]
	cost := b.bound
	for i, r := range x.rows {
		status := b.statuses[i]
		if status == failed || x.residual[i] < r.penalty || status != tied && !x.staysZero(b, i) {
			continue
		}
		if r.fails(0, x.last) {
			cost = plus(cost, r.penalty)
		} else if !x.last {
			x.ties = append(x.ties, x.open[i])
		}
	}
	x.meter.Count(int64(5 * len(x.rows)))
	return cost >= x.limit() || cost+x.below(cost).cost >= x.limit()
}

// staysZero reports whether nothing in the box moves a row.
func (x *relaxation) staysZero(b *box, i int) bool {
	for j := range x.columns {
		if c := &x.columns[j]; c.gaps[i] != 0 && b.spans[j] != (span{c.zero, c.zero}) {
			return false
		}
	}
	return x.offsets[i] == 0
}
