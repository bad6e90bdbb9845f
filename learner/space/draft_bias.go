package space

import (
	"context"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// draftBias is the constraints of a #bias that test only what a body has. A body
// that violates one does so with any head and any more literals, so it need not grow.
type draftBias struct {
	*biasFilter
	facts   []*biasFact
	refused bool // some body
}

// newDraftBias returns nil if there is no such constraint.
func newDraftBias(ctx context.Context, bias syntax.Program) (*draftBias, error) {
	part := syntax.Program{Consts: bias.Consts}
	for _, rule := range bias.Rules {
		isConstraint := rule.Choice == nil && len(rule.Head) == 0
		if isConstraint && staysTrue(rule.Body) && !seesNumbers(syntax.Program{Rules: []syntax.Rule{rule}}) {
			part.Rules = append(part.Rules, rule)
		}
	}
	if len(part.Rules) == 0 {
		return nil, nil
	}
	filter, err := newBiasFilter(ctx, part, ruleDescriptions)
	return &draftBias{biasFilter: filter}, err
}

// staysTrue reports whether no fact but those of body/1 can make some literals true, and none can make them false.
func staysTrue(literals []syntax.Literal) bool {
	return !slices.ContainsFunc(literals, func(l syntax.Literal) bool {
		switch l.Kind {
		case syntax.ComparisonLiteral:
			return false
		case syntax.AtomLiteral:
			return l.Sign != syntax.Positive || l.Atom.Signature() != syntax.Signature{Name: oldBodyName, Arity: 1}
		case syntax.AggregateLiteral:
			return l.Sign != syntax.Positive || !isLeastCount(l.Aggregate)
		}
		return true
	})
}

// isLeastCount reports whether an aggregate asks for at least some number of things that stay true.
func isLeastCount(a *syntax.Aggregate) bool {
	isUpper := func(g syntax.Guard) bool { return g.Relation != syntax.GreaterEqual && g.Relation != syntax.Greater }
	mayTurnFalse := func(e syntax.Element) bool {
		return !staysTrue(e.Condition) || e.Literal != nil && !staysTrue([]syntax.Literal{*e.Literal})
	}
	return (a.Func == syntax.Count || a.Func == syntax.Set) &&
		!slices.ContainsFunc(a.Guards, isUpper) && !slices.ContainsFunc(a.Elements, mayTurnFalse)
}

func (b *draftBias) admits(ctx context.Context, r *renderer, literals []filled) (bool, error) {
	b.facts = b.facts[:0]
	for _, f := range literals {
		if fact := b.literalFact(r.literal(f), inDraft); fact.matters {
			b.facts = append(b.facts, fact)
		}
	}
	ok, err := b.holds(ctx, b.facts)
	b.refused = b.refused || !ok
	return ok, err
}
