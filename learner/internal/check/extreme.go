package check

import (
	"encoding/binary"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver"
)

// An extreme is the least value of one level's cost, or of its negation, among the
// answer sets of an example that are extreme in the same way on the levels above.
// What is proven of it holds for every hypothesis with those costs in that order.
//
// It is made only once the extreme above it is known exactly. So the bounds on a
// chain of them, read as a list from the top, bound the costs of every answer set.
type extreme struct {
	lower int64
}

// extremesLimit keeps the proofs about one example to a few hundred kilobytes.
const extremesLimit = 4096

// The sign of an extreme is the factor on the costs that it minimises.
const (
	least    int64 = 1
	greatest int64 = -1
)

// levelCost is what adds up on one level of a query, for one program.
type levelCost struct {
	costs  []ground.Cost
	varies bool   // some cost has a tuple
	key    []byte // equal for equal sums, on whatever level
}

func (q *Query) levelCost(p *program, level int) levelCost {
	var sum levelCost
	var slots []int
	add := func(slot int, cost ground.Cost) {
		if cost.Constant != 0 || len(cost.Tuples) > 0 {
			slots = append(slots, slot)
			sum.costs = append(sum.costs, cost)
			sum.varies = sum.varies || len(cost.Tuples) > 0
		}
	}
	add(len(p.Candidates)+level, p.Background[level])
	for _, r := range q.Rules {
		if r.Level == level {
			add(r.Candidate, p.Candidates[r.Candidate])
		}
	}
	slices.Sort(slots)
	sum.key = binary.AppendUvarint(nil, uint64(len(slots)))
	for _, slot := range slots {
		sum.key = binary.AppendUvarint(sum.key, uint64(slot))
	}
	return sum
}

// operand is one side of a query, as it goes to the solver.
type operand struct {
	*Side
	query  *Query
	known  []*Witness
	levels []levelCost
	used   []usedMinimizer
}

type usedMinimizer struct {
	*solver.Minimizer
	extreme *extreme
}

func (q *Query) operand(s *Side) *operand {
	o := &operand{Side: s, query: q, known: s.witnesses()}
	if s.Example != nil {
		o.known = s.Example.withShared()
		for level := range q.Levels {
			o.levels = append(o.levels, q.levelCost(s.Example.program, level))
		}
	}
	return o
}

// mostExtreme returns the known witness whose costs, times sign, are least.
func (o *operand) mostExtreme(sign int64) *Witness {
	return slices.MinFunc(o.known, func(a, b *Witness) int { return int(sign) * o.query.compare(o.Side, a, o.Side, b) })
}

// bounds returns costs that, from the top level down, no answer set goes below if
// sign is least, or above if it is greatest.
func (o *operand) bounds(sign int64) []int64 {
	q := o.query
	bounds := make([]int64, q.Levels)
	key := []byte{byte(sign)}
	for level := range bounds {
		if o.complete() {
			bounds[level] = q.total(o.Side, o.mostExtreme(sign), level)
			continue
		}
		total := q.totalRange(o.Side, level)
		lower := min(sign*total.Low, sign*total.High)
		if sum := o.levels[level]; sum.varies {
			key = append(key, sum.key...)
			if x := o.Example.extremes[string(key)]; x != nil {
				lower = max(lower, x.lower)
			}
		}
		bounds[level] = sign * lower
	}
	return bounds
}

// side returns the minimizers for the extremes with that sign, seeded with all that is known.
func (o *operand) side(sign int64) solver.Side {
	q := o.query
	known := o.mostExtreme(sign)
	var (
		key       []byte
		above     *solver.Minimizer // of the last level that varies
		knownFits bool              // it is extreme on the levels so far
		aboveCost int64             // its cost on that last level
	)
	return func(level int, _ *solver.Minimizer) *solver.Minimizer {
		if level == 0 {
			key = append(key[:0], byte(sign))
			above = nil
			knownFits = true
		}
		cost := sign * q.total(o.Side, known, level)
		if o.complete() || !o.levels[level].varies {
			if above != nil {
				return solver.Fixed(cost, above.Best())
			}
			return solver.Fixed(cost, known.modelOrNil())
		}
		knownFits = knownFits && (above == nil || above.Upper() == aboveCost)
		key = append(key, o.levels[level].key...)
		m := o.minimizer(o.Example.extreme(key), o.levels[level], sign, above)
		total := q.totalRange(o.Side, level)
		m.RaiseLower(min(sign*total.Low, sign*total.High))
		if knownFits && cost < m.Upper() {
			m.Offer(known.model)
		}
		above = m
		aboveCost = cost
		return m
	}
}

func (e *Example) extreme(key []byte) *extreme {
	x := e.extremes[string(key)]
	if x == nil {
		x = &extreme{lower: -solver.Unbounded}
		e.extremes[string(key)] = x
	}
	return x
}

// minimizer returns the one that has worked on x, or a new one with what was proven before.
func (o *operand) minimizer(x *extreme, sum levelCost, sign int64, above *solver.Minimizer) *solver.Minimizer {
	p := o.Example.searcher
	m := p.minimizers[x]
	if m == nil {
		objective := p.objectives[string(sum.key)]
		if objective == nil {
			objective = p.solver.NewObjective(sum.costs...)
			p.objectives[string(sum.key)] = objective
		}
		if sign == greatest {
			objective = objective.Negated()
		}
		if above == nil {
			m = p.solver.NewMinimizer(objective, o.Example.assumed...)
		} else {
			m = above.Then(objective)
		}
		m.RaiseLower(x.lower)
		p.minimizers[x] = m
	}
	o.used = append(o.used, usedMinimizer{m, x})
	return m
}

// keepFindings takes the proofs and the best answer sets from the minimizers that were used.
func (o *operand) keepFindings() {
	for _, m := range o.used {
		m.extreme.lower = m.Lower()
		o.Example.witnessOf(m.Best())
	}
}

func (o *operand) costed() solver.Costed {
	costed := solver.Costed{Levels: make([][]ground.Cost, o.query.Levels)}
	if o.Example == nil {
		for level, total := range o.Totals {
			costed.Levels[level] = []ground.Cost{{Constant: total}}
		}
		return costed
	}
	costed.Program = o.Example.sets.Program
	costed.Assumed = o.Example.sets.Assumed
	for level, sum := range o.levels {
		costed.Levels[level] = sum.costs
	}
	return costed
}
