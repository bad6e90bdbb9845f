package scorecard

import "context"

// removal is a card with a term, and refitted without it.
type removal struct {
	term                  *candidate
	before, after         card
	lossBefore, lossAfter float64
}

// prune tries the card without each suspect term, from the last, and keeps the removals that are accepted.
func (s *search) prune(
	ctx context.Context, c card, loss float64, suspect func(c card, term int) bool, accept func(removal) bool,
) (card, float64) {
	for i := len(c.terms) - 1; i >= 0; i-- {
		// A refit may drop more than one.
		if i >= len(c.terms) || !suspect(c, i) {
			continue
		}
		r := removal{term: c.terms[i], before: c, lossBefore: loss}
		r.after, r.lossAfter = s.refit(ctx, c.without(i))
		if accept(r) {
			c = r.after
			loss = r.lossAfter
		}
	}
	return c, loss
}
