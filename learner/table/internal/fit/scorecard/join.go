package scorecard

import (
	"context"
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
)

// seam is two knots of a column that are close together. A reader would take the
// short stretch between them, which is often flat, for a finding.
type seam struct {
	column    int
	low, high int32
}

// joinKnots makes one knot of each seam, unless the labels clearly show the stretch between the two.
func (s *search) joinKnots(ctx context.Context, c card, loss, price float64) card {
	perSeam := 1.0
	if s.squared {
		perSeam = 6 // scores have little noise, so their price is low
	}
	for _, gap := range s.seams(c) {
		open := c
		least := loss + perSeam*price/2
		for _, at := range slices.Compact([]int32{gap.low, body.Roundest(gap.low+1, gap.high), gap.high}) {
			joined, ok := s.joined(open, gap, at)
			if !ok {
				continue
			}
			next, nextLoss := s.refit(ctx, joined)
			if nextLoss < least && s.reversalCost(next) <= s.reversalCost(open) {
				c = next
				loss = nextLoss
				least = nextLoss
			}
		}
	}
	return c
}

func (s *space) seams(c card) []seam {
	const narrow = 0.1 // of the range of a column's bulk
	var seams []seam
	for i, column := range s.columns {
		var knots []int32
		for _, t := range c.terms {
			if t.Times == i {
				knots = append(knots, t.Low, t.High)
			}
		}
		knots = slices.DeleteFunc(knots, func(k int32) bool { return k == body.NoLow || k == body.NoHigh })
		slices.Sort(knots)
		knots = slices.Compact(knots)
		for j := 1; j < len(knots); j++ {
			if float64(knots[j])-float64(knots[j-1]) < narrow*(float64(column.bulk[1])-float64(column.bulk[0])) {
				seams = append(seams, seam{column: i, low: knots[j-1], high: knots[j]})
			}
		}
	}
	return seams
}

// joined moves both knots of a seam to one value. It fails if a term would vanish or repeat another.
func (s *space) joined(c card, gap seam, at int32) (_ card, ok bool) {
	move := func(knot int32) int32 {
		if gap.low <= knot && knot <= gap.high {
			return at
		}
		return knot
	}
	var terms []body.Term
	for _, t := range c.terms {
		moved := t.Term
		if t.Times == gap.column {
			moved.Low, moved.High = move(t.Low), move(t.High)
		}
		if slices.Contains(terms, moved) {
			return card{}, false
		}
		terms = append(terms, moved)
	}
	joined := card{terms: s.candidates(terms), weights: c.weights}
	return joined, len(joined.terms) == len(c.terms)
}
