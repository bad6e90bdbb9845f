package ground

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
)

func isNegatedChain(l syntax.Literal) bool {
	return l.Kind == syntax.ChainLiteral && l.Sign == syntax.Negative
}

// splitNegatedChains returns a copy of c for each way to choose a failing link
// from each negated chain in its body.
func (p *planner) splitNegatedChains(c clause) []clause {
	clauses := []clause{c}
	for i, l := range c.body {
		if !isNegatedChain(l) {
			continue
		}
		var split []clause
		for _, unsplit := range clauses {
			for link := range l.Chain.Relations {
				p.spend(len(c.body))
				body := slices.Clone(unsplit.body)
				body[i] = l.Chain.Link(link)
				body[i].Sign = syntax.Negative
				split = append(split, clause{c.terms, body})
			}
		}
		clauses = split
	}
	return clauses
}

// splitChains replaces the other chains of a body by their links. The body must
// be lifted, so that two links agree on the value of an interval or "_" between
// them. Its literals keep their places.
func splitChains(body []syntax.Literal) []syntax.Literal {
	for i := range len(body) {
		if body[i].Kind != syntax.ChainLiteral {
			continue
		}
		chain := body[i].Chain
		body[i] = chain.Link(0)
		for link := 1; link < len(chain.Relations); link++ {
			body = append(body, chain.Link(link))
		}
	}
	return body
}
