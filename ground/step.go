package ground

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
)

// edge identifies a step after a node, so that queries can share it.
type edge struct {
	from *node
	step string
}

// step adds the literal l, which is ready, to the join.
func (p *planner) step(l syntax.Literal, number int) {
	p.spend(2)
	n := node{literal: int32(number), sign: l.Sign, from: int32(len(p.scope))}
	switch l.Kind {
	case syntax.AtomLiteral:
		p.atomStep(&n, l)
	case syntax.ComparisonLiteral:
		p.comparisonStep(&n, l)
	case syntax.AggregateLiteral:
		p.aggregateStep(&n, l)
	case syntax.ConditionalLiteral:
		p.forAllStep(&n, l)
	default:
		if (l.Kind == syntax.TrueLiteral) != (l.Sign == syntax.Negative) {
			return
		}
		n.kind = compareStep
		n.args = make([]expr, 2) // undefined terms are in no relation
	}
	n.to = int32(len(p.scope))
	var key []byte
	if p.shared != nil {
		key = p.stepKey(&n, l)
		if same, ok := p.shared[edge{p.last, string(key)}]; ok {
			p.last = same
			return
		}
	}
	added := new(n)
	if p.shared != nil {
		p.shared[edge{p.last, string(key)}] = added
	}
	p.last.children = append(p.last.children, added)
	p.last = added
}

func (p *planner) stepKey(n *node, l syntax.Literal) []byte {
	key := append(p.key[:0], byte(n.kind), byte(n.sign), byte(n.relation))
	if n.shape != nil {
		key = binary.AppendUvarint(key, uint64(n.shape.id))
	}
	for i := range n.args {
		key = n.args[i].appendKey(key)
	}
	if n.nested != nil {
		key = append(append(key, l.String()...), strings.Join(p.scope, ",")...)
	}
	p.key = key
	return key
}

func (p *planner) atomStep(n *node, l syntax.Literal) {
	if l.Sign != syntax.Positive {
		n.kind = absentStep
	}
	p.bindAll(*l.Atom)
	outs := len(p.scope) - int(n.from)
	pattern := p.pattern(n, l.Atom, outs)
	p.key = binary.AppendUvarint(pattern.appendKey(p.key[:0]), uint64(outs))
	n.shape = p.g.shape(p.key, shape{pattern: pattern, outs: outs, keys: len(n.args)})
}

// pattern returns the shape of a function term, and adds its keys to n.
func (p *planner) pattern(n *node, t *syntax.Term, outs int) expr {
	p.checkContext()
	pattern := expr{kind: functionExpr, functor: p.functorOf(t), args: make([]expr, len(t.Args))}
	for i := range t.Args {
		switch arg := &t.Args[i]; {
		case arg.Kind == syntax.Function && arg.Contains(syntax.Variable):
			pattern.args[i] = p.pattern(n, arg, outs)
		case arg.Kind == syntax.Variable && arg.Name == anonymous:
			pattern.args[i] = expr{kind: wildcardExpr}
		case arg.Kind == syntax.Variable && p.slotOf[arg.Name] >= n.from:
			pattern.args[i] = expr{kind: variableExpr, slot: p.slotOf[arg.Name] - n.from}
		default:
			pattern.args[i] = expr{kind: variableExpr, slot: int32(outs + len(n.args))}
			n.args = append(n.args, p.expr(arg))
		}
	}
	return pattern
}

func (p *planner) comparisonStep(n *node, l syntax.Literal) {
	terms := []syntax.Term{*l.Left, *l.Right}
	switch {
	case l.Right.Kind == syntax.Interval:
		n.kind = intervalStep
		terms = append(terms[:1], l.Right.Args...)
	case !p.known(l.Left):
		n.kind = assignStep
	case !p.known(l.Right):
		n.kind = assignStep
		slices.Reverse(terms)
	default:
		n.kind = compareStep
		n.relation = relationOf(l)
	}
	p.bindAll(terms[0])
	n.args = p.exprs(terms)
}

