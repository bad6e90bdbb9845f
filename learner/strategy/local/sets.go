package local

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/internal/descent"
)

// setClimber takes any problem. It tests candidates one by one, ordering by ordering.
type setClimber struct {
	*additionFinder
	uniform bool // all levels are alike, so only their order matters
}

func newSetClimber(p *learner.Problem, m *learner.Meter, seed uint64) *setClimber {
	return &setClimber{newAdditionFinder(p, m, seed), p.LevelsAlike()}
}

func (c *setClimber) climb(ctx context.Context, h learner.Hypothesis, rng *rand.Rand) (point, error) {
	if rng != nil {
		h = c.kick(h, rng)
	}
	at, err := c.load(ctx, h, 0)
	descent.Run(func() int { return len(at.rules) }, func(out int) descent.Result {
		if err != nil || c.meter.Stopped() {
			return descent.Stop
		}
		var next point
		next, err = c.exchange(ctx, at, out)
		if next.score >= at.score {
			return descent.Unchanged
		}
		grew := len(next.rules) > len(at.rules)
		at = next
		if grew {
			return descent.ImprovedAddNext
		}
		return descent.Improved
	})
	return at, err
}

// exchange takes out the rule with that index, if there is one, and returns the best point that
// putting in at most one rule gives, or at if none is better.
func (c *setClimber) exchange(ctx context.Context, at point, out int) (point, error) {
	rest := slices.Clone(at.rules)
	if out < len(rest) {
		rest = slices.Delete(rest, out, out+1)
	}
	for _, o := range c.openings(rest) {
		base, err := c.load(ctx, o.rules, o.level)
		if err != nil {
			return at, err
		}
		if base.score < at.score {
			at = base
		}
		candidate, err := c.bestAddition(ctx, base.score-at.score)
		if err != nil {
			return at, err
		}
		if candidate >= 0 {
			better, err := c.load(ctx, o.with(candidate), 0)
			if err != nil {
				return at, err
			}
			at = better
		}
	}
	return at, nil
}

// kick takes out up to two rules and puts in a random one.
func (c *setClimber) kick(h learner.Hypothesis, rng *rand.Rand) learner.Hypothesis {
	h = slices.Clone(h)
	for range min(rng.IntN(3), len(h)) {
		i := rng.IntN(len(h))
		h = slices.Delete(h, i, i+1)
	}
	openings := c.openings(h)
	if len(openings) == 0 || len(c.problem.Candidates) == 0 {
		return h
	}
	// Short candidates come first in a simplified problem, and are the likelier to belong.
	candidate := rng.IntN(1 + rng.IntN(len(c.problem.Candidates)))
	if o := openings[rng.IntN(len(openings))]; o.takes(c.problem, candidate) {
		return o.with(candidate)
	}
	return h
}

// An opening is a level that can take one more rule.
type opening struct {
	rules learner.Hypothesis
	level int
}

func (o opening) takes(p *learner.Problem, candidate int) bool {
	rule := learner.Rule{Candidate: candidate, Level: o.level}
	return p.Candidates[candidate].Allows(o.level) && !slices.Contains(o.rules, rule)
}

func (o opening) with(candidate int) learner.Hypothesis {
	return append(slices.Clip(o.rules), learner.Rule{Candidate: candidate, Level: o.level}).Sorted()
}

// openings returns the places for a new rule: the levels as they are, and those that come free
// when their rules move up or down by one.
func (c *setClimber) openings(h learner.Hypothesis) []opening {
	type place struct {
		above  int // rules
		shared bool
	}
	var openings []opening
	seen := map[place]bool{}
	add := func(o opening) {
		at := place{shared: occupied(o.rules, o.level)}
		for _, r := range o.rules {
			if r.Level < o.level {
				at.above++
			}
		}
		if (c.problem.MultiWC || !at.shared) && !(c.uniform && seen[at]) {
			openings = append(openings, o)
			seen[at] = true
		}
	}
	for level := range c.problem.Levels {
		add(opening{h, level})
		for _, step := range [2]int{-1, 1} {
			if moved, ok := c.vacate(h, level, step); ok {
				add(opening{moved, level})
			}
		}
	}
	return openings
}

func occupied(h learner.Hypothesis, level int) bool {
	return slices.ContainsFunc(h, func(r learner.Rule) bool { return r.Level == level })
}

// vacate moves the rules of an occupied level by one step, pushing its neighbours along.
func (c *setClimber) vacate(h learner.Hypothesis, level, step int) (moved learner.Hypothesis, ok bool) {
	free := level
	for occupied(h, free) {
		free += step
	}
	if free == level || free < 0 || free >= len(c.problem.Levels) {
		return nil, false
	}
	moved = slices.Clone(h)
	for i, r := range moved {
		if min(level, free) <= r.Level && r.Level <= max(level, free) {
			moved[i].Level += step
			if !c.problem.Candidates[r.Candidate].Allows(moved[i].Level) {
				return nil, false
			}
		}
	}
	return moved, true
}
