package sums

import (
	"math"
	"math/bits"
	"slices"

	"github.com/loas/loas/learner/bitset"
)

// An enumerator searches a level by adding one term at a time, which suits short sums of many terms.
//
// If a sum fails a row, a longer one either has a term that mends the row, or fails it too. Trying
// each such term, with those before it barred, and last of all none, reaches every sum at most once.
type enumerator struct {
	*stage
	*terms
	words  int // of a set of terms
	rows   []openRow
	shares []int64 // by core
	nodes  []*node // by depth

	menders bitset.Set // for promising
}

// openRow is a row that reaches the level.
type openRow struct {
	row
	index int32
	cores uint64   // those that it is in
	due   gapRange // the gaps with which it fails, or none while it is paid for
}

// A gapRange is so many gaps from the lowest. One comparison tests it.
type gapRange struct {
	lowest int64
	count  uint64
}

func (g gapRange) has(gap int64) bool { return uint64(gap-g.lowest) < g.count }

func (r row) failingGaps(lastLevel bool) gapRange {
	g := gapRange{lowest: 1}
	if r.fails(0, lastLevel) {
		g = gapRange{lowest: 0, count: 1}
	}
	if r.fails(1, lastLevel) {
		g.count += math.MaxInt64
	}
	return g
}

// maxCores lets a set of cores fit in a word.
const maxCores = 64

type node struct {
	gaps      []int64 // by open row
	available bitset.Set
	branches  bitset.Set
	order     []int32 // all open rows, those that fail first
	failing   []int32 // those of them that are not paid for
}

// A bill is a lower bound on the cost of a sum and all that extend it.
type bill struct {
	// total has the prices, the penalties of the paid rows, and the share of each unhit core.
	// No row's penalty is less than the shares of its cores, so failing one row in each costs that much.
	total int64
	unhit uint64
}

// paying returns the bill with one more row paid for.
func (e *enumerator) paying(b bill, r *openRow) bill {
	b.total += r.penalty
	for hit := b.unhit & r.cores; hit != 0; hit &= hit - 1 { // each set bit
		b.total -= e.shares[bits.TrailingZeros64(hit)]
	}
	b.unhit &^= r.cores
	return b
}

func (st *stage) enumerate() {
	e := &st.enumerator
	e.stage = st
	e.terms = st.termList()
	affordable := e.within(st.limit() - 1)
	e.words = bitset.Words(affordable)
	e.menders = slices.Grow(e.menders[:0], e.words)
	e.rows = e.rows[:0]
	root := e.node(0)
	for i, r := range st.open {
		if e.moving[r] == nil {
			e.prepare(r, st.variables, st.meter)
		}
		if !st.proceed(5) {
			return
		}
		e.rows = append(e.rows, openRow{row: st.rows[r], index: r, due: st.rows[r].failingGaps(st.last)})
		root.gaps[i] = st.background[r]
	}
	clear(root.available)
	for t := range affordable {
		root.available.Add(t)
	}
	st.point = st.point[:0]
	e.visit(0, e.addCores())
}

// addCores returns the bill of the empty sum.
func (e *enumerator) addCores() bill {
	var b bill
	e.shares = e.shares[:0]
	cores := e.openCores()
	for c, core := range cores[:min(len(cores), maxCores)] {
		e.shares = append(e.shares, core.share)
		b.total += core.share
		b.unhit |= 1 << c
		for _, r := range core.members {
			i, _ := slices.BinarySearch(e.open, r)
			e.rows[i].cores |= 1 << c
		}
	}
	return b
}

func (e *enumerator) node(depth int) *node {
	if depth == len(e.nodes) {
		e.nodes = append(e.nodes, &node{
			gaps:      make([]int64, len(e.stage.rows)),
			order:     make([]int32, len(e.stage.rows)),
			available: bitset.New(len(e.all)),
			branches:  bitset.New(len(e.all)),
		})
	}
	n := e.nodes[depth]
	n.gaps = n.gaps[:len(e.open)]
	n.order = n.order[:len(e.open)]
	n.available = n.available[:e.words]
	n.branches = n.branches[:e.words]
	return n
}

// visit searches the sums that extend e.point by available terms.
func (e *enumerator) visit(depth int, b bill) {
	if b.total >= e.limit() || !e.proceed(60+3*len(e.rows)) {
		return
	}
	n := e.nodes[depth]
	failing := e.partition(n)
	n.failing = n.order[:failing]
	for len(n.failing) > 0 && b.total < e.limit() && !e.stopped() {
		at := e.narrowest(n, b)
		i := n.failing[at]
		last := len(n.failing) - 1
		n.failing[at], n.failing[last] = n.failing[last], i
		copy(n.branches, e.mending(&e.rows[i]))
		e.branch(depth, b)
		b = e.paying(b, &e.rows[i])
		e.rows[i].due = gapRange{}
		n.failing = n.failing[:last]
	}
	if b.total < e.limit() && !e.stopped() {
		e.descend(depth, b)
	}
	for _, i := range n.order[len(n.failing):failing] {
		e.rows[i].due = e.rows[i].failingGaps(e.last)
	}
}

