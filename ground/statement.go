package ground

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
)

type statementKind uint8

const (
	ruleStatement   statementKind = iota // terms and conditioned form a disjunction
	choiceStatement                      // the one term may be chosen
	weakStatement                        // terms are the level, the weight and the tuple
	demandStatement                      // the one term is a fact if the body can hold
)

// statement is a rule in the few forms that grounding knows, without pools in
// its own terms.
type statement struct {
	pos  *syntax.Pos
	kind statementKind
	clause
	conditioned []syntax.Element

	defines []functor
	reads   []read
	plan    *plan

	guard  Lit     // in every body, if the statement comes from a candidate
	family *family // if set, the statement only stands for it in the order of grounding
}

// read is a statement's use of a predicate.
type read struct {
	predicate functor
	literal   int  // the place in the body of a plain positive atom, or else -1
	nested    bool // in an aggregate or a condition
}

// showPredicate holds the terms of #show statements. No user can write its name.
const showPredicate = "#show"

// statements rewrites rules.
func (p *planner) statements(rules []syntax.Rule) (statements []*statement) {
	for i := range rules {
		r := &rules[i]
		p.at = &r.Pos
		if r.Choice != nil {
			statements = p.appendChoice(statements, r)
		} else {
			statements = p.appendRule(statements, r)
		}
	}
	return statements
}

func (p *planner) appendRule(statements []*statement, r *syntax.Rule) []*statement {
	c := clause{body: slices.Clip(r.Body)}
	var conditioned []syntax.Element
	for _, e := range r.Head {
		l := *e.Literal
		switch {
		case len(e.Condition) == 0 && l.IsPositiveAtom():
			c.terms = append(c.terms, *l.Atom)
		case len(e.Condition) == 0:
			// Such a literal derives nothing, so the rule only applies where it is false.
			c.body = append(c.body, negation(l))
		case hasSeveralValues(l.AppendTerms(nil)...):
			refuse("in a disjunction, an interval or pool in a literal with a condition is not supported")
		case l.Kind != syntax.AtomLiteral:
			// The rule only applies where no instance of the comparison holds.
			none := syntax.Element{
				Literal:   &syntax.Literal{Kind: syntax.FalseLiteral},
				Condition: append(slices.Clip(e.Condition), l),
			}
			c.body = append(c.body, syntax.Literal{Kind: syntax.ConditionalLiteral, Conditional: &none})
		case l.Sign != syntax.Positive:
			refuse(`in a disjunction, a condition on an atom under "not" is not supported`)
		default:
			conditioned = append(conditioned, e)
		}
	}
	for _, c := range p.expand(c) {
		statements = append(statements, p.newStatement(ruleStatement, c, conditioned))
	}
	return statements
}

// negation returns "not l". Three negations are the same as one.
func negation(l syntax.Literal) syntax.Literal {
	if l.Sign == syntax.Negative {
		l.Sign = syntax.Doubled
	} else {
		l.Sign = syntax.Negative
	}
	return l
}

// appendChoice makes a choice rule of each element, and a constraint of the bounds.
func (p *planner) appendChoice(statements []*statement, r *syntax.Rule) []*statement {
	broken := syntax.Literal{Kind: syntax.AggregateLiteral, Sign: syntax.Negative, Aggregate: r.Choice}
	for _, constraint := range p.expand(clause{body: append(slices.Clip(r.Body), broken)}) {
		body := constraint.body[:len(r.Body)]
		head := constraint.body[len(r.Body)].Aggregate
		body = requireDefined(body, constraint.body[len(r.Body)].AppendTerms(nil))
		globals := globalsOf(constraint)
		for _, e := range head.Elements {
			if !e.Literal.IsPositiveAtom() {
				continue
			}
			element := clause{[]syntax.Term{*e.Literal.Atom}, requireDefined(e.Condition, e.Terms)}
			for _, c := range p.expand(hideLocals(element, globals)) {
				c.body = slices.Concat(body, c.body)
				statements = append(statements, p.newStatement(choiceStatement, c, nil))
			}
		}
		if !alwaysWithinBounds(head) {
			statements = append(statements, p.newStatement(ruleStatement, constraint, nil))
		}
	}
	return statements
}

// requireDefined extends a body so that it fails where one of terms is undefined.
func requireDefined(body []syntax.Literal, terms []syntax.Term) []syntax.Literal {
	for _, t := range terms {
		if !t.IsValue() {
			body = append(slices.Clip(body), syntax.Comparison(t, syntax.Equal, t))
		}
	}
	return body
}

