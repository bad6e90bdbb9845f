package learner

import (
	"context"
	"slices"

	"github.com/loas/loas/learner/rules"
)

// withoutNeedless drops the rules of length 0 that make no difference to the score, which a search
// has no reason to avoid. When ctx ends, it drops no more.
func withoutNeedless(ctx context.Context, p *rules.Problem, h Hypothesis, score int64) Hypothesis {
	isFree := func(r Rule) bool { return p.Length(unpacked(Hypothesis{r})) == 0 }
	scoresTheSame := func(fewer Hypothesis) bool {
		other, feasible, err := p.Score(ctx, unpacked(fewer))
		return err == nil && feasible && other == score
	}
	if !slices.ContainsFunc(h, isFree) {
		return h
	}
	if paid := slices.DeleteFunc(slices.Clone(h), isFree); scoresTheSame(paid) {
		return paid
	}
	// Dropping one can make another needless.
	for before := len(h) + 1; len(h) < before; {
		before = len(h)
		for i := len(h) - 1; i >= 0 && ctx.Err() == nil; i-- {
			if fewer := slices.Concat(h[:i], h[i+1:]); isFree(h[i]) && scoresTheSame(fewer) {
				h = fewer
			}
		}
	}
	return h
}
