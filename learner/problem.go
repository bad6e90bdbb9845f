package learner

import (
	"slices"

	"github.com/loas/loas/learner/internal/costmodel"
)

// Infinite is the score of a hypothesis that fails a hard ordering, and the
// lower bound of a problem with no solution. Every real score is below it.
const Infinite int64 = 1 << 60

// Problem is what a search sees of a task: numbers, and no syntax. Build one
// with Task.Problem or fill in the fields, and do not change it after first
// use. It is then safe for concurrent use.
//
// A hypothesis puts candidates on levels. Its score is the sum of their lengths
// plus the penalties of the orderings that it does not cover.
type Problem struct {
	Examples   int // examples are numbered 0..Examples-1
	Candidates []Candidate
	Levels     []Level // highest priority first
	Orderings  []Ordering

	// MultiWC allows any number of different candidates on a level, whose
	// costs add up. Otherwise a level takes at most one. Either way, one
	// candidate may be used on several levels.
	MultiWC bool

	// Many is nil, or has for each example its answer sets if they can differ
	// in cost and nil if they cannot. Where it is set, the example's entries in
	// Candidate.Costs and Level.Background mean nothing: use a Checker.
	Many []*AnswerSets

	origin   []int // in a simplified problem, each candidate's number in the original
	describe func(Hypothesis) []string
	cache    outcomeCache
}

// Candidate is a body with a weight, evaluated once for all levels.
type Candidate struct {
	Length int64
	Costs  []int64 // by example
	Levels []int   // where it may stand, as rising indexes into Problem.Levels; nil means anywhere
}

// Allows reports whether the candidate may stand on the level with that index.
func (c *Candidate) Allows(level int) bool {
	return c.Levels == nil || slices.Contains(c.Levels, level)
}

// Level is one priority of weak constraints.
type Level struct {
	Priority int
	// Background is what the background's weak constraints cost here, by
	// example. It is nil if there are none on this level.
	Background []int64
}

// Relation is a set of the ways in which two lists of costs can compare, from
// the highest level down. Lower is preferred.
//
// r.Has(other) reports whether two relations share an outcome, r.Not() has the
// outcomes that r lacks, and r.Mirror() exchanges the two sides.
type Relation = costmodel.Relation

// The operator <= is Less|Equal, != is Less|Greater, and so on.
const (
	Less    = costmodel.Less
	Equal   = costmodel.Equal
	Greater = costmodel.Greater
)

// Relate returns how cost a compares with cost b.
func Relate(a, b int64) Relation { return costmodel.Relate(a, b) }

// Ordering asks that the costs of example First stand in a relation to those
// of example Second: for some pair of their answer sets or, if Cautious, for
// every pair.
//
// An empty Accept is never covered. That is how a problem carries a penalty
// that no hypothesis can avoid, such as that of a #pos with no answer set.
type Ordering struct {
	ID            string // for Result.Uncovered; if empty, its position from 1 is used
	First, Second int
	Accept        Relation
	Cautious      bool
	Penalty       int64 // 0 makes it hard
}

// Hard reports whether every solution must cover the ordering.
func (o Ordering) Hard() bool { return o.Penalty == 0 }

// AnswerSets are the stable models of the embedded *CostedProgram in which all
// the literals in Assumed hold. There is at least one. Only strategies that
// encode programs into a solver of their own need to look inside.
type AnswerSets = costmodel.AnswerSets

// CostedProgram is a ground Program with the cost of each of its models:
// Candidates has a ground.Cost for each candidate, and Background for each level.
type CostedProgram = costmodel.CostedProgram

// Clone returns a problem with the fields of p, which may be replaced before its
// first use. The slices are shared. Its Rules are nil, and it is its own Original.
func (p *Problem) Clone() *Problem {
	return &Problem{
		Examples:   p.Examples,
		Candidates: p.Candidates,
		Levels:     p.Levels,
		Orderings:  p.Orderings,
		MultiWC:    p.MultiWC,
		Many:       p.Many,
	}
}

// AnswerSets returns nil for an example whose costs are in the matrix.
func (p *Problem) AnswerSets(example int) *AnswerSets { return costmodel.Many(p.Many).Of(example) }

// IsMatrix reports whether every example has a single cost under each
// candidate, so that Candidate.Costs and Level.Background say everything.
func (p *Problem) IsMatrix() bool {
	return !slices.ContainsFunc(p.Many, func(a *AnswerSets) bool { return a != nil })
}

// IsDecisionList reports whether the problem is a matrix with one rule per
// level, so that Outcomes says everything.
func (p *Problem) IsDecisionList() bool { return !p.MultiWC && p.IsMatrix() }

// LevelsAlike reports whether only the order of the levels matters: every
// candidate may stand on each, and none has background costs.
func (p *Problem) LevelsAlike() bool {
	tied := func(c Candidate) bool { return c.Levels != nil && len(c.Levels) < len(p.Levels) }
	hasBackground := func(l Level) bool { return l.Background != nil }
	return !slices.ContainsFunc(p.Candidates, tied) && !slices.ContainsFunc(p.Levels, hasBackground)
}

// Fixed reports whether the costs of both examples of o are in the matrix.
func (p *Problem) Fixed(o Ordering) bool {
	return p.AnswerSets(o.First) == nil && p.AnswerSets(o.Second) == nil
}

// Rules returns the weak constraints that h stands for, highest level first,
// or nil if the problem did not come from a Task.
func (p *Problem) Rules(h Hypothesis) []string {
	if p.describe == nil {
		return nil
	}
	return p.describe(p.Original(h).Sorted())
}

// with returns p with other orderings.
func (p *Problem) with(orderings []Ordering) *Problem {
	q := p.Clone()
	q.Orderings = orderings
	return q
}
