package cnf

import (
	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner"
)

// Gaps bound the cost in a first answer set less that in a second.
type Gaps struct {
	Candidates []learner.Range
	Background []learner.Range // by level
}

// PairGaps returns the exact gaps between two answer sets.
func PairGaps(p *learner.Problem, first, second learner.Profile) Gaps {
	g := NewGaps(p)
	for c := range g.Candidates {
		gap := first.Cost(c) - second.Cost(c)
		g.Candidates[c] = learner.Range{Low: gap, High: gap}
	}
	for l := range g.Background {
		gap := first.Background(l) - second.Background(l)
		g.Background[l] = learner.Range{Low: gap, High: gap}
	}
	return g
}

// RangeGaps returns gaps that hold between all answer sets of an ordering's examples.
func RangeGaps(p *learner.Problem, checker *learner.Checker, o learner.Ordering) Gaps {
	minus := func(a, b learner.Range) learner.Range {
		return learner.Range{Low: a.Low - b.High, High: a.High - b.Low}
	}
	g := NewGaps(p)
	for c := range g.Candidates {
		g.Candidates[c] = minus(checker.Range(o.First, c), checker.Range(o.Second, c))
	}
	for l := range g.Background {
		g.Background[l] = minus(checker.BackgroundRange(o.First, l), checker.BackgroundRange(o.Second, l))
	}
	return g
}

// NewGaps returns gaps of zero.
func NewGaps(p *learner.Problem) Gaps {
	return Gaps{make([]learner.Range, len(p.Candidates)), make([]learner.Range, len(p.Levels))}
}

// alone returns the ways in which a level can turn out with only candidate c
// on it, or with nothing if c is noRule.
func (g Gaps) alone(level, c int) learner.Relation {
	total := g.Background[level]
	if c != noRule {
		total.Low += g.Candidates[c].Low
		total.High += g.Candidates[c].High
	}
	return total.Possible(learner.Range{})
}

// CandidateCost returns what a candidate costs in an example, be that in the
// matrix or not.
func CandidateCost(p *learner.Problem, example, c int) ground.Cost {
	if sets := p.AnswerSets(example); sets != nil {
		return sets.Candidates[c]
	}
	return ground.Cost{Constant: p.Candidates[c].Costs[example]}
}

// BackgroundCost is CandidateCost for the background of a level.
func BackgroundCost(p *learner.Problem, example, level int) ground.Cost {
	if sets := p.AnswerSets(example); sets != nil {
		return sets.Background[level]
	}
	if costs := p.Levels[level].Background; costs != nil {
		return ground.Cost{Constant: costs[example]}
	}
	return ground.Cost{}
}
