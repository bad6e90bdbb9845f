package ground

import (
	"math"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// rank orders the literals that could come next in a join.
type rank uint8

const (
	filter     rank = iota // binds nothing
	assignment             // binds one set of values
	connected              // an atom or interval that shares a variable with the join so far
	separate               // one that does not
	nestedTest             // last, so that it emits rules only for matches that last
	nestedAssignment
	blocked
)

// unknownSize is the guess at how many atoms a context or rule gives a predicate.
const unknownSize = 16

// conjunction plans lifted literals, greedily. Those of an outermost body are numbered.
func (p *planner) conjunction(body []syntax.Literal, first int, outermost bool) {
	if len(body) > MaxBody {
		refuse("this body has more than %d literals", MaxBody)
	}
	waiting := make([]int, 0, len(body))
	take := func(i int) {
		if outermost {
			p.step(body[i], i)
		} else {
			p.step(body[i], -1)
		}
	}
	for i := range body {
		if i == first {
			take(i)
		} else {
			waiting = append(waiting, i)
		}
	}
	for len(waiting) > 0 {
		best := -1
		bestRank := blocked
		bestMatches := 0.0
		waiting = slices.DeleteFunc(waiting, func(i int) bool {
			p.tick(8)
			r, matches := p.rank(body[i])
			if r == filter {
				take(i)
			} else if r < bestRank || r == bestRank && matches < bestMatches {
				best = i
				bestRank = r
				bestMatches = matches
			}
			return r == filter
		})
		if best >= 0 {
			take(best)
			waiting = slices.DeleteFunc(waiting, func(i int) bool { return i == best })
		} else if len(waiting) > 0 {
			p.unblock(body, waiting)
		}
	}
}

// unblock is for literals of which none can come next. It runs one of their
// variables through the integers that comparisons allow, or else they are unsafe.
func (p *planner) unblock(body []syntax.Literal, waiting []int) {
	var terms []syntax.Term
	for _, i := range waiting {
		terms = body[i].AppendTerms(terms)
		terms = append(terms, p.globalsIn(body[i])...)
	}
	interval, ok := p.narrowestInterval(terms)
	if !ok {
		p.refuseUnsafe(terms)
	}
	p.step(interval, -1)
}

// rank rates l as the next step, and guesses how many matches it gives.
func (p *planner) rank(l syntax.Literal) (rank, float64) {
	switch l.Kind {
	case syntax.AtomLiteral:
		if p.known(l.Atom) {
			return filter, 0
		} else if l.Sign == syntax.Positive {
			return p.atomRank(l.Atom)
		}
	case syntax.ComparisonLiteral:
		left, right := p.known(l.Left), p.known(l.Right)
		switch {
		case left && right:
			return filter, 0
		case relationOf(l) != syntax.Equal:
		case l.Right.Kind == syntax.Interval:
			if right {
				return p.intervalRank(l.Right)
			}
		case left && p.matchable(l.Right) || right && p.matchable(l.Left):
			return assignment, 0
		}
	case syntax.AggregateLiteral, syntax.ConditionalLiteral:
		if globals := syntax.Tuple(p.globalsIn(l)...); !p.known(&globals) {
			break
		}
		if guards := syntax.Tuple(l.AppendTerms(nil)...); p.known(&guards) {
			return nestedTest, 0
		} else if p.assigningGuard(l) >= 0 {
			return nestedAssignment, 0
		}
	default:
		return filter, 0
	}
	return blocked, 0
}

func relationOf(l syntax.Literal) syntax.Relation {
	if l.Sign == syntax.Negative {
		return l.Relation.Opposite()
	}
	return l.Relation
}

// atomRank assumes that the atoms spread evenly over their arguments.
func (p *planner) atomRank(atom *syntax.Term) (rank, float64) {
	r := separate
	free := 0.0
	all := 0.0
	var count func(t *syntax.Term)
	count = func(t *syntax.Term) {
		for i := range t.Args {
			count(&t.Args[i])
		}
		if len(t.Args) == 0 {
			all++
		}
		if t.Kind == syntax.Variable && p.bound(t.Name) {
			r = connected
		} else if t.Kind == syntax.Variable {
			free++
		}
	}
	count(atom)
	size := p.sizes(p.predicateOf(atom))
	if size == 0 {
		size = unknownSize
	}
	return r, math.Pow(float64(size), free/all)
}

func (p *planner) intervalRank(interval *syntax.Term) (rank, float64) {
	if interval.Contains(syntax.Variable) {
		return connected, unknownSize
	}
	low, _ := p.integer(p.expr(&interval.Args[0]).value)
	high, _ := p.integer(p.expr(&interval.Args[1]).value)
	return separate, float64(high - low + 1)
}

// matchable reports whether matching t to a value binds all its variables.
func (p *planner) matchable(t *syntax.Term) bool {
	defer p.unbind(len(p.scope))
	return p.bindByMatching(t)
}

// bindByMatching follows machine.match, from left to right.
func (p *planner) bindByMatching(t *syntax.Term) bool {
	p.tick(1)
	switch t.Kind {
	case syntax.Variable:
		p.bindAll(*t)
		return true
	case syntax.Unary, syntax.Binary:
		if p.known(t) {
			return true
		}
		inner := p.linearOperand(t)
		return inner != nil && p.bindByMatching(inner)
	}
	for i := range t.Args {
		if !p.bindByMatching(&t.Args[i]) {
			return false
		}
	}
	return true
}

// linearOperand returns the X of -X, X+c, X-c, c-X or c*X, and otherwise nil.
func (p *planner) linearOperand(t *syntax.Term) *syntax.Term {
	if t.Op == syntax.Minus {
		return &t.Args[0]
	}
	if t.Op != syntax.Add && t.Op != syntax.Subtract && t.Op != syntax.Multiply {
		return nil
	}
	for i := range t.Args {
		c := &t.Args[i]
		if !c.Contains(syntax.Variable) && (t.Op != syntax.Multiply || p.expr(c).value != p.number(0)) {
			return &t.Args[1-i]
		}
	}
	return nil
}

// globalsIn returns the rule's global variables that the elements of l use.
func (p *planner) globalsIn(l syntax.Literal) (globals []syntax.Term) {
	var seen map[string]bool
	for _, e := range l.Elements() {
		p.tick(1)
		eachVariable(whole(e).ownTerms(), func(name string) {
			if p.globals[name] && !seen[name] {
				if seen == nil {
					seen = map[string]bool{}
				}
				seen[name] = true
				globals = append(globals, syntax.Var(name))
			}
		})
	}
	return globals
}

// assigningGuard returns a guard "= X" that binds all that the guards need, or -1.
func (p *planner) assigningGuard(l syntax.Literal) int {
	guards := syntax.Tuple(l.AppendTerms(nil)...)
	return slices.IndexFunc(l.Aggregate.Guards, func(g syntax.Guard) bool {
		defer p.unbind(len(p.scope))
		return l.Sign == syntax.Positive && g.Relation == syntax.Equal && p.bindByMatching(&g.Term) && p.known(&guards)
	})
}
