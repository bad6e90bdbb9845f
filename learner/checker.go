package learner

import (
	"context"
	"slices"
)

// Checker tests hypotheses against a problem, exactly, however many answer
// sets its examples have. It remembers the answer sets that it has met, so it
// gets faster with use. A Checker belongs to one goroutine.
type Checker struct {
	problem  *Problem
	judge    *judge
	examples map[int]*exampleMemory // of those with many answer sets
	list     *listScorer            // made on first use
}

// NewChecker returns a checker for p.
func (p *Problem) NewChecker() *Checker {
	return &Checker{problem: p, judge: newJudge(p), examples: map[int]*exampleMemory{}}
}

// Verdict says whether a hypothesis covers an ordering.
type Verdict struct {
	Covered bool

	// Witnessed says that one pair of answer sets settles it: First and Second.
	// That is so for a Fixed ordering, a covered brave one and a failed cautious one.
	Witnessed     bool
	First, Second Profile
}

// sought is what a pair of answer sets must show to settle o: a cautious
// ordering fails exactly when its opposite holds bravely.
func (o Ordering) sought() Relation {
	if o.Cautious {
		return o.Accept.Not()
	}
	return o.Accept
}

func (o Ordering) settledBy(first, second Profile) Verdict {
	return Verdict{Covered: !o.Cautious, Witnessed: true, First: first, Second: second}
}

func (o Ordering) unsettled() Verdict { return Verdict{Covered: o.Cautious} }

// Check tests h against the ordering with that index.
func (c *Checker) Check(ctx context.Context, h Hypothesis, ordering int) (Verdict, error) {
	if verdict, sure := c.Glance(h, ordering); sure {
		return verdict, nil
	}
	o := c.problem.Orderings[ordering]
	verdict, err := c.judge.check(ctx, h, o)
	if err != nil {
		return verdict, err
	}
	if verdict.Witnessed {
		c.remember(verdict.First)
		c.remember(verdict.Second)
	}
	if err := c.noteSolve(ctx, o.First); err != nil {
		return verdict, err
	}
	return verdict, c.noteSolve(ctx, o.Second)
}

// Glance is Check without calls to a SAT solver: it uses only the matrix, the
// answer sets met so far and Range, and says whether those were enough.
func (c *Checker) Glance(h Hypothesis, ordering int) (verdict Verdict, sure bool) {
	p := c.problem
	o := p.Orderings[ordering]
	if p.Fixed(o) {
		first, second := Profile{problem: p, example: o.First}, Profile{problem: p, example: o.Second}
		relation, _ := first.Compare(h, second)
		return Verdict{o.Accept.Has(relation), true, first, second}, true
	}
	if !c.possible(h, o.First, o.Second).Has(o.sought()) {
		return o.unsettled(), true
	}
	a, b := c.memory(o.First), c.memory(o.Second)
	if first, second, found := findPair(h, a.profiles, b.profiles, o.sought()); found {
		return o.settledBy(first, second), true
	}
	return o.unsettled(), a.complete && b.complete
}

// findPair looks for two profiles whose costs under h stand in the relation.
func findPair(h Hypothesis, as, bs []Profile, sought Relation) (a, b Profile, found bool) {
	if len(as) == 0 || len(bs) == 0 {
		return a, b, false
	}
	order := func(x, y Profile) int {
		relation, _ := x.Compare(h, y)
		return relation.sign()
	}
	if sought.Has(Less) {
		if a, b = slices.MinFunc(as, order), slices.MaxFunc(bs, order); order(a, b) < 0 {
			return a, b, true
		}
	}
	if sought.Has(Greater) {
		if a, b = slices.MaxFunc(as, order), slices.MinFunc(bs, order); order(a, b) > 0 {
			return a, b, true
		}
	}
	if sought.Has(Equal) {
		for _, a := range as {
			if i := slices.IndexFunc(bs, func(b Profile) bool { return order(a, b) == 0 }); i >= 0 {
				return a, bs[i], true
			}
		}
	}
	return a, b, false
}

// sign turns a single outcome into -1, 0 or 1.
func (r Relation) sign() int { return int(r>>1) - 1 }

// Score returns the score of h, or Infinite if it fails a hard ordering.
func (c *Checker) Score(ctx context.Context, h Hypothesis) (int64, error) {
	p := c.problem
	score := p.Length(h)
	if len(h) > 0 && p.IsDecisionList() {
		if c.list == nil {
			c.list = newListScorer(p)
		}
		return min(score+c.list.penalty(h), Infinite), nil
	}
	for i, o := range p.Orderings {
		verdict, err := c.Check(ctx, h, i)
		switch {
		case err != nil:
			return Infinite, err
		case verdict.Covered:
		case o.Hard():
			return Infinite, nil
		default:
			score += o.Penalty
		}
	}
	return score, nil
}
