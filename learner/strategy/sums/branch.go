package sums

import (
	"cmp"
	"math"
	"slices"
)

// tolerance is how near two real numbers must be to be taken as equal, for the choice of a branch.
const tolerance = 1e-6

// busiestTie returns a row to branch on, or -1. There is one if what is wrong with the linear
// program's point is that its ties cost too much below. It is the one most in certificates there.
func (x *relaxation) busiestTie(b *box) int {
	if b.final {
		return -1
	}
	point := x.lp.Point()
	cost, integral := x.roundedUp(b, point)
	if cost >= x.limit() {
		return -1
	}
	best := -1
	x.ties = x.ties[:0]
	for i, gap := range point[len(x.columns):] {
		status := b.statuses[i]
		if status == failed || math.Abs(gap+float64(x.offsets[i])) > tolerance {
			continue
		}
		x.ties = append(x.ties, x.open[i])
		if status == won || status == tied || x.rows[i].wants == notZero || x.staysZero(b, i) {
			continue
		}
		if best < 0 || x.activity[x.open[i]] > x.activity[x.open[best]] {
			best = i
		}
	}
	// Any vertex ties about a row for each variable, which says nothing of the integer points.
	accidental := !integral && len(x.ties) <= 2*len(x.columns)
	if best < 0 || accidental || b.bound+x.below(b.bound).cost < x.limit() {
		return -1
	}
	return best
}

// roundedUp estimates the cost of a real point with its weights rounded away from 0,
// and reports whether they need no rounding.
func (x *relaxation) roundedUp(b *box, point []float64) (cost int64, integral bool) {
	cost = b.bound
	integral = true
	for j, c := range x.columns {
		outer := math.Copysign(math.Ceil(math.Abs(point[j])-tolerance), point[j])
		value := c.values[c.nearest(outer, b.spans[j])]
		cost += value.price - c.values[x.cheap[j].low].price
		if math.Abs(point[j]-float64(value.weight)) > tolerance {
			integral = false
		}
	}
	return cost, integral
}

// branchOnTie tries each thing that can become of a row.
func (x *relaxation) branchOnTie(depth, row int) {
	for _, outcome := range []status{won, tied, failed} {
		if outcome != failed || x.boxes[depth].statuses[row] == undecided {
			x.child(depth).statuses[row] = outcome
			x.visit(depth+1, nil)
		}
	}
}

// branchOnCore breaks each demand of the smallest core in turn, and meets those before it.
// Cores of rows alone go first.
func (x *relaxation) branchOnCore(depth int) {
	b := x.boxes[depth]
	cores := b.rowCores
	var cheap []span
	if len(cores) == 0 {
		cores = b.cores
		cheap = slices.Clone(x.cheap) // the parts overwrite it
	}
	smallest := slices.MinFunc(cores, func(c, d core) int { return cmp.Compare(x.width(b, c), x.width(b, d)) })
	for _, demand := range smallest.members {
		if b.bound >= x.limit() || x.stopped() {
			return
		}
		if x.split(b, x.child(depth), demand, cheap) {
			x.visit(depth+1, b.rowCores)
		}
	}
}

// width is about how many branches a core has.
func (x *relaxation) width(b *box, c core) (width int) {
	for _, demand := range c.members {
		if !x.isRow(demand) || b.statuses[demand] == undecided {
			width++
		}
	}
	return width
}

// split meets a demand in one of two equal boxes, and breaks it in the other if that can be done.
func (x *relaxation) split(meets, breaks *box, demand int32, cheap []span) (broken bool) {
	if x.isRow(demand) {
		if meets.statuses[demand] != undecided {
			return false
		}
		meets.statuses[demand] = covered
		breaks.statuses[demand] = failed
		return true
	}
	j, high := x.side(demand)
	if high {
		meets.spans[j].high = cheap[j].high
		breaks.spans[j].low = cheap[j].high + 1
	} else {
		meets.spans[j].low = cheap[j].low
		breaks.spans[j].high = cheap[j].low - 1
	}
	return breaks.spans[j].low <= breaks.spans[j].high
}

// branchOnPoint splits the range of one variable into its rounded value and the two sides of that.
func (x *relaxation) branchOnPoint(depth int) {
	b := x.boxes[depth]
	best := -1
	highest := -1.0
	point := x.lp.Point()
	for j, c := range x.columns {
		s := b.spans[j]
		if s.low == s.high {
			continue
		}
		value := c.values[x.values[j]]
		merit := math.Abs(point[j] - float64(value.weight))
		if value.price > c.values[x.cheap[j].low].price {
			merit++
		}
		if best < 0 || merit > highest {
			best = j
			highest = merit
		}
	}
	if best < 0 {
		return // the box is the point that was tried
	}
	whole := b.spans[best]
	at := x.values[best]
	x.visitParts(depth, best, []span{{at, at}, {at + 1, whole.high}, {whole.low, at - 1}})
}

// holdsOrigin reports whether all weights in the box can be 0.
func (x *relaxation) holdsOrigin(b *box) bool {
	for j, c := range x.columns {
		if !b.spans[j].has(c.zero) {
			return false
		}
	}
	return true
}

// branchOnSign splits a box that holds the origin, where a linear program would only find that
// every row can tie. It takes the variable that moves the rows the most in one direction.
func (x *relaxation) branchOnSign(depth int) {
	b := x.boxes[depth]
	best := -1
	for j, c := range x.columns {
		free := b.spans[j].low < b.spans[j].high
		if free && (best < 0 || math.Abs(c.pull) > math.Abs(x.columns[best].pull)) {
			best = j
		}
	}
	if best < 0 {
		x.tryRounded(b)
		return
	}
	whole := b.spans[best]
	zero := x.columns[best].zero
	parts := []span{{zero + 1, whole.high}, {whole.low, zero - 1}}
	if x.columns[best].pull > 0 {
		slices.Reverse(parts)
	}
	x.visitParts(depth, best, append(parts, span{zero, zero}))
}

func (x *relaxation) visitParts(depth, column int, parts []span) {
	for _, part := range parts {
		if part.low <= part.high {
			x.child(depth).spans[column] = part
			x.visit(depth+1, x.boxes[depth].rowCores)
		}
	}
}
