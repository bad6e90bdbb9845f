// Package simplex bounds 0-1 programs from below by their linear relaxation.
//
// It runs the dual simplex method on a dense tableau, so rows and fixings can
// change between solves at little cost. Rounding errors can weaken a bound but
// never make it false: each is worked out afresh from the original rows, in integers.
package simplex

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Row requires that Sign times the sum of Vars is at least Bound. Both are integers.
type Row struct {
	Vars        []int32
	Sign, Bound float64
}

// Slack returns by how much x exceeds the row's bound.
func (r *Row) Slack(x []float64) float64 {
	var sum float64
	for _, v := range r.Vars {
		sum += x[v]
	}
	return r.Sign*sum - r.Bound
}

// unknown is a variable of the program or, if row is set, the slack of a row.
type unknown struct {
	row   *Row
	index int
	value float64
}

// basic is an unknown that depends on the nonbasic ones, at the given rates.
type basic struct {
	unknown
	rates []float64
	idle  int // solves since its row last mattered
}

// LP minimises a linear cost over variables between 0 and 1.
type LP struct {
	// Work counts operations, for the caller to read and reset.
	Work int64

	costs     []float64
	low, high []float64
	basics    []basic
	nonbasics []unknown
	prices    []float64 // reduced costs, by nonbasic
	spare     [][]float64
	x         []float64
	reduced   []float64
	scaled    []int64 // reduced, on a grid
	pivots    int
}

const (
	tolerance = 1e-7
	minPivot  = 1e-6

	// maxMultiplier is beyond any that is not a rounding error.
	maxMultiplier = 1e18

	// refreshAfter is how many pivots may pile up their rounding errors.
	refreshAfter = 20_000
)

// New returns a program with no rows.
func New(costs []float64) *LP {
	n := len(costs)
	lp := &LP{
		costs: costs, low: make([]float64, n), high: slices.Repeat([]float64{1}, n),
		nonbasics: make([]unknown, n), prices: make([]float64, n), x: make([]float64, n), reduced: make([]float64, n),
	}
	lp.scaled = make([]int64, n)
	lp.restart()
	return lp
}

// restart rebuilds the tableau from the rows, with every slack basic.
func (lp *LP) restart() {
	var rows []*Row
	for _, b := range lp.basics {
		rows = append(rows, b.row)
		lp.spare = append(lp.spare, b.rates)
	}
	for k, cost := range lp.costs {
		rows = append(rows, lp.nonbasics[k].row)
		lp.nonbasics[k] = unknown{index: k, value: lp.low[k]}
		// Equal costs make the method stall, so they are moved apart a little.
		_, jitter := math.Modf(float64(k) * math.Phi)
		lp.prices[k] = cost + 1e-4*(1+jitter)
	}
	lp.basics, lp.pivots = lp.basics[:0], 0
	lp.Add(slices.DeleteFunc(rows, func(r *Row) bool { return r == nil })...)
}

// Add puts rows into the program.
func (lp *LP) Add(rows ...*Row) {
	n := len(lp.costs)
	place := make([]int, n) // a column, or the complement of a tableau row
	for k, u := range lp.nonbasics {
		if u.row == nil {
			place[u.index] = k
		}
	}
	for i, b := range lp.basics {
		if b.row == nil {
			place[b.index] = ^i
		}
	}
	x := lp.vertex()
	for _, r := range rows {
		rates := lp.newRates()
		for _, v := range r.Vars {
			if k := place[v]; k >= 0 {
				rates[k] += r.Sign
			} else {
				floats.AddScaled(rates, r.Sign, lp.basics[^k].rates)
				lp.Work += int64(n)
			}
		}
		lp.basics = append(lp.basics, basic{unknown: unknown{row: r, value: r.Slack(x)}, rates: rates})
	}
}

func (lp *LP) newRates() []float64 {
	last := len(lp.spare) - 1
	if last < 0 {
		return make([]float64, len(lp.costs))
	}
	rates := lp.spare[last]
	lp.spare = lp.spare[:last]
	clear(rates)
	return rates
}

// DropIdle removes the rows that were loose at this many calls in a row.
func (lp *LP) DropIdle(calls int) {
	for i := range lp.basics {
		if b := &lp.basics[i]; b.row != nil && b.value > -tolerance {
			b.idle++
		}
	}
	lp.basics = slices.DeleteFunc(lp.basics, func(b basic) bool {
		if b.idle >= calls {
			lp.spare = append(lp.spare, b.rates)
		}
		return b.idle >= calls
	})
}

// Fix holds variable v at 0 or 1.
func (lp *LP) Fix(v int, value float64) { lp.low[v], lp.high[v] = value, value }

// Free undoes Fix.
func (lp *LP) Free(v int) { lp.low[v], lp.high[v] = 0, 1 }

// Fixed reports whether v is held.
func (lp *LP) Fixed(v int) bool { return lp.low[v] == lp.high[v] }

// Point returns where the last Solve stopped, moved to within the limits that the
// variables have now. It is valid until the next call of a method.
func (lp *LP) Point() []float64 {
	x := lp.vertex()
	for v := range x {
		x[v] = min(max(x[v], lp.low[v]), lp.high[v])
		if lp.Fixed(v) {
			x[v] = lp.low[v] // even if rounding errors have grown into a NaN
		}
	}
	return x
}

func (lp *LP) vertex() []float64 {
	for _, u := range lp.nonbasics {
		if u.row == nil {
			lp.x[u.index] = u.value
		}
	}
	for i := range lp.basics {
		if b := &lp.basics[i]; b.row == nil {
			lp.x[b.index] = b.value
		}
	}
	return lp.x
}

func (lp *LP) limits(u *unknown) (low, high float64) {
	if u.row != nil {
		return 0, math.Inf(1)
	}
	return lp.low[u.index], lp.high[u.index]
}

// Prices yields the rows that held the last optimum up, each with its dual value.
func (lp *LP) Prices() iter.Seq2[*Row, float64] {
	return func(yield func(*Row, float64) bool) {
		for k, u := range lp.nonbasics {
			if u.row != nil && lp.prices[k] > 0 && !yield(u.row, lp.prices[k]) {
				return
			}
		}
	}
}
