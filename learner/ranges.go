package learner

import "github.com/loas/loas/ground"

// Range is an interval that holds a cost in every answer set of an example.
// Its ends need not be reached.
type Range struct{ Low, High int64 }

func (r Range) plus(other Range) Range { return Range{r.Low + other.Low, r.High + other.High} }

// Possible returns the ways in which a value in r may compare with one in other.
func (r Range) Possible(other Range) Relation {
	var possible Relation
	if r.Low < other.High {
		possible |= Less
	}
	if r.Low <= other.High && other.Low <= r.High {
		possible |= Equal
	}
	if r.High > other.Low {
		possible |= Greater
	}
	return possible
}

// Range bounds what a candidate costs in an example.
func (c *Checker) Range(example, candidate int) Range {
	sets := c.problem.AnswerSets(example)
	if sets == nil {
		cost := c.problem.Candidates[candidate].Costs[example]
		return Range{cost, cost}
	}
	return c.memory(example).ranges.of(candidate, &sets.Candidates[candidate])
}

// BackgroundRange bounds what the background costs in an example, on the level with that index.
func (c *Checker) BackgroundRange(example, level int) Range {
	sets := c.problem.AnswerSets(example)
	if sets == nil {
		cost := Profile{problem: c.problem, example: example}.Background(level)
		return Range{cost, cost}
	}
	return c.memory(example).ranges.of(len(sets.Candidates)+level, &sets.Background[level])
}

// possible returns a superset of the ways in which answer sets of two examples
// compare under h, judging by ranges alone.
func (c *Checker) possible(h Hypothesis, first, second int) Relation {
	var possible Relation
	for level := range c.problem.Levels {
		here := c.totalRange(h, first, level).Possible(c.totalRange(h, second, level))
		if possible |= here &^ Equal; !here.Has(Equal) {
			return possible
		}
	}
	return possible | Equal
}

func (c *Checker) totalRange(h Hypothesis, example, level int) Range {
	total := c.BackgroundRange(example, level)
	for _, r := range h {
		if r.Level == level {
			total = total.plus(c.Range(example, r.Candidate))
		}
	}
	return total
}

// costRanges bounds costs by what an example's assumed literals decide.
type costRanges struct {
	truth []int8  // by atom: 1 true, -1 false, 0 open
	memo  []Range // by candidate, then by level
}

func newCostRanges(sets *AnswerSets) *costRanges {
	r := &costRanges{make([]int8, sets.Program.Atoms+1), make([]Range, len(sets.Candidates)+len(sets.Background))}
	for _, l := range sets.Assumed {
		r.truth[l.Atom()] = int8(l / ground.Lit(l.Atom()))
	}
	for i := range r.memo {
		r.memo[i].Low = notEvaluated
	}
	return r
}

func (r *costRanges) of(slot int, cost *ground.Cost) Range {
	if r.memo[slot].Low != notEvaluated {
		return r.memo[slot]
	}
	total := Range{cost.Constant, cost.Constant}
	for _, tuple := range cost.Tuples {
		switch r.holds(tuple) {
		case 1:
			total = total.plus(Range{tuple.Weight, tuple.Weight})
		case 0:
			total = total.plus(Range{min(tuple.Weight, 0), max(tuple.Weight, 0)})
		}
	}
	r.memo[slot] = total
	return total
}

// holds evaluates a tuple in three-valued logic, where "and" is min and "or" is max.
func (r *costRanges) holds(tuple ground.Tuple) int8 {
	some := int8(-1)
	for _, body := range tuple.Bodies {
		all := int8(1)
		for _, l := range body {
			value := r.truth[l.Atom()]
			if l < 0 {
				value = -value
			}
			all = min(all, value)
		}
		some = max(some, all)
	}
	return some
}
