package deepen

import (
	"math/bits"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
)

// A row is a condition that an ordering needs in order to be covered: the sums
// of some differences, one sum to a level, must compare with zero in an
// accepted way. Its columns are the candidates, then each level's background.
type row struct {
	ordering int
	accept   learner.Relation

	first, second int     // for a Fixed ordering, differences are read from the matrix
	own           []int64 // for any other, by column

	lowers, raises movers
	penalty        int64 // what failing it costs
}

// movers are the candidates that move a row one way.
type movers struct {
	candidates bitset.Set
	count      int
	shortest   int64
}

// block holds the signs of 64 rows, so that they are evaluated together.
type block struct {
	signs   []signs // by column
	accepts signs
	ties    uint64 // rows that accept a tie
	rows    uint64 // rows in use
}

type signs struct{ less, greater uint64 }

// table is all the rows found so far.
type table struct {
	problem *learner.Problem
	classes []lengthClass // shortest first
	columns [][]int64     // the matrix; nil for a level with no background
	rows    []row
	blocks  []block
}

func newTable(p *learner.Problem) *table {
	t := &table{problem: p, classes: lengthClasses(p)}
	for _, c := range p.Candidates {
		t.columns = append(t.columns, c.Costs)
	}
	for _, level := range p.Levels {
		t.columns = append(t.columns, level.Background)
	}
	return t
}

func (t *table) backgroundColumn(level int) int { return len(t.problem.Candidates) + level }

func (t *table) difference(r *row, column int) int64 {
	if r.own != nil {
		return r.own[column]
	}
	if costs := t.columns[column]; costs != nil {
		return costs[r.first] - costs[r.second]
	}
	return 0
}

func (t *table) newRow(ordering int, accept learner.Relation, own []int64) row {
	o := t.problem.Orderings[ordering]
	r := row{ordering: ordering, accept: accept, first: o.First, second: o.Second, own: own, penalty: o.Penalty}
	if o.Hard() {
		r.penalty = learner.Infinite
	}
	n := len(t.problem.Candidates)
	r.lowers.candidates = bitset.New(n)
	r.raises.candidates = bitset.New(n)
	for c := range n {
		// The sign bits of d and -d say whether it is negative and positive, with no branch.
		d := t.difference(&r, c)
		r.lowers.candidates[c/64] |= uint64(d) >> 63 << (c % 64)
		r.raises.candidates[c/64] |= uint64(-d) >> 63 << (c % 64)
	}
	t.measure(&r.lowers)
	t.measure(&r.raises)
	return r
}

// measure fills in the count and the least length of some movers.
func (t *table) measure(m *movers) {
	m.count = m.candidates.Count()
	m.shortest = learner.Infinite
	for _, class := range t.classes {
		if class.intersects(m.candidates) {
			m.shortest = class.length
			return
		}
	}
}

// fromProfiles returns the differences between two answer sets.
func (t *table) fromProfiles(a, b learner.Profile) []int64 {
	own := make([]int64, len(t.columns))
	for c := range t.problem.Candidates {
		own[c] = a.Cost(c) - b.Cost(c)
	}
	for level := range t.problem.Levels {
		own[t.backgroundColumn(level)] = a.Background(level) - b.Background(level)
	}
	return own
}

// fromRanges returns differences at or below those of every pair of answer sets.
func (t *table) fromRanges(checker *learner.Checker, first, second int) []int64 {
	own := make([]int64, len(t.columns))
	for c := range t.problem.Candidates {
		own[c] = checker.Range(first, c).Low - checker.Range(second, c).High
	}
	for level := range t.problem.Levels {
		lowest := checker.BackgroundRange(first, level).Low
		own[t.backgroundColumn(level)] = lowest - checker.BackgroundRange(second, level).High
	}
	return own
}

// rowsOf returns the conditions known before the search.
//
// With many answer sets, some pair must be accepted whether the ordering is
// brave or cautious. If that pair must not compare Greater, then the lowest
// conceivable differences, being no higher on any level, must not either.
func (t *table) rowsOf(checker *learner.Checker, ordering int) []row {
	o := t.problem.Orderings[ordering]
	if t.problem.Fixed(o) {
		return []row{t.newRow(ordering, o.Accept, nil)}
	}
	var rows []row
	if !o.Accept.Has(learner.Greater) {
		lowest := t.fromRanges(checker, o.First, o.Second)
		rows = append(rows, t.newRow(ordering, o.Accept|learner.Less, lowest))
	}
	if !o.Accept.Has(learner.Less) {
		lowest := t.fromRanges(checker, o.Second, o.First)
		rows = append(rows, t.newRow(ordering, o.Accept.Mirror()|learner.Less, lowest))
	}
	return rows
}

func (t *table) add(r row) {
	if len(t.rows)%64 == 0 {
		t.blocks = append(t.blocks, block{signs: make([]signs, len(t.columns))})
	}
	b := &t.blocks[len(t.blocks)-1]
	bit := uint64(1) << (len(t.rows) % 64)
	t.rows = append(t.rows, r)
	b.rows |= bit
	mark := func(word *uint64, yes bool) {
		if yes {
			*word |= bit
		}
	}
	mark(&b.accepts.less, r.accept.Has(learner.Less))
	mark(&b.accepts.greater, r.accept.Has(learner.Greater))
	mark(&b.ties, r.accept.Has(learner.Equal))
	for c := range r.lowers.candidates.All() {
		b.signs[c].less |= bit
	}
	for c := range r.raises.candidates.All() {
		b.signs[c].greater |= bit
	}
	for column := t.backgroundColumn(0); column < len(t.columns); column++ {
		mark(&b.signs[column].less, t.difference(&r, column) < 0)
		mark(&b.signs[column].greater, t.difference(&r, column) > 0)
	}
}

// sum returns the signs of the sum of some columns, for the given rows of one
// block. Numbers are added only where the columns disagree in sign.
func (t *table) sum(blockIndex int, columns []int, among uint64) signs {
	var total signs
	all := t.blocks[blockIndex].signs
	for _, column := range columns {
		total.less |= all[column].less & among
		total.greater |= all[column].greater & among
	}
	for mixed := total.less & total.greater; mixed != 0; mixed &= mixed - 1 {
		i := bits.TrailingZeros64(mixed)
		var sum int64
		for _, column := range columns {
			sum += t.difference(&t.rows[blockIndex*64+i], column)
		}
		// Row i leaves less unless sum is negative, and greater unless -sum is.
		total.less &^= uint64(^sum) >> 63 << i
		total.greater &^= uint64(^-sum) >> 63 << i
	}
	return total
}