func (p *planner) newNested(l syntax.Literal) *nested {
	return &nested{
		id:      value(p.g.nestedCount.Add(1)),
		pos:     p.at,
		globals: p.exprs(p.globalsIn(l)),
		reads:   p.appendReads(nil, l),
	}
}

func (p *planner) aggregateStep(n *node, l syntax.Literal) {
	x := p.newNested(l)
	n.kind = aggregateStep
	n.nested = x
	x.function = l.Aggregate.Func
	if x.function == syntax.Set {
		x.function = syntax.Count
	}
	for i, e := range l.Aggregate.Elements {
		for _, c := range p.elementClauses(l.Aggregate.Func, e, i) {
			x.elements = append(x.elements, p.inner(c, func(terms []syntax.Term) func(*worker) {
				tuple := p.exprs(terms)
				return func(w *worker) { w.addMember(x.function, tuple) }
			}))
		}
	}
	guards := slices.Clone(l.Aggregate.Guards)
	if i := p.assigningGuard(l); i >= 0 {
		guards[0], guards[i] = guards[i], guards[0]
		p.bindAll(guards[0].Term)
	}
	for _, g := range guards {
		x.relations = append(x.relations, g.Relation)
		n.args = append(n.args, p.expr(&g.Term))
	}
}

// elementClauses returns the tuples and conditions of the numbered element of an aggregate.
func (p *planner) elementClauses(function syntax.AggregateFunc, e syntax.Element, number int) []clause {
	if function != syntax.Set {
		return p.expand(whole(e))
	}
	var clauses []clause
	for _, c := range p.unpool(whole(e)) {
		// The tuple comes first, so that the links of a negated chain share it.
		clauses = append(clauses, p.splitNegatedChains(p.countLiteral(c, number))...)
	}
	return clauses
}

// countLiteral gives an element of bare braces a tuple that identifies its
// literal, the last of its body. Equal atoms count once, in whichever element.
func (p *planner) countLiteral(c clause, element int) clause {
	last := len(c.body) - 1
	own := p.lift(clause{body: c.body[last:]})
	l := own.body[0]
	tuple := l.AppendTerms([]syntax.Term{syntax.Int(element)})
	if l.Kind == syntax.ChainLiteral {
		// As in clingo, a chain counts once for each binding, even if its terms come out the same.
		tuple = []syntax.Term{syntax.Int(element), syntax.Str(c.body[last].String())}
		eachVariable(l.Chain.Terms, func(name string) { tuple = append(tuple, syntax.Var(name)) })
	}
	if l.Kind == syntax.AtomLiteral {
		name := syntax.Term{Kind: syntax.Function, Name: l.Atom.Name, Negated: l.Atom.Negated}
		atom := l.Atom.Replace(func(t syntax.Term) (syntax.Term, bool) {
			return syntax.Fun(hiddenMark), t.Kind == syntax.Variable && t.Name == anonymous
		})
		tuple = append([]syntax.Term{syntax.Str(syntax.Literal{Sign: l.Sign, Atom: &name}.String())}, atom.Args...)
	}
	return clause{tuple, slices.Concat(c.body[:last], own.body)}
}

// forAllStep plans a conditional literal. As in clingo, pools and intervals in
// the condition ask for all their values, and those in the literal for any one.
func (p *planner) forAllStep(n *node, l syntax.Literal) {
	n.kind = forAllStep
	n.nested = p.newNested(l)
	for _, condition := range p.expand(clause{body: l.Conditional.Condition}) {
		n.nested.elements = append(n.nested.elements, p.inner(condition, func([]syntax.Term) func(*worker) {
			var heads []*node
			for _, head := range p.expand(clause{body: []syntax.Literal{*l.Conditional.Literal}}) {
				heads = append(heads, p.inner(head, func([]syntax.Term) func(*worker) {
					return func(w *worker) { w.pushPart(w.condition()) }
				}))
			}
			return func(w *worker) { w.imply(heads) }
		}))
	}
}
