package learner

import (
	"context"

	"github.com/loas/loas/learner/internal/check"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/solver"
)

// Checker tests hypotheses against a problem, exactly, however many answer
// sets its examples have. It remembers the answer sets that it has met, so it
// gets faster with use. A Checker belongs to one goroutine.
type Checker struct {
	problem  *Problem
	solvers  *check.Solvers
	examples map[int]*check.Example // of those with many answer sets
	list     *listScorer            // made on first use
	meter    *Meter                 // may be nil

	// Memory that each query uses again.
	query                     check.Query
	firstTotals, secondTotals []int64
	all, undecided            []int // orderings
}

// NewChecker returns a checker for p.
func (p *Problem) NewChecker() *Checker {
	return &Checker{
		problem:      p,
		solvers:      check.NewSolvers(),
		examples:     map[int]*check.Example{},
		firstTotals:  make([]int64, len(p.Levels)),
		secondTotals: make([]int64, len(p.Levels)),
	}
}

// SetMeter has c spend on m all its work on examples with many answer sets. A check
// that needs a solver then ends with the meter's error once that has stopped, and
// can be taken up again later.
func (c *Checker) SetMeter(m *Meter) {
	c.meter = m
	c.solvers.Meter = func(work int64) error {
		m.Spend(work)
		return m.Err()
	}
}

// Verdict says whether a hypothesis covers an ordering.
type Verdict struct {
	Covered bool

	// Witnessed says that one pair of answer sets settles it: First and Second.
	// That is so for a Fixed ordering, a covered brave one and a failed cautious one.
	Witnessed     bool
	First, Second Profile
}

// Check tests h against the ordering with that index.
func (c *Checker) Check(ctx context.Context, h Hypothesis, ordering int) (verdict Verdict, err error) {
	_, err = c.CheckEach(ctx, h, []int{ordering}, Infinite, func(_ int, v Verdict) bool {
		verdict = v
		return true
	})
	return verdict, err
}

// CheckEach tests h against some orderings, and gives each verdict to visit until
// that returns false. The easiest come first, so a hard check waits while a cheap
// one may still reject h. It gives up on an ordering after about so much work, which
// may be Infinite, and reports whether it left any undecided for that reason.
// Work that was done is not lost. Visit must not call Check, CheckEach or Score.
func (c *Checker) CheckEach(
	ctx context.Context, h Hypothesis, orderings []int, work int64, visit func(ordering int, v Verdict) bool,
) (gaveUp bool, err error) {
	c.undecided = c.undecided[:0]
	for _, i := range orderings {
		if c.problem.Many != nil && ctx.Err() != nil {
			return false, ctx.Err()
		}
		if verdict, sure := c.CheckKnown(h, i); !sure {
			c.undecided = append(c.undecided, i)
		} else if !visit(i, verdict) {
			return false, nil
		}
	}
	if work >= Infinite {
		work = solver.Unlimited
	}
	for budget := range solver.Budgets(work) {
		pending := c.undecided
		c.undecided = c.undecided[:0]
		for _, i := range pending {
			verdict, sure, err := c.checkWithin(ctx, h, i, budget)
			switch {
			case err != nil:
				return false, err
			case !sure:
				c.undecided = append(c.undecided, i)
			case !visit(i, verdict):
				return false, nil
			}
		}
		if len(c.undecided) == 0 {
			return false, nil
		}
	}
	return true, nil
}

func (c *Checker) checkWithin(
	ctx context.Context, h Hypothesis, ordering int, budget int64,
) (verdict Verdict, sure bool, err error) {
	if err := ctx.Err(); err != nil {
		return Verdict{}, false, err
	}
	if verdict, sure := c.CheckKnown(h, ordering); sure {
		return verdict, true, nil
	}
	o := &c.problem.Orderings[ordering]
	answer, sure, err := c.solvers.Solve(ctx, c.queryFor(h, o), budget)
	return c.verdict(o, answer), sure, err
}

