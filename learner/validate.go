package learner

import (
	"context"
	"fmt"
	"slices"

	"github.com/loas/loas/ground"
)

const (
	// MaxCost limits the size of one candidate's cost in one answer set. Sums
	// of thousands of such costs, and their differences, still fit in 64 bits.
	MaxCost = ground.MaxCost

	// MaxPenalty limits a penalty or a length to clingo's largest integer, so
	// that hundreds of millions of them add up to less than Infinite.
	MaxPenalty = 1<<31 - 1
)

// validate checks the shape of a problem that a caller may have filled in.
func (p *Problem) validate(ctx context.Context) error {
	if p.Many != nil && len(p.Many) != p.Examples {
		return fmt.Errorf("the problem has %d examples, but Many has %d", p.Examples, len(p.Many))
	}
	for l, level := range p.Levels {
		if l > 0 && level.Priority >= p.Levels[l-1].Priority {
			return fmt.Errorf("levels must fall in priority, but %d follows %d",
				level.Priority, p.Levels[l-1].Priority)
		}
		if level.Background != nil {
			if err := p.validateCosts(level.Background); err != nil {
				return fmt.Errorf("background on level %d: %w", level.Priority, err)
			}
		}
	}
	for i, c := range p.Candidates {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := p.validateCandidate(c); err != nil {
			return fmt.Errorf("%s: %w", p.candidateName(i), err)
		}
	}
	for i, o := range p.Orderings {
		if min(o.First, o.Second) < 0 || max(o.First, o.Second) >= p.Examples {
			return fmt.Errorf("ordering %d compares examples %d and %d, but there are %d",
				i, o.First, o.Second, p.Examples)
		}
		if o.Penalty < 0 || o.Penalty > MaxPenalty {
			return fmt.Errorf("ordering %d: penalty %d is outside 0..%d", i, o.Penalty, MaxPenalty)
		}
	}
	return nil
}

func (p *Problem) candidateName(c int) string {
	for level := range p.Levels {
		if rules := p.Rules(Hypothesis{{c, level}}); rules != nil && p.Candidates[c].Allows(level) {
			return "the rule " + rules[0]
		}
	}
	return fmt.Sprint("candidate ", c)
}

func (p *Problem) validateCandidate(c Candidate) error {
	if c.Length < 0 || c.Length > MaxPenalty {
		return fmt.Errorf("length %d is outside 0..%d", c.Length, MaxPenalty)
	}
	isNoLevel := func(level int) bool { return level < 0 || level >= len(p.Levels) }
	if !slices.IsSorted(c.Levels) || slices.ContainsFunc(c.Levels, isNoLevel) {
		return fmt.Errorf("levels %v are not rising indexes below %d", c.Levels, len(p.Levels))
	}
	return p.validateCosts(c.Costs)
}

func (p *Problem) validateCosts(costs []int64) error {
	if len(costs) != p.Examples {
		return fmt.Errorf("%d costs for %d examples", len(costs), p.Examples)
	}
	for _, cost := range costs {
		if cost > MaxCost || cost < -MaxCost {
			return fmt.Errorf("cost %d overflows the limit of ±%d", cost, int64(MaxCost))
		}
	}
	return nil
}
