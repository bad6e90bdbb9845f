package sums

import (
	"slices"

	"github.com/loas/loas/internal/integer"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/internal/costmodel"
)

// A row asks for a sign of its gap: the cost of one example less that of another, on the highest
// level where they differ.
type row struct {
	wants   demand
	penalty int64 // learner.Infinite if it is hard
}

type demand uint8

const (
	negative demand = iota
	notPositive
	notZero
)

// highest returns the highest gap on a level with which a row that is not notZero can still be covered.
func (r row) highest(lastLevel bool) int64 {
	if lastLevel && r.wants == negative {
		return -1
	}
	return 0
}

// fails reports whether a row that reaches a level is lost there with this gap.
func (r row) fails(gap int64, lastLevel bool) bool {
	if gap == 0 {
		return lastLevel && r.wants != notPositive
	}
	return gap > 0 && r.wants != notZero
}

// model is a problem as integer variables and rows. A hypothesis scores the constant, the prices
// of its values, and the penalties of the rows that it fails.
type model struct {
	constant   int64
	rows       []row
	directions []direction
	levels     []level
	alike      bool // only the order of the levels matters
}

// A direction is a column of gaps with no common factor, and the candidates that are multiples of it.
type direction struct {
	gaps      []int64 // by row
	multiples []multiple
}

type multiple struct {
	candidate int
	factor    int64
}

type level struct {
	*choices
	background []int64 // by row
	leastBelow int64   // the least price of any gap on a lower level
}

// newModel returns the model of p, less the values whose price is target or more.
func newModel(p *learner.Problem, target int64, meter *learner.Meter) (*model, error) {
	m := &model{alike: p.LevelsAlike()}
	if err := m.addDirections(p, meter); err != nil {
		return nil, err
	}
	var columns []*[]int64
	for d := range m.directions {
		columns = append(columns, &m.directions[d].gaps)
	}
	m.levels = make([]level, len(p.Levels))
	for l := range m.levels {
		if costs := p.Levels[l].Background; costs != nil {
			m.levels[l].background = gapsOf(p, costs, nil)
			columns = append(columns, &m.levels[l].background)
		}
	}
	if err := m.addRows(p, columns, meter); err != nil {
		return nil, err
	}
	noGaps := make([]int64, len(m.rows))
	for l := range m.levels {
		if m.levels[l].background == nil {
			m.levels[l].background = noGaps
		}
		differs := func(c learner.Candidate) bool { return c.Allows(l) != c.Allows(l-1) }
		if l > 0 && (m.alike || !slices.ContainsFunc(p.Candidates, differs)) {
			m.levels[l].choices = m.levels[l-1].choices
			continue
		}
		m.levels[l].choices = newChoices(p, m, l, target-m.constant, meter)
	}
	least := learner.Infinite
	for l := range slices.Backward(m.levels) {
		m.levels[l].leastBelow = least
		if p.Levels[l].Background != nil {
			least = 0
		}
		for _, v := range m.levels[l].variables {
			least = min(least, v.values[v.cheapest[0]].price)
		}
	}
	return m, meter.Err()
}

// gapsOf appends the gap of each ordering.
func gapsOf(p *learner.Problem, costs, gaps []int64) []int64 {
	for i := range p.Orderings {
		o := &p.Orderings[i]
		gaps = append(gaps, costs[o.First]-costs[o.Second])
	}
	return gaps
}

// addDirections groups the candidates. The gaps are by ordering until addRows replaces them.
func (m *model) addDirections(p *learner.Problem, meter *learner.Meter) error {
	var distinct vectorSet
	var gaps []int64
	for c, candidate := range p.Candidates {
		meter.Spend(int64(8 * len(p.Orderings)))
		if meter.Stopped() {
			return meter.Err()
		}
		gaps = gapsOf(p, candidate.Costs, gaps[:0])
		factor := reduce(gaps)
		if factor == 0 {
			continue
		}
		d := distinct.index(gaps)
		if d == len(m.directions) {
			m.directions = append(m.directions, direction{gaps: distinct.vectors[d]})
		}
		m.directions[d].multiples = append(m.directions[d].multiples, multiple{candidate: c, factor: factor})
	}
	return nil
}

// signCosts is what some orderings cost together, for each sign of a gap.
type signCosts struct{ less, equal, greater int64 }