// CheckKnown is Check without calls to a solver: it uses only the matrix, the
// answer sets met so far and Range, and says whether those were enough.
func (c *Checker) CheckKnown(h Hypothesis, ordering int) (verdict Verdict, sure bool) {
	o := &c.problem.Orderings[ordering]
	if c.problem.Fixed(*o) {
		first, second := c.profile(o.First, nil), c.profile(o.Second, nil)
		relation, _ := first.Compare(h, second)
		return Verdict{Covered: o.Accept.Has(relation), Witnessed: true, First: first, Second: second}, true
	}
	q := c.queryFor(h, o)
	answer, sure := q.Recall()
	if c.meter != nil {
		c.meter.Count(q.RecallWork() + c.solvers.TakeEvaluationWork())
	}
	return c.verdict(o, answer), sure
}

// queryFor asks for a pair of answer sets that satisfies a brave ordering, or violates a cautious one.
func (c *Checker) queryFor(h Hypothesis, o *Ordering) *check.Query {
	q := &c.query
	q.Rules = q.Rules[:0]
	for _, r := range h {
		q.Rules = append(q.Rules, check.Rule(r))
	}
	q.Levels = len(c.problem.Levels)
	q.First = c.side(h, o.First, c.firstTotals)
	q.Second = c.side(h, o.Second, c.secondTotals)
	q.Sought = o.Accept
	if o.Cautious {
		q.Sought = o.Accept.Not()
	}
	return q
}

func (c *Checker) side(h Hypothesis, example int, totals []int64) check.Side {
	if e := c.example(example); e != nil {
		return check.Side{Example: e}
	}
	for level := range totals {
		totals[level] = c.profile(example, nil).Total(h, level)
	}
	return check.Side{Totals: totals}
}

func (c *Checker) verdict(o *Ordering, answer check.Answer) Verdict {
	if !answer.Found {
		return Verdict{Covered: o.Cautious}
	}
	return Verdict{
		Covered:   !o.Cautious,
		Witnessed: true,
		First:     c.profile(o.First, answer.First),
		Second:    c.profile(o.Second, answer.Second),
	}
}

func (c *Checker) profile(example int, witness *check.Witness) Profile {
	return Profile{problem: c.problem, example: example, witness: witness}
}

// example returns nil for an example in the matrix.
func (c *Checker) example(number int) *check.Example {
	sets := c.problem.AnswerSets(number)
	if sets == nil {
		return nil
	}
	e := c.examples[number]
	if e == nil {
		e = c.solvers.NewExample(sets)
		c.examples[number] = e
	}
	return e
}

// Profiles returns every distinct cost profile of an example, if they are few.
// Otherwise it returns nil and false.
func (c *Checker) Profiles(ctx context.Context, example int) (profiles []Profile, few bool, err error) {
	e := c.example(example)
	if e == nil {
		return []Profile{c.profile(example, nil)}, true, nil
	}
	witnesses, err := e.Witnesses(ctx)
	for _, witness := range witnesses {
		profiles = append(profiles, c.profile(example, witness))
	}
	return profiles, profiles != nil, err
}

// Range is an interval, from Low to High, that holds a cost in every answer set
// of an example. Its ends need not be reached. r.Possible(other) is the Relation
// in which a value in r may stand to one in other.
type Range = costmodel.Range

// Range bounds what a candidate costs in an example.
func (c *Checker) Range(example, candidate int) Range {
	if e := c.example(example); e != nil {
		return e.Range(candidate)
	}
	cost := c.profile(example, nil).Cost(candidate)
	return Range{Low: cost, High: cost}
}

// BackgroundRange bounds what the background costs in an example, on the level with that index.
func (c *Checker) BackgroundRange(example, level int) Range {
	if e := c.example(example); e != nil {
		return e.BackgroundRange(level)
	}
	cost := c.profile(example, nil).Background(level)
	return Range{Low: cost, High: cost}
}
