package space

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// literalsOf returns the body of a rule, and its head as one more literal.
func literalsOf(rule syntax.Rule) []syntax.Literal {
	head := rule.Choice
	if head == nil {
		head = &syntax.Aggregate{Elements: rule.Head}
	}
	return append(slices.Clip(rule.Body), syntax.Literal{Kind: syntax.AggregateLiteral, Aggregate: head})
}

// eachLiteral visits literals, and those nested in them.
func eachLiteral(literals []syntax.Literal, visit func(syntax.Literal)) {
	for _, l := range literals {
		visit(l)
		for _, e := range l.Elements() {
			if e.Literal != nil {
				visit(*e.Literal)
			}
			eachLiteral(e.Condition, visit)
		}
	}
}

// eachAtom visits the atoms in literals, at any depth and with pools taken apart.
func eachAtom(literals []syntax.Literal, visit func(*syntax.Term)) {
	eachLiteral(literals, func(l syntax.Literal) {
		if l.Kind == syntax.AtomLiteral {
			for _, atom := range l.Atom.Alternatives() {
				visit(&atom)
			}
		}
	})
}

// eachName visits the symbols, function names and quoted strings in a term.
func eachName(t *syntax.Term, visit func(string)) {
	if t.Kind == syntax.String {
		visit(t.String())
	} else if t.Kind == syntax.Function && t.Name != "" {
		visit(t.Name)
	}
	for i := range t.Args {
		eachName(&t.Args[i], visit)
	}
}

func predicatesOf(atom *syntax.Term) (predicates []syntax.Signature) {
	for _, alternative := range atom.Alternatives() {
		predicates = append(predicates, alternative.Signature())
	}
	return predicates
}