// partition puts the rows that are due first in the node's order, and counts them.
func (e *enumerator) partition(n *node) (due int) {
	for i, gap := range n.gaps {
		// A row is written at both ends and kept at one, which spares a branch that is hard to predict.
		others := i - due
		n.order[due] = int32(i)
		n.order[len(n.order)-1-others] = int32(i)
		if e.rows[i].due.has(gap) {
			due++
		}
	}
	return due
}

func (e *enumerator) mending(r *openRow) bitset.Set {
	if r.wants == notZero {
		return e.moving[r.index]
	}
	return e.lowering[r.index]
}

// rowsCompared is how many failing rows are looked at for the one to branch on.
const rowsCompared = 16

// narrowest returns the position in n.failing of the row that promises the fewest branches.
func (e *enumerator) narrowest(n *node, b bill) (at int) {
	room := e.limit() - 1 - b.total
	words := bitset.Words(e.within(room))
	fewest := 0
	failing := n.failing[:min(len(n.failing), rowsCompared)]
	for position, i := range failing {
		r := &e.rows[i]
		width := 0
		for w, word := range e.mending(r)[:words] {
			width += bits.OnesCount64(word & n.available[w])
		}
		if e.paying(b, r).total-b.total <= room {
			width += width/2 + 1
		}
		if position == 0 || width < fewest {
			at = position
			fewest = width
		}
		e.meter.Count(int64(5 + words))
		if width <= 1 {
			break
		}
	}
	return at
}

// descend completes a sum that fails only rows that are paid for, and tries its extensions.
// Those fail the same rows, so they can only be better if they decide one of its ties.
func (e *enumerator) descend(depth int, b bill) {
	n := e.nodes[depth]
	cost := b.total
	for c, share := range e.shares {
		if b.unhit&(1<<c) != 0 {
			cost -= share
		}
	}
	e.ties = e.ties[:0]
	clear(n.branches)
	for i, gap := range n.gaps {
		if r := &e.rows[i]; gap == 0 && !e.last {
			e.ties = append(e.ties, r.index)
			for w := range n.branches {
				n.branches[w] |= e.moving[r.index][w]
			}
		}
	}
	e.meter.Count(int64(2*len(n.gaps) + len(e.ties)*e.words))
	e.complete(cost)
	e.branch(depth, b)
}

// branch tries each available term in the node's branches, and bars it.
func (e *enumerator) branch(depth int, b bill) {
	n := e.nodes[depth]
	for w, word := range n.branches {
		for word &= n.available[w]; word != 0; word &= word - 1 { // each set bit
			t := w*64 + bits.TrailingZeros64(word)
			with := bill{total: b.total + e.all[t].price, unhit: b.unhit}
			if with.total >= e.limit() || e.stopped() {
				return // the rest are no cheaper
			}
			n.available.Remove(t)
			if e.promising(n, &e.all[t], with) {
				e.add(depth, &e.all[t], with)
			}
		}
	}
}

// promising reports whether a term is worth adding, with the bill that it leads to.
//
// If the limit then leaves room for at most one more term, either all the rows that fail are paid
// for, or that one term mends each of them that the rest of the room cannot pay for.
func (e *enumerator) promising(n *node, t *term, b bill) bool {
	limit := e.limit()
	cheapest := e.all[0].price
	spare := limit - 1 - b.total - cheapest // after one more term
	if spare >= cheapest {
		return true
	}
	menders := e.menders[:0]
	if spare >= 0 {
		menders = append(menders, n.available[:bitset.Words(e.within(spare+cheapest))]...)
	}
	gaps := e.variables[t.variable].gaps
	unmended := b
	for count, i := range n.order {
		r := &e.rows[i]
		if !r.due.has(n.gaps[i] + t.weight*gaps[r.index]) {
			continue
		}
		if len(menders) > 0 && e.paying(b, r).total-b.total > spare {
			menders = intersect(menders, e.mending(r))
		}
		if unmended.total < limit {
			unmended = e.paying(unmended, r)
		}
		if unmended.total >= limit && len(menders) == 0 {
			e.meter.Count(int64(25 + (4+e.words/2)*count))
			return false
		}
	}
	e.meter.Count(int64(3 * len(n.order)))
	return true
}

// intersect keeps in a what is also in b, and drops the empty words at its end.
func intersect(a, b bitset.Set) bitset.Set {
	size := 0
	for w := range a {
		a[w] &= b[w]
		if a[w] != 0 {
			size = w + 1
		}
	}
	return a[:size]
}

func (e *enumerator) add(depth int, t *term, b bill) {
	parent := e.nodes[depth]
	child := e.node(depth + 1)
	gaps := e.variables[t.variable].gaps
	for i, r := range e.open {
		child.gaps[i] = parent.gaps[i] + t.weight*gaps[r]
	}
	copy(child.available, parent.available)
	for _, other := range e.ofVariable[t.variable] {
		if int(other) >= 64*e.words {
			break
		}
		child.available.Remove(int(other))
	}
	e.point = append(e.point, setting{level: e.index, variable: t.variable, value: t.value})
	e.visit(depth+1, b)
	e.point = e.point[:len(e.point)-1]
}
