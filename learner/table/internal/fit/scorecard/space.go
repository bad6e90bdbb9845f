package scorecard

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/rule"
)

// mostKnots is how many knots a number has in the teacher.
const mostKnots = 7

// space is the terms that a table allows.
type space struct {
	table   *body.Table
	filled  *body.Table // with the median in each empty cell of numbers
	columns []column
}

type column struct {
	body.Column
	// compared is false for a column that is the same within every pair, such as
	// a chooser's income. It can then count only together with another.
	compared bool
	// steady is set for a number whose effect is nearly straight. It takes strong evidence to put a cliff in that.
	steady bool
	// trend is 1 or -1 for a number whose effect rises or falls with at most a small setback.
	trend    float64
	filled   []int32
	distinct []int32 // of numbers, in rising order
	median   int32
	bulk     [2]int32 // the range of all but the most extreme numbers
	knots    []int32  // round numbers near evenly spaced quantiles
	// shapes are the terms of this column alone that every search starts from.
	shapes func() []*candidate
}

// candidate is a term with its value on each item.
type candidate struct {
	body.Term
	values  []float64 // over span, so that all are of one size
	span    float64
	columns []int
	cost    float64 // how hard it is to read, and how easily it fits noise
	sign    float64 // that its weight must have, or 0
}

func newSpace(ctx context.Context, table *body.Table, pairs []body.Pair) *space {
	s := &space{table: table, filled: &body.Table{Items: table.Items}, columns: make([]column, len(table.Columns))}
	for i, given := range table.Columns {
		c := &s.columns[i]
		c.Column = given
		c.filled = c.Values
		c.Ignored = c.Ignored || ctx.Err() != nil
		differs := func(p body.Pair) bool { return c.Values[p.First] != c.Values[p.Second] }
		c.compared = !c.Ignored && slices.ContainsFunc(pairs, differs)
		if c.Categories == 0 && !c.Ignored {
			c.describeNumbers()
		}
		c.shapes = sync.OnceValue(func() []*candidate { return s.candidates(s.shapes(i)) })
		s.filled.Columns = append(s.filled.Columns, body.Column{Values: c.filled})
	}
	return s
}

func (c *column) describeNumbers() {
	sorted := c.Sorted()
	if len(sorted) == 0 {
		c.Ignored = true
		return
	}
	c.median = sorted[len(sorted)/2]
	c.filled = slices.Clone(c.Values)
	for i, v := range c.filled {
		if v == body.Absent {
			c.filled[i] = c.median
		}
	}
	c.distinct = slices.Compact(slices.Clone(sorted))
	const extremeShare = 50 // one in so many, at each end
	c.bulk = [2]int32{sorted[len(sorted)/extremeShare], sorted[len(sorted)-1-len(sorted)/extremeShare]}
	c.knots = knots(sorted)
	if len(c.knots) < 3 {
		// Nearly all the cells are alike, so the quantiles miss the others.
		c.knots = knots(c.distinct)
	}
}

// knots leaves a few values outside at each end.
func knots(sorted []int32) []int32 {
	const outside = 4
	tail := min(0.02, outside/float64(len(sorted)))
	quantile := func(q float64) int32 { return sorted[int(q*float64(len(sorted)-1)+0.5)] }
	var knots []int32
	for k := range mostKnots {
		q := min(max(float64(k)/(mostKnots-1), tail), 1-tail)
		slack := min(0.012, q/2, (1-q)/2)
		knots = append(knots, body.Roundest(quantile(max(0, q-slack)), quantile(min(1, q+slack))))
	}
	slices.Sort(knots)
	return slices.Compact(knots)
}

// commonestValues returns the distinct values, by falling count.
func commonestValues(values []int32) []int32 {
	counts := map[int32]int{}
	for _, v := range values {
		counts[v]++
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b int32) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
}

// isFlag reports whether the column has only 0 and 1.
func (c *column) isFlag() bool { return c.Zero && c.Least == 0 && c.Greatest == 1 }

// shapes has no steps, which only the labels themselves can show.
func (s *space) shapes(index int) []body.Term {
	c := &s.columns[index]
	var terms []body.Term
	if c.Categories > 0 {
		for _, test := range s.categoryTests(index, 60) {
			terms = append(terms, body.Passing(test))
		}
		return terms
	}
	if c.HasEmpty {
		terms = append(terms, emptiness(index))
	}
	terms = append(terms, s.slope(index))
	if !s.table.Rich {
		return terms
	}
	ends := slices.Concat([]int32{body.NoLow}, c.innerKnots(), []int32{body.NoHigh})
	for i, low := range ends {
		for _, high := range ends[i+1:] {
			if low != body.NoLow || high != body.NoHigh {
				terms = append(terms, body.Ramp(index, low, high))
			}
		}
	}
	return terms
}