// addRows merges the orderings whose gaps are multiples of each other in every column, since one
// sign decides them all. It rewrites the columns by row.
func (m *model) addRows(p *learner.Problem, columns []*[]int64, meter *learner.Meter) error {
	var distinct vectorSet
	var costs []signCosts
	gaps := make([]int64, len(columns))
	for i, o := range p.Orderings {
		meter.Spend(int64(50 + 10*len(columns)))
		if meter.Stopped() {
			return meter.Err()
		}
		for c, column := range columns {
			gaps[c] = (*column)[i]
		}
		factor := reduce(gaps)
		if factor < 0 {
			o.Accept = o.Accept.Mirror()
		}
		if factor == 0 {
			m.constant = plus(m.constant, costOf(o, learner.Equal))
			continue
		}
		g := distinct.index(gaps)
		if g == len(costs) {
			costs = append(costs, signCosts{})
		}
		costs[g].less = plus(costs[g].less, costOf(o, learner.Less))
		costs[g].equal = plus(costs[g].equal, costOf(o, learner.Equal))
		costs[g].greater = plus(costs[g].greater, costOf(o, learner.Greater))
	}
	for _, column := range columns {
		*column = make([]int64, 0, len(costs))
	}
	for g, gaps := range distinct.vectors {
		meter.Spend(int64(5 * len(columns)))
		least := costs[g].split(func(r row, sign int64) {
			if r.penalty == 0 {
				return
			}
			m.rows = append(m.rows, r)
			for c, column := range columns {
				*column = append(*column, sign*gaps[c])
			}
		})
		m.constant = plus(m.constant, least)
		if meter.Stopped() {
			return meter.Err()
		}
	}
	return nil
}

func costOf(o learner.Ordering, outcome learner.Relation) int64 {
	switch {
	case o.Accept.Has(outcome):
		return 0
	case o.Hard():
		return learner.Infinite
	}
	return o.Penalty
}

// split returns the least of the costs, and gives the rest as rows on the gap times a sign.
func (c signCosts) split(add func(r row, sign int64)) (least int64) {
	least = min(c.less, c.equal, c.greater)
	if c.equal == least {
		add(row{notPositive, excess(c.greater, least)}, 1)
		add(row{notPositive, excess(c.less, least)}, -1)
		return least
	}
	sign := int64(1)
	wrong := c.greater
	if c.less != least {
		sign = -1
		wrong = c.less
	}
	add(row{negative, excess(min(c.equal, wrong), least)}, sign)
	add(row{notPositive, excess(wrong, c.equal)}, sign)
	add(row{notZero, excess(c.equal, wrong)}, sign)
	return least
}

// plus adds two costs, either of which may be learner.Infinite.
func plus(a, b int64) int64 { return min(a+b, learner.Infinite) }

// excess returns how much more cost a is than cost b, or 0.
func excess(a, b int64) int64 {
	if a == learner.Infinite && b < a {
		return a
	}
	return max(a-b, 0)
}

// reduce divides a vector by the factor that leaves no common one and makes its first entry other
// than 0 positive. It returns that factor, or 0 if there is no such entry.
func reduce(vector []int64) (factor int64) {
	first := slices.IndexFunc(vector, func(a int64) bool { return a != 0 })
	if first < 0 {
		return 0
	}
	for _, a := range vector[first:] {
		if a != 0 {
			factor = integer.GCD(a, factor)
		}
		if factor == 1 {
			break
		}
	}
	if vector[first] < 0 {
		factor = -factor
	}
	if factor != 1 {
		for i, a := range vector {
			if a != 0 {
				vector[i] = a / factor
			}
		}
	}
	return factor
}

// vectorSet numbers distinct vectors in the order of their arrival.
type vectorSet struct {
	vectors [][]int64
	byHash  map[uint64][]int
}

// index returns the number of a vector, and keeps a copy if it is new.
func (s *vectorSet) index(vector []int64) int {
	hash := costmodel.Hash(vector)
	for _, i := range s.byHash[hash] {
		if slices.Equal(s.vectors[i], vector) {
			return i
		}
	}
	if s.byHash == nil {
		s.byHash = map[uint64][]int{}
	}
	s.byHash[hash] = append(s.byHash[hash], len(s.vectors))
	s.vectors = append(s.vectors, slices.Clone(vector))
	return len(s.vectors) - 1
}
