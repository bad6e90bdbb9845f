package ground

import (
	"math"
	"slices"
	"strconv"

	"github.com/loas/loas/ground/syntax"
)

// clause is terms under a conjunction: a head and its body, or a tuple and its
// condition. Its own terms exclude those in the elements of its aggregates and
// conditional literals, which are clauses of their own.
type clause struct {
	terms []syntax.Term
	body  []syntax.Literal
}

// withTerms undoes Literal.AppendTerms: it gives l the first of terms, and returns the rest.
func withTerms(l syntax.Literal, terms []syntax.Term) (syntax.Literal, []syntax.Term) {
	switch l.Kind {
	case syntax.AtomLiteral:
		l.Atom = &terms[0]
		return l, terms[1:]
	case syntax.ComparisonLiteral:
		l.Left, l.Right = &terms[0], &terms[1]
		return l, terms[2:]
	case syntax.ChainLiteral:
		n := len(l.Chain.Terms)
		l.Chain = &syntax.Chain{Terms: terms[:n:n], Relations: l.Chain.Relations}
		return l, terms[n:]
	case syntax.AggregateLiteral:
		a := *l.Aggregate
		a.Guards = slices.Clone(a.Guards)
		for i := range a.Guards {
			a.Guards[i].Term = terms[i]
		}
		l.Aggregate = &a
		return l, terms[len(a.Guards):]
	}
	return l, terms
}

func (c clause) ownTerms() []syntax.Term {
	terms := append(make([]syntax.Term, 0, len(c.terms)+len(c.body)+1), c.terms...)
	for _, l := range c.body {
		terms = l.AppendTerms(terms)
	}
	return terms
}

// with returns c with other own terms.
func (c clause) with(terms []syntax.Term) clause {
	n := len(c.terms)
	out := clause{terms[:n:n], make([]syntax.Literal, len(c.body))}
	terms = terms[n:]
	for i, l := range c.body {
		out.body[i], terms = withTerms(l, terms)
	}
	return out
}

// whole returns all that is in an element.
func whole(e syntax.Element) clause {
	if e.Literal == nil {
		return clause{e.Terms, e.Condition}
	}
	return clause{e.Terms, append(slices.Clip(e.Condition), *e.Literal)}
}

func eachVariable(terms []syntax.Term, visit func(name string)) {
	for i := range terms {
		if terms[i].Kind == syntax.Variable {
			visit(terms[i].Name)
		}
		eachVariable(terms[i].Args, visit)
	}
}

func anyContains(terms []syntax.Term, kind syntax.TermKind) bool {
	return slices.ContainsFunc(terms, func(t syntax.Term) bool { return t.Contains(kind) })
}

// hasSeveralValues reports whether terms hold a pool or an interval.
func hasSeveralValues(terms ...syntax.Term) bool {
	return anyContains(terms, syntax.Pool) || anyContains(terms, syntax.Interval)
}

// expand returns the alternatives that c stands for: it has no pool in its own
// terms and no negated chain.
func (p *planner) expand(c clause) []clause {
	clauses := p.unpool(c)
	if !slices.ContainsFunc(c.body, isNegatedChain) {
		return clauses
	}
	var all []clause
	for _, unpooled := range clauses {
		all = append(all, p.splitNegatedChains(unpooled)...)
	}
	return all
}

// unpool returns a copy of c for each choice from the pools in its own terms.
func (p *planner) unpool(c clause) []clause {
	terms := c.ownTerms()
	if !anyContains(terms, syntax.Pool) {
		return []clause{c}
	}
	var clauses []clause
	for _, choice := range p.choices(terms) {
		p.spend(len(c.body))
		clauses = append(clauses, c.with(choice))
	}
	return clauses
}

// choices returns every way to choose from the pools in a list of terms.
func (p *planner) choices(terms []syntax.Term) [][]syntax.Term {
	options := make([][]syntax.Term, len(terms))
	count := int64(1)
	for i, t := range terms {
		options[i] = p.alternatives(t)
		count = min(count*int64(len(options[i])), MaxProgramSize+1)
	}
	p.spend(int(min(count*int64(len(terms)+1), math.MaxInt32)))
	choices := make([][]syntax.Term, count)
	for n := range choices {
		choices[n] = make([]syntax.Term, len(terms))
		for i, rest := len(terms)-1, n; i >= 0; i-- {
			choices[n][i] = options[i][rest%len(options[i])]
			rest /= len(options[i])
		}
	}
	return choices
}

func (p *planner) alternatives(t syntax.Term) (terms []syntax.Term) {
	p.checkContext()
	switch {
	case t.Kind == syntax.Pool:
		for _, alternative := range t.Args {
			terms = append(terms, p.alternatives(alternative)...)
		}
		p.spend(len(terms))
	case t.Contains(syntax.Pool):
		for _, args := range p.choices(t.Args) {
			t.Args = args
			terms = append(terms, t)
		}
	default:
		terms = []syntax.Term{t}
	}
	return terms
}

const anonymous = "_"

// hiddenMark is in the name of each variable that rewriting made. What comes
// before it is the name that the user knows, if any.
const hiddenMark = "#"

func (p *planner) freshVariable(shown string) syntax.Term {
	p.fresh++
	return syntax.Var(shown + hiddenMark + strconv.Itoa(p.fresh))
}

// role says what lifting may leave in a term.
type role uint8

const (
	computed role = iota // it is evaluated, so arithmetic stays
	matched              // a positive atom: only variables and functions stay
	negated              // a negated atom: arithmetic and "_" stay
)

// lift leaves only terms that a join step can handle. Each interval, each "_"
// and the arithmetic in positive atoms becomes a new variable, defined by an
// equation after the literals of the body, which keep their places.
func (p *planner) lift(c clause) clause {
	var equations []syntax.Literal
	terms := make([]syntax.Term, 0, len(c.terms)+len(c.body)+1)
	for _, t := range c.terms {
		terms = append(terms, p.liftTerm(t, computed, &equations))
	}
	for _, l := range c.body {
		r := computed
		from := len(terms)
		if l.IsPositiveAtom() {
			r = matched
		} else if l.Kind == syntax.AtomLiteral {
			r = negated
		}
		terms = l.AppendTerms(terms)
		for i := from; i < len(terms); i++ {
			terms[i] = p.liftTerm(terms[i], r, &equations)
		}
	}
	c = c.with(terms)
	c.body = append(c.body, equations...)
	return c
}

func (p *planner) liftTerm(t syntax.Term, r role, equations *[]syntax.Literal) syntax.Term {
	return t.Replace(func(t syntax.Term) (syntax.Term, bool) {
		p.spend(1)
		switch {
		case t.Kind == syntax.Variable && t.Name == anonymous && r != negated:
			return p.freshVariable(anonymous), true
		case t.Kind == syntax.Interval:
			t = syntax.Range(p.liftTerm(t.Args[0], computed, equations), p.liftTerm(t.Args[1], computed, equations))
		case (t.Kind == syntax.Unary || t.Kind == syntax.Binary) && r != computed:
			t = p.liftTerm(t, computed, equations)
			if r == negated || !t.Contains(syntax.Variable) {
				return t, true
			}
		default:
			return t, false
		}
		v := p.freshVariable("")
		*equations = append(*equations, syntax.Comparison(v, syntax.Equal, t))
		return v, true
	})
}
