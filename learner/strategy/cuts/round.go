package cuts

import (
	"context"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
)

// round offers lists of the rules that the relaxation favours. Each next rule
// is the one that does best on the orderings that the relaxation has kept.
func (s *search) round(ctx context.Context) error {
	if list, stuck := s.formulation.arrange(s.x); stuck == nil {
		if err := s.offer(ctx, list); err != nil {
			return err
		}
	}
	used, givenUp := s.x[:len(s.p.Candidates)], s.x[len(s.p.Candidates):]
	open := bitset.Full(len(givenUp))
	kept := func(orderings []int32) (sum float64) {
		for _, o := range orderings {
			if open.Has(int(o)) {
				sum += 1 - givenUp[o]
			}
		}
		s.formulation.work += int64(len(orderings))
		return sum
	}
	var list []int
	for range s.p.Levels {
		best, highest := -1, 0.0
		for c, x := range used {
			if x < minViolation {
				continue
			}
			const harmless = 0.05 // stands in for no harm at all
			merit := x * kept(s.formulation.rightOn[c]) / (harmless + kept(s.formulation.wrongOn[c]))
			if merit > highest {
				best, highest = c, merit
			}
		}
		if best < 0 {
			break
		}
		list = append(list, best)
		open.AndNot(s.formulation.outcomes[best].Decided)
		if err := s.offer(ctx, list); err != nil {
			return err
		}
	}
	return nil
}

// offer reports as much of a list as fits on the levels.
func (s *search) offer(ctx context.Context, list []int) error {
	var h learner.Hypothesis
	for level, c := range list[:min(len(list), len(s.p.Levels))] {
		h = append(h, learner.Rule{Candidate: c, Level: level})
	}
	score, err := s.checker.Score(ctx, h)
	if err == nil {
		s.run.Offer(h, score)
	}
	return err
}