func (c *column) innerKnots() []int32 {
	return slices.DeleteFunc(slices.Clone(c.knots), func(k int32) bool { return !c.isInner(k) })
}

func (c *column) isInner(v int32) bool { return c.distinct[0] < v && v < c.distinct[len(c.distinct)-1] }

func emptiness(column int) body.Term {
	return body.Passing(body.Test{Column: int32(column), Op: rule.Empty})
}

// slope returns the term that rises evenly with a column of numbers.
func (s *space) slope(index int) body.Term {
	const large = 1_000_000
	c := &s.columns[index]
	switch {
	case s.table.Rich && c.isFlag():
		return body.Passing(body.Test{Column: int32(index), Op: rule.Is, Value: 1})
	case c.Least > large && c.Least/20 > c.Greatest-c.Least:
		// Counted from 0, its cost would leave the other terms no room in 32 bits.
		return body.Ramp(index, body.Roundest(c.Least-(c.Greatest-c.Least), c.Least), body.NoHigh)
	}
	return body.Ramp(index, body.NoLow, body.NoHigh)
}

// categoryTests returns a test for each of the commonest categories.
func (s *space) categoryTests(column, most int) []body.Test {
	var tests []body.Test
	// The rarer of two equal terms comes first and wins, so that the usual item gets no points.
	common := commonestValues(s.columns[column].Values)
	for _, v := range slices.Backward(common[:min(len(common), most)]) {
		if v != body.Absent {
			tests = append(tests, body.Test{Column: int32(column), Op: rule.Is, Value: v})
		}
	}
	return tests
}

// candidates leaves out the terms that are constant, or that no weight would keep monotone.
func (s *space) candidates(terms []body.Term) []*candidate {
	var candidates []*candidate
	for _, t := range terms {
		t = s.simplified(t)
		sign, ok := s.table.RewardSign(t)
		if !ok {
			continue
		}
		c := &candidate{Term: t, values: s.values(t), columns: t.Columns(), cost: s.cost(t), sign: float64(sign)}
		c.span = floats.Max(c.values) - floats.Min(c.values)
		if c.span > 0 {
			floats.Scale(1/c.span, c.values)
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// simplified writes a ramp between two neighbouring integers as the step that it is.
func (s *space) simplified(t body.Term) body.Term {
	if t.Knots() < 2 || t.High != t.Low+1 || len(t.Conditions()) == body.MaxLength {
		return t
	}
	step := body.Test{Column: int32(t.Times), Op: rule.AtLeast, Value: t.High}
	t.Times, t.Low, t.High = body.NoColumn, body.NoLow, body.NoHigh
	return t.With(step)
}

func (s *space) values(t body.Term) []float64 {
	values := make([]float64, s.table.Items)
	if t.Tests[0].Op == rule.Empty {
		body.Evaluate(s.table, t, values)
	} else {
		body.Evaluate(s.filled, t, values)
	}
	return values
}

// tailCost is for a bend or step among a column's extreme values, where a few odd items would set it.
func (c *column) tailCost(at int32) float64 {
	if at < c.bulk[0] || at > c.bulk[1] {
		return 4
	}
	return 0
}

// cost is 1 for a slope or a category.
func (s *space) cost(t body.Term) float64 {
	const (
		perInteraction = 1.5
		// Terms of three columns are so many that some fit by chance, and few people can read one.
		perThirdColumn = 3
		perKnot        = 0.5
		perStep        = 0.9
		perCategory    = 0.25
		// A step that holds for only some items, in a number with many values, is easily a freak of the sample.
		perCliff  = 1.5
		fewValues = 12
	)
	cost := 1.0
	if len(t.Columns()) > 1 {
		cost += perInteraction + perThirdColumn*float64(len(t.Columns())-2)
	}
	if t.Scaled() && t.Alone() != s.slope(t.Times) {
		cost += perKnot * float64(t.Knots())
		for _, knot := range []int32{t.Low, t.High} {
			if knot != body.NoLow && knot != body.NoHigh {
				cost += s.columns[t.Times].tailCost(knot)
			}
		}
	}
	for _, test := range t.Conditions() {
		switch {
		case test.Op.IsThreshold():
			cost += perStep + s.columns[test.Column].tailCost(test.Value)
			if c := &s.columns[test.Column]; len(t.Columns()) > 1 && c.steady && len(c.distinct) > fewValues {
				cost += perCliff
			}
		case test.Op == rule.OneOf:
			cost += perCategory * float64(len(test.Members()))
		}
	}
	return cost
}
