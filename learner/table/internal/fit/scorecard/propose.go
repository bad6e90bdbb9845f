package scorecard

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/rule"
)

// Sets, exact knots and interactions are too many to list. The functions here
// offer a selector those that its current selection makes promising.

// offerSets offers, for each column of categories, the sets that the residual favours most or least.
func (s *selector) offerSets(x *selection, columns []int) {
	columns = slices.DeleteFunc(slices.Clone(columns), func(i int) bool { return s.columns[i].Categories < 3 })
	if !s.table.Rich || len(columns) == 0 {
		return
	}
	degrees := s.graph.degrees(s.table.Items)
	residual := s.residual(x)
	for _, column := range columns {
		s.offerTerms(s.splits(column, residual, degrees))
	}
	for i, e := range x.terms {
		if len(e.columns) == 1 && slices.Contains(columns, e.columns[0]) {
			s.offerTerms(s.splits(e.columns[0], s.residual(s.without(x, i)), degrees))
		}
	}
}

// splits sorts the categories by their mean residual, and returns the best few cuts of that order.
func (s *selector) splits(column int, residual, degrees []float64) []body.Term {
	const (
		mostSplits  = 3
		mostMembers = 24
	)
	c := &s.columns[column]
	empty := c.Categories // stands last, as one more category
	sums := make([]float64, empty+1)
	weights := make([]float64, empty+1)
	for item, v := range c.Values {
		if v == body.Absent {
			v = int32(empty)
		}
		sums[v] += residual[item]
		weights[v] += degrees[item]
	}
	var order []int32
	for k, weight := range weights {
		if weight > 0 {
			order = append(order, int32(k))
		}
	}
	// A rare category is drawn towards the middle.
	prior := 0.01 * floats.Sum(weights)
	mean := func(k int32) float64 { return sums[k] / (weights[k] + prior) }
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(mean(a), mean(b)) })

	var found []ranked
	total := floats.Sum(weights)
	var sum, weight float64
	for cut := 1; cut < len(order); cut++ {
		sum += sums[order[cut-1]]
		weight += weights[order[cut-1]]
		members, others := order[:cut], order[cut:]
		if len(members) > len(others) || len(members) == len(others) && 2*weight > total {
			members, others = others, members
		}
		if slices.Contains(members, int32(empty)) {
			members = others
		}
		if len(members) <= mostMembers {
			term := body.Passing(body.OneOf(column, members))
			found = append(found, ranked{term: term, gain: sum * sum / (weight * (total - weight))})
		}
	}
	return strongest(found, mostSplits)
}

// ranked is a term with a rough measure of its promise.
type ranked struct {
	term body.Term
	gain float64
}

// strongest returns the terms with the greatest gains. Of equal ones, the earlier wins.
func strongest(found []ranked, most int) []body.Term {
	var terms []body.Term
	for range min(len(found), most) {
		best := 0
		for i := range found {
			if found[i].gain > found[best].gain {
				best = i
			}
		}
		terms = append(terms, found[best].term)
		found[best].gain = math.Inf(-1)
	}
	return terms
}

// offerVariants offers each chosen term with one knot or threshold moved, and with one part left out.
func (s *selector) offerVariants(x *selection) {
	var terms []body.Term
	for _, e := range x.terms {
		if e.Scaled() {
			terms = append(terms, s.movedKnots(e.Term)...)
			terms = append(terms, s.asSteps(e.Term)...)
			terms = append(terms, clampsBetween(e.Term, x.terms)...)
			terms = append(terms, s.withKnotsOf(e.Term, x.terms)...)
		}
		terms = append(terms, s.withOpposites(e.Term)...)
		for i, test := range e.Conditions() {
			if len(e.columns) > 1 {
				terms = append(terms, body.Passing(test), e.Without(i))
			}
			for _, other := range s.nearbyTests(test) {
				terms = append(terms, e.Without(i).With(other))
			}
		}
	}
	s.offerTerms(terms)
}

// clampsBetween returns the ramps from a knot of the term up to a knot of another, which two hinges may add up to.
func clampsBetween(t body.Term, others []*entry) []body.Term {
	var terms []body.Term
	for _, other := range others {
		for _, low := range []int32{t.Low, t.High} {
			for _, high := range []int32{other.Low, other.High} {
				if other.Times == t.Times && body.NoLow < low && low < high && high < body.NoHigh {
					clamp := t
					clamp.Low, clamp.High = low, high
					terms = append(terms, clamp)
				}
			}
		}
	}
	return terms
}

// withKnotsOf returns an interaction on each ramp of its column, which it can then weaken and not outrun.
func (s *space) withKnotsOf(t body.Term, others []*entry) []body.Term {
	var terms []body.Term
	for _, other := range others {
		if other.Times == t.Times && len(t.Conditions()) > 0 {
			t.Low, t.High = other.Low, other.High
			terms = append(terms, s.withOpposites(t)...)
		}
	}
	return terms
}