// alwaysWithinBounds spots heads such as "0 { a } 1", which ILASP makes people write.
func alwaysWithinBounds(head *syntax.Aggregate) bool {
	countable := head.Func == syntax.Set && !slices.ContainsFunc(head.Elements, func(e syntax.Element) bool {
		return len(e.Condition) > 0 || !e.Literal.IsPositiveAtom() || hasSeveralValues(*e.Literal.Atom)
	})
	for _, g := range head.Guards {
		atLeastNone := g.Relation == syntax.GreaterEqual && g.Term.Int <= 0
		atMostAll := g.Relation == syntax.LessEqual && g.Term.Int >= len(head.Elements)
		if !countable || g.Term.Kind != syntax.Integer || !atLeastNone && !atMostAll {
			return false
		}
	}
	return true
}

func globalsOf(c clause) map[string]bool {
	globals := map[string]bool{}
	eachVariable(c.ownTerms(), func(name string) { globals[name] = name != anonymous })
	return globals
}

// hideLocals renames an element's local variables, so that it can join a body
// whose aggregates use the same names.
func hideLocals(c clause, globals map[string]bool) clause {
	terms := c.ownTerms()
	for i := range terms {
		terms[i] = terms[i].Replace(func(t syntax.Term) (syntax.Term, bool) {
			if t.Kind != syntax.Variable || t.Name == anonymous || globals[t.Name] {
				return t, false
			}
			return syntax.Var(t.Name + hiddenMark), true
		})
	}
	return c.with(terms)
}

func (p *planner) weakStatements(weaks []syntax.Weak) (statements []*statement) {
	for i := range weaks {
		w := &weaks[i]
		p.at = &w.Pos
		for _, c := range p.expand(clause{append([]syntax.Term{w.Level, w.Weight}, w.Terms...), w.Body}) {
			s := p.newStatement(weakStatement, c, nil)
			s.plan = p.statement(s, -1)
			statements = append(statements, s)
		}
	}
	return statements
}

func showRules(shows []syntax.Show) (rules []syntax.Rule) {
	for _, s := range shows {
		if s.Term != nil {
			r := syntax.NewRule(syntax.Fun(showPredicate, *s.Term), s.Body...)
			r.Pos = s.Pos
			rules = append(rules, r)
		}
	}
	return rules
}

func (p *planner) newStatement(kind statementKind, c clause, conditioned []syntax.Element) *statement {
	p.spend(4 + len(c.body))
	s := &statement{pos: p.at, kind: kind, clause: c, conditioned: conditioned}
	if kind != weakStatement {
		for i := range c.terms {
			s.defines = p.appendPredicates(s.defines, &c.terms[i])
		}
	}
	var nested []functor
	for _, e := range conditioned {
		s.defines = p.appendPredicates(s.defines, e.Literal.Atom)
		nested = p.appendReads(nested, e.Condition...)
	}
	for i, l := range c.body {
		switch {
		case l.IsPositiveAtom():
			s.reads = append(s.reads, read{predicate: p.predicateOf(l.Atom), literal: i})
		case l.Kind == syntax.AtomLiteral:
			s.reads = append(s.reads, read{predicate: p.predicateOf(l.Atom), literal: -1})
		default:
			nested = p.appendReads(nested, l)
		}
	}
	for _, predicate := range nested {
		s.reads = append(s.reads, read{predicate: predicate, literal: -1, nested: true})
	}
	return s
}

func (p *planner) predicateOf(atom *syntax.Term) functor {
	if !atom.IsAtom() {
		refuse("%.60s is not an atom", *atom)
	}
	return p.functorOf(atom)
}

func (p *planner) appendPredicates(predicates []functor, atom *syntax.Term) []functor {
	if atom.Kind != syntax.Pool {
		p.spend(1)
		return append(predicates, p.predicateOf(atom))
	}
	for i := range atom.Args {
		predicates = p.appendPredicates(predicates, &atom.Args[i])
	}
	return predicates
}

// appendReads appends the predicates of all atoms in literals, at any depth.
func (p *planner) appendReads(predicates []functor, literals ...syntax.Literal) []functor {
	for _, l := range literals {
		if l.Kind == syntax.AtomLiteral {
			predicates = p.appendPredicates(predicates, l.Atom)
		}
		for _, e := range l.Elements() {
			predicates = p.appendReads(predicates, whole(e).body...)
		}
	}
	return predicates
}
