package space

import (
	"math/bits"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// rule turns a plan into syntax, sharing all that it can.
func (r *renderer) rule(p *plan) syntax.Rule {
	rule := syntax.Rule{Body: r.ruleBody(p)}
	switch {
	case p.form.kind == constraintRule:
	case p.form.kind == choiceRule:
		rule.Choice = r.choice(p)
	case len(p.head) == 1 && len(p.conditions) == 0:
		rule.Head = p.head[0].asHead
	default:
		rule.Head = p.headElements()
	}
	return rule
}

func (r *renderer) choice(p *plan) *syntax.Aggregate {
	r.key = appendIDs(p.bounds.appendKey(r.key[:0]), p.head)
	for _, conditions := range p.conditions[:min(len(p.head), len(p.conditions))] {
		r.key = appendIDs(r.key, conditions)
	}
	choice := r.choices[string(r.key)]
	if choice == nil {
		choice = &syntax.Aggregate{Elements: p.headElements(), Guards: r.guardsOf(p.bounds)}
		r.choices[string(r.key)] = choice
	}
	return choice
}

func (r *renderer) guardsOf(b bounds) []syntax.Guard {
	if r.guards[b] == nil {
		r.guards[b] = b.guards()
	}
	return r.guards[b]
}

func (b bounds) guards() []syntax.Guard {
	return []syntax.Guard{
		{Relation: syntax.GreaterEqual, Term: syntax.Int(b.lower)},
		{Relation: syntax.LessEqual, Term: syntax.Int(b.upper)},
	}
}

func (p *plan) headElements() []syntax.Element {
	elements := make([]syntax.Element, len(p.head))
	for i := range elements {
		elements[i] = p.conditional(i)
	}
	return elements
}

// conditional returns an element with its conditions, if it has any.
func (p *plan) conditional(i int) syntax.Element {
	e := syntax.Element{Literal: &p.element(i).literal}
	if len(p.conditions) > 0 {
		for _, condition := range p.conditions[i] {
			e.Condition = append(e.Condition, condition.literal)
		}
	}
	return e
}

func (r *renderer) ruleBody(p *plan) []syntax.Literal {
	isPlain := !r.strictTypes || p.global == p.body.variables
	for i := len(p.head); i < len(p.conditions); i++ {
		isPlain = isPlain && len(p.conditions[i]) == 0
	}
	if isPlain {
		if p.body.shared == nil {
			p.body.shared = r.newRuleBody(p)
		}
		return p.body.shared
	}
	literals := r.newRuleBody(p)
	if !slices.Equal(literals, r.lastBody) {
		r.lastBody = literals
	}
	return r.lastBody
}

func (r *renderer) newRuleBody(p *plan) []syntax.Literal {
	size := len(p.body.literals)
	if r.strictTypes {
		size += bits.OnesCount64(p.global)
	}
	literals := r.keptBodies.Make(size)[:0]
	for i, l := range p.body.literals {
		literal := l.literal
		if at := len(p.head) + i; at < len(p.conditions) && len(p.conditions[at]) > 0 {
			literal = syntax.Literal{Kind: syntax.ConditionalLiteral, Conditional: new(p.conditional(at))}
		}
		literals = append(literals, literal)
	}
	if r.strictTypes {
		for v, typeName := range p.typing.types {
			if p.global&(1<<v) != 0 {
				literals = append(literals, syntax.Literal{Atom: r.typeAtom(typeName, v)})
			}
		}
	}
	return literals
}

// typedVariable identifies an atom of --strict-types.
type typedVariable struct {
	typeName string
	variable int
}

func (r *renderer) typeAtom(typeName string, v int) *syntax.Term {
	atom := r.typeAtoms[typedVariable{typeName, v}]
	if atom == nil {
		atom = r.atom(syntax.Fun(typeName, r.variable(v)))
		r.typeAtoms[typedVariable{typeName, v}] = atom
	}
	return atom
}