// asSteps returns the term with a threshold in place of its ramp, at each knot and between them.
func (s *space) asSteps(t body.Term) []body.Term {
	column := t.Times
	c := &s.columns[column]
	if !s.table.Rich || len(t.Conditions()) == body.MaxLength {
		return nil
	}
	low, _ := slices.BinarySearch(c.distinct, t.Low)
	high, _ := slices.BinarySearch(c.distinct, t.High)
	t.Times, t.Low, t.High = body.NoColumn, body.NoLow, body.NoHigh
	var terms []body.Term
	for _, at := range []int{low + 1, (low + high + 1) / 2, high} {
		if at < len(c.distinct) && at > 0 {
			terms = append(terms, s.withOpposites(t.With(body.AtLeast(column, c.distinct, at)))...)
		}
	}
	return terms
}

func (s *space) movedKnots(t body.Term) []body.Term {
	c := &s.columns[t.Times]
	if !s.table.Rich {
		return nil
	}
	var terms []body.Term
	add := func(low, high int32) {
		if low < high {
			moved := t
			moved.Low, moved.High = low, high
			terms = append(terms, moved)
		}
	}
	for _, low := range c.nearbyKnots(t.Low, t.Low == body.NoLow) {
		add(low, t.High)
	}
	for _, high := range c.nearbyKnots(t.High, t.High == body.NoHigh) {
		add(t.Low, high)
	}
	add(body.NoLow, t.High)
	add(t.Low, body.NoHigh)
	if t.Knots() == 1 {
		// Beside a slope, a hinge can face either way.
		add(t.High, body.NoHigh)
		add(body.NoLow, t.Low)
	}
	return terms
}

func (c *column) nearbyKnots(knot int32, open bool) []int32 {
	if open {
		return c.innerKnots()
	}
	var knots []int32
	for _, at := range c.nearby(knot) {
		knots = append(knots, body.Roundest(c.distinct[at-1]+1, c.distinct[at]))
	}
	return slices.DeleteFunc(knots, func(k int32) bool { return !c.isInner(k) })
}

// nearby returns positions in distinct, but for the first, at growing distances from a value.
func (c *column) nearby(v int32) []int {
	at, _ := slices.BinarySearch(c.distinct, v)
	positions := []int{at}
	for step := 1; step <= max(1, len(c.distinct)/4); step *= 3 {
		positions = append(positions, at-step, at+step)
	}
	return slices.DeleteFunc(positions, func(i int) bool { return i < 1 || i >= len(c.distinct) })
}

func (s *space) nearbyTests(test body.Test) []body.Test {
	c := &s.columns[test.Column]
	var tests []body.Test
	switch test.Op {
	case rule.AtLeast:
		for _, at := range c.nearby(test.Value) {
			tests = append(tests, body.AtLeast(int(test.Column), c.distinct, at))
		}
	case rule.AtMost:
		for _, at := range c.nearby(test.Value + 1) {
			tests = append(tests, body.AtMost(int(test.Column), c.distinct, at))
		}
	case rule.Is, rule.OneOf:
		if c.Categories > 2 && s.table.Rich {
			tests = s.nearbySets(test)
		}
	}
	return tests
}

// nearbySets adds or removes one category.
func (s *space) nearbySets(test body.Test) []body.Test {
	const fewCategories = 12
	column := int(test.Column)
	if s.columns[column].Categories > fewCategories {
		return nil
	}
	var tests []body.Test
	for k := range int32(s.columns[column].Categories) {
		members := test.Members()
		if i := slices.Index(members, k); i < 0 {
			members = append(members, k)
		} else {
			members = slices.Delete(members, i, i+1)
		}
		if len(members) > 0 {
			tests = append(tests, body.OneOf(column, members))
		}
	}
	return tests
}

// steps returns a threshold at each knot of a column of numbers.
func (s *space) steps(column int) []body.Test {
	c := &s.columns[column]
	if !s.table.Rich || len(c.distinct) < 2 {
		return nil
	}
	if c.isFlag() {
		return s.slope(column).Conditions()
	}
	var tests []body.Test
	for _, knot := range c.knots {
		at, _ := slices.BinarySearch(c.distinct, knot)
		tests = append(tests, body.AtLeast(column, c.distinct, min(max(at, 1), len(c.distinct)-1)))
	}
	return slices.Compact(tests)
}

// opposite returns the test that the other filled cells pass, if the bias has it.
func (s *space) opposite(test body.Test) (_ body.Test, ok bool) {
	c := &s.columns[test.Column]
	switch {
	case test.Op == rule.AtLeast:
		at, _ := slices.BinarySearch(c.distinct, test.Value)
		return body.AtMost(int(test.Column), c.distinct, at), true
	case test.Op == rule.AtMost:
		at, _ := slices.BinarySearch(c.distinct, test.Value+1)
		return body.AtLeast(int(test.Column), c.distinct, at), true
	case test.Op == rule.IsNot:
		test.Op = rule.Is
		return test, true
	case test.Op != rule.Is:
		return test, false
	case c.isFlag() || c.Categories == 2:
		test.Value = 1 - test.Value
		return test, true
	}
	test.Op = rule.IsNot
	return test, s.table.Rich
}

// withOpposites returns the term with each of its tests either way round.
func (s *space) withOpposites(t body.Term) []body.Term {
	terms := []body.Term{t}
	for i, test := range t.Conditions() {
		other, ok := s.opposite(test)
		if !ok {
			continue
		}
		for _, known := range terms {
			terms = append(terms, known.Without(i).With(other))
		}
	}
	return terms
}
