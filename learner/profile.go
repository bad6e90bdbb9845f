package learner

import (
	"github.com/loas/loas/learner/internal/check"
)

// Profile is the costs of one answer set of one example. Like the Checker that
// it came from, it belongs to one goroutine.
type Profile struct {
	problem *Problem
	example int
	witness *check.Witness // nil for an example in the matrix
}

// Cost returns what a candidate costs in this answer set.
func (p Profile) Cost(candidate int) int64 {
	if p.witness != nil {
		return p.witness.Cost(candidate)
	}
	return p.problem.Candidates[candidate].Costs[p.example]
}

// Background returns what the background costs on the level with that index.
func (p Profile) Background(level int) int64 {
	if p.witness != nil {
		return p.witness.Background(level)
	}
	if costs := p.problem.Levels[level].Background; costs != nil {
		return costs[p.example]
	}
	return 0
}

// Total returns what h and the background cost on the level with that index.
func (p Profile) Total(h Hypothesis, level int) int64 {
	total := p.Background(level)
	for _, r := range h {
		if r.Level == level {
			total += p.Cost(r.Candidate)
		}
	}
	return total
}

// Compare returns how p's costs stand to other's under h, and the index of the
// level that decides it: one past the last, for a tie.
func (p Profile) Compare(h Hypothesis, other Profile) (Relation, int) {
	for level := range p.problem.Levels {
		if r := Relate(p.Total(h, level), other.Total(h, level)); r != Equal {
			return r, level
		}
	}
	return Equal, len(p.problem.Levels)
}
