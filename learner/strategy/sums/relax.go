package sums

import (
	"cmp"
	"slices"

	"github.com/loas/loas/learner/strategy/sums/internal/feasible"
)

// maxTableau is the most cells in a linear program: 32 MB, and a few milliseconds for a pivot.
const maxTableau = 4 << 20

// A relaxation searches a level by splitting ranges of weights, which suits long sums and wide ranges.
//
// At a node it would like to cover each open row, and to keep each variable among its cheapest
// values. These are its demands, and each has a cost. Linear programming finds cores of them, which
// give a lower bound and say what to branch on. Where there is none, it branches on the real point.
type relaxation struct {
	*stage
	rows    []row    // the open ones
	offsets []int64  // by row, the background's gap
	columns []column // the variables that move some open row
	lp      *feasible.System
	boxes   []*box // by depth

	// By demand: the rows, and then the low and the high side of each column.
	residual []int64 // what it has not given to cores

	cheap  []span  // by column
	limits []span  // by column, as the linear program has them
	sum    []int64 // by column, for certificates
	gaps   []int64 // by row, for points
	values []int   // by column, for points
}

type column struct {
	*priceList
	variable int
	gaps     []int64 // by open row
	pull     float64 // the sum of their signs
}

type status uint8

const (
	undecided status = iota
	failed           // on this level or below
	covered
	won  // covered, and decided on this level
	tied // covered, and not decided on this level
)

// A box is a node: the hypotheses with these ranges of weights, that cover and fail these rows.
type box struct {
	spans    []span
	statuses []status
	cores    []core
	rowCores []core // the first of them, which have only rows and hold in its parts

	members []int32 // the store of its cores
	cost    int64   // the least prices, and the penalties of the failed rows
	bound   int64   // cost, and the shares of the cores
	final   bool    // nothing below can decide a row
}

func (st *stage) relax() {
	x := &relaxation{stage: st}
	var matrix [][]int64
	for v, variable := range st.variables {
		gaps := make([]int64, len(st.open))
		for i, r := range st.open {
			gaps[i] = variable.gaps[r]
		}
		if slices.ContainsFunc(gaps, func(gap int64) bool { return gap != 0 }) {
			c := column{priceList: variable.priceList, variable: v, gaps: gaps, pull: pull(gaps)}
			x.columns = append(x.columns, c)
			matrix = append(matrix, gaps)
		}
	}
	for _, r := range st.open {
		x.rows = append(x.rows, st.rows[r])
		x.offsets = append(x.offsets, st.background[r])
	}
	st.meter.Count(int64(1000 + 6*len(st.variables)*len(st.open)))
	x.lp = feasible.New(matrix, len(x.rows))
	x.residual = make([]int64, len(x.rows)+2*len(x.columns))
	x.cheap = make([]span, len(x.columns))
	x.limits = make([]span, len(x.columns))
	x.sum = make([]int64, len(x.columns))
	x.values = make([]int, len(x.columns))
	x.gaps = make([]int64, len(x.rows))

	root := x.box(0)
	for j, c := range x.columns {
		root.spans[j] = span{0, len(c.values) - 1}
	}
	var cores []core
	for _, c := range st.openCores() {
		members := make([]int32, len(c.members))
		for k, r := range c.members {
			i, _ := slices.BinarySearch(st.open, r)
			members[k] = int32(i)
		}
		cores = append(cores, core{members: members})
	}
	x.visit(0, cores)
	x.ageActivity()
}

func (x *relaxation) box(depth int) *box {
	if depth == len(x.boxes) {
		x.boxes = append(x.boxes, &box{spans: make([]span, len(x.columns)), statuses: make([]status, len(x.rows))})
	}
	return x.boxes[depth]
}

// child returns a copy of the box at some depth, as the one below it.
func (x *relaxation) child(depth int) *box {
	child := x.box(depth + 1)
	copy(child.spans, x.boxes[depth].spans)
	copy(child.statuses, x.boxes[depth].statuses)
	return child
}

// side returns the column of a demand that is not a row, and whether it is the high side.
func (x *relaxation) side(demand int32) (column int, high bool) {
	n := int(demand) - len(x.rows)
	return n / 2, n%2 == 1
}

func (x *relaxation) lowSide(column int) int32 { return int32(len(x.rows) + 2*column) }

func (x *relaxation) isRow(demand int32) bool { return int(demand) < len(x.rows) }

// visit searches the box at some depth, given cores of rows that hold in it.
func (x *relaxation) visit(depth int, inherited []core) {
	b := x.boxes[depth]
	if !x.proceed(100+8*len(x.rows)+20*len(x.columns)) || !x.price(b) || !x.inherit(b, inherited) {
		return
	}
	x.tighten(b)
	b.rowCores = b.cores
	if !x.last && x.holdsOrigin(b) {
		x.branchOnSign(depth)
		return
	}
	if !x.pack(b, false) || x.hopelessBelow(b) {
		return
	}
	b.rowCores = b.cores
	if len(b.cores) == 0 {
		if tie := x.busiestTie(b); tie >= 0 {
			x.branchOnTie(depth, tie)
			return
		}
	}
	if !x.pack(b, true) {
		return
	}
	if len(b.cores) > 0 {
		x.branchOnCore(depth)
		return
	}
	x.tryRounded(b)
	if b.bound < x.limit() {
		x.branchOnPoint(depth)
	}
}

// tryRounded completes the values in the box that are nearest to the linear program's point.
func (x *relaxation) tryRounded(b *box) {
	for j, real := range x.lp.Point()[:len(x.columns)] {
		x.values[j] = x.columns[j].nearest(real, b.spans[j])
	}
	x.point = x.point[:0]
	x.ties = x.ties[:0]
	copy(x.gaps, x.offsets)
	var cost int64
	for j, c := range x.columns {
		if x.values[j] == c.zero {
			continue
		}
		value := c.values[x.values[j]]
		x.point = append(x.point, setting{level: x.index, variable: c.variable, value: x.values[j]})
		cost += value.price
		for i, gap := range c.gaps {
			x.gaps[i] += value.weight * gap
		}
	}
	for i, gap := range x.gaps {
		if x.rows[i].fails(gap, x.last) {
			cost = plus(cost, x.rows[i].penalty)
		} else if gap == 0 {
			x.ties = append(x.ties, x.open[i])
		}
	}
	x.meter.Count(int64((2 + len(x.point)) * len(x.rows)))
	x.complete(cost)
}

func pull(gaps []int64) (sum float64) {
	for _, gap := range gaps {
		sum += float64(cmp.Compare(gap, 0))
	}
	return sum
}
