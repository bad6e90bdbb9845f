package ground

// As in clingo 5.8, a variable is safe if linear comparisons confine it between
// two integers, as 0 < X < Y < 4 does both of its own.

import (
	"math"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// inequality says that the sum of its summands and its constant is at least 0.
type inequality struct {
	summands []summand // each variable once
	constant int64
}

type summand struct {
	coefficient int64 // of 32 bits
	variable    string
}

// bounds are the least and greatest values of variables, where those are known.
// They fit in 32 bits unless there is no solution.
type bounds struct {
	lower, upper map[string]int64
	empty        bool // the inequalities have no solution
}

// narrowestInterval returns the literal "X = low..high" for the unbound variable
// of terms that the bodies in hand leave the fewest values.
func (p *planner) narrowestInterval(terms []syntax.Term) (interval syntax.Literal, ok bool) {
	inequalities := p.inequalities()
	b := p.propagate(inequalities)
	compared := map[string]bool{}
	for _, q := range inequalities {
		for _, s := range q.summands {
			compared[s.variable] = true
		}
	}
	narrowest := int64(math.MaxInt64)
	eachVariable(terms, func(name string) {
		low, high, bounded := b.of(name)
		if compared[name] && bounded && !p.bound(name) && high-low < narrowest {
			narrowest = high - low
			values := syntax.Range(syntax.Int(int(low)), syntax.Int(int(high)))
			interval = syntax.Comparison(syntax.Var(name), syntax.Equal, values)
			ok = true
		}
	})
	return interval, ok
}

func (b *bounds) of(variable string) (low, high int64, bounded bool) {
	if b.empty {
		return 1, 0, true
	}
	low, hasLow := b.lower[variable]
	high, hasHigh := b.upper[variable]
	return low, high, hasLow && hasHigh
}

// inequalities returns what the linear comparisons of the bodies in hand say.
func (p *planner) inequalities() (all []inequality) {
	atLeast := func(larger, smaller *syntax.Term, gap int64) {
		q := inequality{constant: -gap}
		if p.addLinear(&q, 1, larger) && p.addLinear(&q, -1, smaller) {
			q.summands = slices.DeleteFunc(q.summands, func(s summand) bool { return s.coefficient == 0 })
			all = append(all, q)
		}
	}
	for _, l := range slices.Concat(p.bodies...) {
		if l.Kind != syntax.ComparisonLiteral {
			continue
		}
		if l.Right.Kind == syntax.Interval {
			atLeast(l.Left, &l.Right.Args[0], 0)
			atLeast(&l.Right.Args[1], l.Left, 0)
			continue
		}
		switch relationOf(l) {
		case syntax.Greater:
			atLeast(l.Left, l.Right, 1)
		case syntax.GreaterEqual:
			atLeast(l.Left, l.Right, 0)
		case syntax.Less:
			atLeast(l.Right, l.Left, 1)
		case syntax.LessEqual:
			atLeast(l.Right, l.Left, 0)
		case syntax.Equal:
			atLeast(l.Left, l.Right, 0)
			atLeast(l.Right, l.Left, 0)
		}
	}
	return all
}

// maxPartialSum leaves room to add a product of two 32-bit integers.
const maxPartialSum = 1 << 61

func roomToAdd(sum int64) bool { return -maxPartialSum < sum && sum < maxPartialSum }

// addLinear adds factor*t to q, and reports whether t is linear and small enough.
func (p *planner) addLinear(q *inequality, factor int64, t *syntax.Term) bool {
	p.tick(1)
	if !fits(factor) {
		return false
	}
	switch {
	case !t.Contains(syntax.Variable):
		n, isInteger := p.integer(p.expr(t).value)
		q.constant += factor * n
		return isInteger && roomToAdd(q.constant)
	case t.Kind == syntax.Variable:
		return q.add(factor, t.Name)
	case t.Kind == syntax.Unary && t.Op == syntax.Minus:
		return p.addLinear(q, -factor, &t.Args[0])
	case t.Kind != syntax.Binary:
		return false
	}
	left, right := &t.Args[0], &t.Args[1]
	switch t.Op {
	case syntax.Add:
		return p.addLinear(q, factor, left) && p.addLinear(q, factor, right)
	case syntax.Subtract:
		return p.addLinear(q, factor, left) && p.addLinear(q, -factor, right)
	case syntax.Multiply:
		if left.Contains(syntax.Variable) {
			left, right = right, left
		}
		if left.Contains(syntax.Variable) {
			return false
		}
		n, isInteger := p.integer(p.expr(left).value)
		return isInteger && p.addLinear(q, factor*n, right)
	}
	return false
}

// add reports whether the variable's coefficient still fits.
func (q *inequality) add(coefficient int64, variable string) bool {
	for i := range q.summands {
		if s := &q.summands[i]; s.variable == variable {
			s.coefficient += coefficient
			return fits(s.coefficient)
		}
	}
	q.summands = append(q.summands, summand{coefficient, variable})
	return true
}

// extraRounds bounds the tightening of a cycle such as 0 < X < Y < X, which need
// not end. One round for each inequality finds a bound wherever there is one.
const extraRounds = 100

// propagate tightens the bounds by each inequality in turn, until none changes.
func (p *planner) propagate(inequalities []inequality) bounds {
	b := bounds{lower: map[string]int64{}, upper: map[string]int64{}}
	for range len(inequalities) + extraRounds {
		changed := false
		for _, q := range inequalities {
			if len(q.summands) == 0 && q.constant < 0 {
				b.empty = true
			}
			for i := range q.summands {
				p.tick(len(q.summands))
				if !b.empty && b.tighten(q, i) {
					changed = true
				}
			}
		}
		if !changed || b.empty {
			break
		}
	}
	return b
}

// tighten bounds one variable of q by the most that the rest of q can add up
// to, and reports whether that is news.
func (b *bounds) tighten(q inequality, target int) bool {
	rest := q.constant
	for i, s := range q.summands {
		if i == target {
			continue
		}
		side := b.upper
		if s.coefficient < 0 {
			side = b.lower
		}
		extreme, known := side[s.variable]
		rest += s.coefficient * extreme
		if !known || !roomToAdd(rest) {
			return false
		}
	}
	// coefficient*variable + rest >= 0.
	s := q.summands[target]
	if s.coefficient > 0 {
		low := max(-floorDivide(rest, s.coefficient), math.MinInt32)
		if old, known := b.lower[s.variable]; known && old >= low {
			return false
		}
		b.lower[s.variable] = low
	} else {
		high := min(floorDivide(rest, -s.coefficient), math.MaxInt32)
		if old, known := b.upper[s.variable]; known && old <= high {
			return false
		}
		b.upper[s.variable] = high
	}
	low, high, bounded := b.of(s.variable)
	b.empty = bounded && low > high || !fits(low) || !fits(high)
	return true
}

// floorDivide rounds down. The divisor is positive.
func floorDivide(dividend, divisor int64) int64 {
	quotient := dividend / divisor
	if dividend%divisor < 0 {
		quotient--
	}
	return quotient
}
