package learner

import (
	"math"

	"github.com/loas/loas/ground"
)

// Profile is the costs of one answer set of one example. Like the Checker that
// it came from, it belongs to one goroutine.
type Profile struct {
	problem *Problem
	example int
	model   ground.Model // nil for an example in the matrix
	memo    []int64      // by candidate, then by level; filled on demand
}

const notEvaluated = math.MinInt64

func (p *Problem) newProfile(example int, model ground.Model) Profile {
	memo := make([]int64, len(p.Candidates)+len(p.Levels))
	for i := range memo {
		memo[i] = notEvaluated
	}
	return Profile{p, example, model, memo}
}

// Cost returns what a candidate costs in this answer set.
func (p Profile) Cost(candidate int) int64 {
	if p.model == nil {
		return p.problem.Candidates[candidate].Costs[p.example]
	}
	return p.evaluate(candidate, &p.problem.Many[p.example].Candidates[candidate])
}

// Background returns what the background costs on the level with that index.
func (p Profile) Background(level int) int64 {
	if p.model != nil {
		return p.evaluate(len(p.problem.Candidates)+level, &p.problem.Many[p.example].Background[level])
	}
	if costs := p.problem.Levels[level].Background; costs != nil {
		return costs[p.example]
	}
	return 0
}

func (p Profile) evaluate(slot int, cost *ground.Cost) int64 {
	if p.memo[slot] == notEvaluated {
		p.memo[slot] = cost.Of(p.model)
	}
	return p.memo[slot]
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
