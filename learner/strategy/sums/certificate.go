package sums

import (
	"cmp"
	"math"
	"slices"

	"github.com/loas/loas/learner/strategy/sums/internal/feasible"
)

// unbounded stands for a missing bound on a gap.
const unbounded = math.MaxInt64

// gapBounds returns what the linear program asks of a row's gap on this level.
func (x *relaxation) gapBounds(b *box, i int) (low, high int64) {
	r := x.rows[i]
	switch status := b.statuses[i]; {
	case r.wants == notZero || x.residual[i] == 0:
		return -unbounded, unbounded
	case status == won:
		return -unbounded, -1
	case status == tied:
		return 0, 0
	case status != failed:
		return -unbounded, r.highest(b.final)
	case b.final:
		return r.highest(true) + 1, unbounded
	}
	return 0, unbounded // a tie may be lost further down
}

func (x *relaxation) setBounds(b *box, sides bool) {
	b.final = x.last || b.bound+x.leastBelow >= x.limit()
	for i, offset := range x.offsets {
		bounds := feasible.Bounds{Low: math.Inf(-1), High: math.Inf(1), Loose: b.statuses[i] == undecided}
		low, high := x.gapBounds(b, i)
		if low != -unbounded {
			bounds.Low = float64(low - offset)
		}
		if high != unbounded {
			bounds.High = float64(high - offset)
		}
		x.lp.Rows[i] = bounds
	}
	for j, c := range x.columns {
		s := b.spans[j]
		if sides && x.residual[x.lowSide(j)] > 0 {
			s.low = x.cheap[j].low
		}
		if sides && x.residual[x.lowSide(j)+1] > 0 {
			s.high = x.cheap[j].high
		}
		x.limits[j] = s
		x.lp.Variables[j].Low = float64(c.values[s.low].weight)
		x.lp.Variables[j].High = float64(c.values[s.high].weight)
	}
	x.meter.Count(int64(4*len(x.rows) + 6*len(x.columns)))
}

// readCore checks the last certificate in integers and, if it holds, appends its demands to b.members.
//
// Any multiples of the rows' bounds add up to an inequality. If the least that its left side can
// be, within the limits of the variables, is above its right side, one of them must give way.
func (x *relaxation) readCore(b *box) bool {
	certificate := x.lp.Certificate()
	// A row with a large multiplier narrows the box most when it is covered, so it is branched on first.
	slices.SortFunc(certificate, func(a, b feasible.Multiplier) int {
		return cmp.Compare(math.Abs(b.Value), math.Abs(a.Value))
	})
	scale := x.safeScale(certificate)
	if scale == 0 {
		return false
	}
	from := len(b.members)
	clear(x.sum)
	var surplus int64
	for _, m := range certificate {
		multiplier := int64(m.Value * scale)
		low, bound := x.gapBounds(b, m.Row)
		if multiplier < 0 {
			bound = low
		}
		if multiplier == 0 || bound == unbounded || bound == -unbounded {
			continue
		}
		surplus -= multiplier * (bound - x.offsets[m.Row])
		if x.index > 0 {
			x.activity[x.open[m.Row]] += x.bump
		}
		for j := range x.columns {
			x.sum[j] += multiplier * x.columns[j].gaps[m.Row]
		}
		if b.statuses[m.Row] == undecided {
			b.members = append(b.members, int32(m.Row))
		}
	}
	least := func(j int, s span) int64 {
		values := x.columns[j].values
		return min(x.sum[j]*values[s.low].weight, x.sum[j]*values[s.high].weight)
	}
	for j, s := range x.limits {
		surplus += least(j, s)
	}
	x.meter.Count(int64((10 + 2*len(certificate)) * (20 + len(x.columns))))
	if surplus <= 0 {
		b.members = b.members[:from]
		return false
	}
	for j, s := range x.limits {
		switch loss := least(j, s) - least(j, b.spans[j]); {
		case loss < surplus:
			surplus -= loss // the inequality fails without this demand too
		case x.sum[j] > 0:
			b.members = append(b.members, x.lowSide(j))
		default:
			b.members = append(b.members, x.lowSide(j)+1)
		}
	}
	return true
}

// safeScale returns a factor for the multipliers with which no sum in readCore can overflow, or 0.
func (x *relaxation) safeScale(certificate []feasible.Multiplier) float64 {
	size := 0.0
	for _, m := range certificate {
		size += math.Abs(m.Value) * x.reach[x.open[m.Row]]
	}
	if !(size > 0 && size < math.Inf(1)) {
		return 0
	}
	return 0x1p60 / size
}
