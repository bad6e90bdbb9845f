package learner

import (
	"cmp"
	"context"
)

// Grade is a score that also ranks hypotheses which fail hard orderings, so that
// a local search can find its way to one that fails none.
type Grade struct {
	FailedHard int   // the number of hard orderings that it fails
	Soft       int64 // its length plus the penalties of the other orderings that it fails
}

// Score returns Soft, or Infinite if a hard ordering fails.
func (g Grade) Score() int64 {
	if g.FailedHard > 0 {
		return Infinite
	}
	return g.Soft
}

// Compare is negative if g is the better: it fails fewer hard orderings, or as many at a lower Soft.
func (g Grade) Compare(other Grade) int {
	return cmp.Or(cmp.Compare(g.FailedHard, other.FailedHard), cmp.Compare(g.Soft, other.Soft))
}

func (g *Grade) fail(o *Ordering) {
	if o.Hard() {
		g.FailedHard++
	}
	g.Soft += o.Penalty
}

// Score returns the score of h, or Infinite if it fails a hard ordering.
func (c *Checker) Score(ctx context.Context, h Hypothesis) (int64, error) {
	grade, err := c.gradeUpTo(ctx, h, 1)
	if err != nil {
		return Infinite, err
	}
	return grade.Score(), nil
}

// Grade returns the grade of h. Unlike Score, it goes on after the first hard ordering that fails.
func (c *Checker) Grade(ctx context.Context, h Hypothesis) (Grade, error) {
	return c.gradeUpTo(ctx, h, len(c.problem.Orderings)+1)
}

// gradeUpTo stops once so many hard orderings have failed.
func (c *Checker) gradeUpTo(ctx context.Context, h Hypothesis, failedHard int) (Grade, error) {
	p := c.problem
	if len(h) > 0 && p.IsDecisionList() {
		if c.list == nil {
			c.list = newListScorer(p)
		}
		return c.list.gradeUpTo(h, failedHard), nil
	}
	for len(c.all) < len(p.Orderings) {
		c.all = append(c.all, len(c.all))
	}
	grade := Grade{Soft: p.Length(h)}
	_, err := c.CheckEach(ctx, h, c.all, Infinite, func(ordering int, verdict Verdict) bool {
		if !verdict.Covered {
			grade.fail(&p.Orderings[ordering])
		}
		return grade.FailedHard < failedHard
	})
	return grade, err
}
