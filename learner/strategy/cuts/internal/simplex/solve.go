package simplex

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Solve returns a lower bound on the cost, which is infinite if no point
// satisfies the rows. It is the optimum, but for rounding, unless it exceeds
// enough or the work runs out; done is false in the last case only.
func (lp *LP) Solve(enough float64, work int64) (bound float64, done bool) {
	if lp.pivots > refreshAfter {
		lp.restart()
	}
	for k := range lp.nonbasics {
		if u := &lp.nonbasics[k]; u.row == nil {
			low, high := lp.limits(u)
			if lp.prices[k] < -tolerance || lp.prices[k] <= tolerance && u.value == high {
				low = high
			}
			lp.move(k, low-u.value)
			u.value = low
		}
	}
	cost := floats.Dot(lp.costs, lp.vertex())
	for limit := lp.Work + work; lp.Work < limit; {
		i, shortfall := lp.leaving()
		if i < 0 {
			return lp.priceBound(), true
		}
		k := lp.entering(i, shortfall)
		if k < 0 {
			return lp.refute(i, shortfall), true
		}
		step := shortfall / lp.basics[i].rates[k]
		cost += step * lp.prices[k]
		lp.move(k, step)
		lp.pivot(i, k)
		if cost > enough {
			if bound := lp.priceBound(); bound > enough {
				return bound, true
			}
		}
	}
	return lp.priceBound(), false
}

// move changes nonbasic k by step, and the basics with it.
func (lp *LP) move(k int, step float64) {
	if step == 0 {
		return
	}
	lp.nonbasics[k].value += step
	for i := range lp.basics {
		b := &lp.basics[i]
		b.value += step * b.rates[k]
	}
}

// leaving returns the basic that is furthest outside its limits, measured along
// its row, and how it must change; or -1.
func (lp *LP) leaving() (row int, shortfall float64) {
	row, best := -1, 0.0
	for i := range lp.basics {
		b := &lp.basics[i]
		low, high := lp.limits(&b.unknown)
		change := min(max(b.value, low), high) - b.value
		if math.Abs(change) <= tolerance {
			continue
		}
		lp.Work += int64(len(b.rates))
		if merit := change * change / (1 + floats.Dot(b.rates, b.rates)); merit > best {
			row = i
			shortfall = change
			best = merit
		}
	}
	return row, shortfall
}

// entering returns the nonbasic that mends row i at the lowest price, or -1.
// Among nearly equal prices it takes the steepest, which is the most stable.
func (lp *LP) entering(i int, shortfall float64) int {
	column := -1
	lowest := math.Inf(1)
	steepest := 0.0
	for pass := range 2 {
		for k, rate := range lp.basics[i].rates {
			size := math.Abs(rate)
			if size < minPivot {
				continue
			}
			u, price := &lp.nonbasics[k], lp.prices[k]
			if u.row == nil && lp.Fixed(u.index) {
				continue
			}
			if u.value > 0.5 {
				rate, price = -rate, -price
			}
			price = max(price, 0)
			switch {
			case rate*shortfall < 0:
			case pass == 0:
				lowest = min(lowest, (price+tolerance)/size)
			case price <= lowest*size && size > steepest:
				column, steepest = k, size
			}
		}
	}
	return column
}

// pivot exchanges basic i with nonbasic k.
func (lp *LP) pivot(i, k int) {
	row := &lp.basics[i]
	inverse := 1 / row.rates[k]
	row.rates[k] = -1
	floats.Scale(-inverse, row.rates)
	eliminate := func(rates []float64) {
		factor := rates[k]
		rates[k] = 0
		if math.Abs(factor) > 1e-11 {
			floats.AddScaled(rates, factor, row.rates)
			lp.Work += int64(len(rates))
		}
	}
	for j := range lp.basics {
		if j != i {
			eliminate(lp.basics[j].rates)
		}
	}
	eliminate(lp.prices)
	row.value, row.idle = math.Round(row.value), 0
	row.unknown, lp.nonbasics[k] = lp.nonbasics[k], row.unknown
	lp.pivots++
}

func (lp *LP) priceBound() float64 {
	copy(lp.reduced, lp.costs)
	return lp.lagrangian(nil, lp.prices, 1)
}

// refute checks that row i, which nothing can mend, shows the rows to contradict
// each other: they do if even a cost of zero has a positive lower bound.
func (lp *LP) refute(i int, shortfall float64) float64 {
	clear(lp.reduced)
	if lp.lagrangian(lp.basics[i].row, lp.basics[i].rates, -math.Copysign(1, shortfall)) > 0 {
		return math.Inf(1)
	}
	lp.pivots += refreshAfter
	return lp.priceBound()
}

// lagrangian subtracts multiples of rows from the costs in lp.reduced: one of
// extra, and of each nonbasic row as given. The least that the result can be is
// a lower bound for any multipliers that are not negative.
//
// So they are rounded to a grid, and the sums are done in integers. The grid is
// coarse enough for the results, and a sum of two, to be exact as floats too.
func (lp *LP) lagrangian(extra *Row, multipliers []float64, sign float64) float64 {
	eachRow := func(visit func(r *Row, multiplier float64)) {
		if extra != nil {
			visit(extra, 1)
		}
		for k, u := range lp.nonbasics {
			if multiplier := sign * multipliers[k]; u.row != nil && multiplier > 0 && multiplier < maxMultiplier {
				visit(u.row, multiplier)
			}
		}
	}
	magnitude := 1 + floats.Norm(lp.reduced, 1)
	eachRow(func(r *Row, multiplier float64) { magnitude += multiplier * (math.Abs(r.Bound) + float64(len(r.Vars))) })
	_, exponent := math.Frexp(magnitude)
	scale := math.Ldexp(1, 51-exponent)

	var bound int64
	for v, cost := range lp.reduced {
		lp.scaled[v] = int64(math.Floor(cost * scale))
	}
	eachRow(func(r *Row, multiplier float64) {
		rounded := int64(multiplier * scale)
		bound += rounded * int64(r.Bound)
		change := rounded * int64(r.Sign)
		for _, v := range r.Vars {
			lp.scaled[v] -= change
		}
		lp.Work += int64(len(r.Vars))
	})
	for v, cost := range lp.scaled {
		bound += min(cost*int64(lp.low[v]), cost*int64(lp.high[v]))
		lp.reduced[v] = float64(cost) / scale
	}
	return float64(bound) / scale
}

// Rise returns what the last bound from Solve, if finite, would gain were the
// free variable v held at the other end than value.
func (lp *LP) Rise(v int) (rise, value float64) {
	if lp.reduced[v] < 0 {
		return -lp.reduced[v], 1
	}
	return lp.reduced[v], 0
}
