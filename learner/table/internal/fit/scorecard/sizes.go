package scorecard

import (
	"context"
	"slices"

	"github.com/loas/loas/internal/preference"
)

// bestBySize holds, for each k, the best card so far with at most k rules.
type bestBySize []Card

// offer reports whether the card is now the best of all.
func (s bestBySize) offer(card Card) bool {
	for size := len(card.Rules); size < len(s); size++ {
		best := s[size]
		if card.Score < best.Score || card.Score == best.Score && len(card.Rules) < len(best.Rules) {
			s[size] = card
		}
	}
	return s[len(s)-1].Score == card.Score
}

// cards rounds m, and drops its weakest rule for as long as that does no harm.
func (c *chain) cards(ctx context.Context, m *model, curve bool) []Card {
	cards := bestBySize(slices.Repeat([]Card{c.round(ctx, nil)}, len(m.terms)+1))
	if len(m.terms) == c.maxRules {
		c.offerFull(ctx, cards, m)
	} else {
		cards.offer(c.round(ctx, m.terms))
	}
	for smaller := m; len(smaller.terms) > 1 && ctx.Err() == nil; {
		smaller = c.withoutWeakest(ctx, smaller)
		if !cards.offer(c.round(ctx, smaller.terms)) {
			break
		}
	}
	cards = cards[:len(cards[len(cards)-1].Rules)+1]
	if curve {
		c.fillCurve(ctx, cards[:len(cards)-1], m)
	}
	return cards
}

func (c *chain) withoutWeakest(ctx context.Context, m *model) *model {
	i, _ := c.weakest(m)
	return c.without(ctx, m, i)
}

// fillCurve tries each size both cut down from m and grown from nothing.
func (c *chain) fillCurve(ctx context.Context, cards bestBySize, m *model) {
	for ; len(m.terms) > 0 && ctx.Err() == nil; m = c.withoutWeakest(ctx, m) {
		if len(m.terms) < len(cards) {
			c.offerFull(ctx, cards, m)
		}
	}
	for grown := c.fit(ctx, nil); ctx.Err() == nil; {
		grown = c.extend(ctx, grown, nil)
		if grown == nil || len(grown.terms) >= len(cards) {
			return
		}
		c.offerFull(ctx, cards, grown)
	}
}

// offerFull is for a model that may have no more rules. A few tests leave many
// pairs tied, which the logistic loss takes for half right and the score for
// wrong. So it also tries a plain value in place of the weakest rule.
func (c *chain) offerFull(ctx context.Context, cards bestBySize, m *model) {
	const manyTies = 0.03
	cards.offer(c.round(ctx, m.terms))
	if ctx.Err() != nil || c.tiedShare(m) < manyTies {
		return
	}
	rest := c.withoutWeakest(ctx, m)
	c.beginScan(rest, nil)
	c.scanValues(ctx)
	for _, p := range c.shortlist {
		if ctx.Err() != nil {
			return
		}
		exchanged := c.fit(ctx, append(slices.Clone(rest.terms), c.newTerm(p.body)))
		cards.offer(c.round(ctx, exchanged.terms))
	}
}

// tiedShare is the share of pairs that have a winner, but no term to name it.
func (c *chain) tiedShare(m *model) float64 {
	var tied float64
	for i, p := range c.pairs {
		separates := func(t term) bool { return t.values[p.First] != t.values[p.Second] }
		if p.Label != preference.Tie && !slices.ContainsFunc(m.terms, separates) {
			tied += c.weights[i]
		}
	}
	return tied / float64(len(c.pairs))
}
