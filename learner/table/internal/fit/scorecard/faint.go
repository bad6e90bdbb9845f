package scorecard

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// dropFaintInteractions drops those that matter in no way. Many clean labels, such as
// a network's, prove ripples that nobody should read as findings.
func (s *search) dropFaintInteractions(ctx context.Context, c card, loss float64) (card, float64) {
	const (
		leastOfGap     = 0.25 // keeps a large effect on a few items
		leastReordered = 0.01 // keeps a small effect on many
		leastMended    = 0.25 // keeps the last part of an exact rule
	)
	isSmall := func(c card, i int) bool {
		// A term's values span 1, so its weight is the most that it can set between two items.
		return len(c.terms[i].columns) > 1 && math.Abs(c.weights[i]) < leastOfGap*s.medianGap(c)
	}
	return s.prune(ctx, c, loss, isSmall, func(r removal) bool {
		mendsLittle := r.lossAfter-r.lossBefore < leastMended*r.lossAfter
		return mendsLittle && s.shareReordered(r.before, r.after) < leastReordered
	})
}

// medianGap is how far a card sets the items of a usual pair apart.
func (s *search) medianGap(c card) float64 {
	utility := c.utility(s.table.Items)
	gaps := make([]float64, len(s.edges))
	for i, e := range s.edges {
		gaps[i] = math.Abs(utility[e.first] - utility[e.second])
	}
	slices.Sort(gaps)
	return gaps[len(gaps)/2]
}

// shareReordered is the share of the pairs, by weight, on which two cards disagree.
func (s *search) shareReordered(a, b card) float64 {
	byA := a.utility(s.table.Items)
	byB := b.utility(s.table.Items)
	var reordered float64
	for _, e := range s.edges {
		if cmp.Compare(byA[e.first], byA[e.second]) != cmp.Compare(byB[e.first], byB[e.second]) {
			reordered += e.weight
		}
	}
	return reordered / s.edges.totalWeight()
}
