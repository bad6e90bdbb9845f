// Package problemtest makes problems so small that a test can try every hypothesis.
package problemtest

import (
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/learner"
)

// Matrix returns a random problem with one answer set per example. Some levels
// have background costs, and some candidates are tied to a level.
func Matrix(seed uint64, multiWC bool) *learner.Problem {
	rng := rand.New(rand.NewPCG(seed, 0))
	p := &learner.Problem{Examples: 6, MultiWC: multiWC}
	costs := func() []int64 {
		costs := make([]int64, p.Examples)
		for e := range costs {
			costs[e] = rng.Int64N(2) * (rng.Int64N(5) - 2)
		}
		return costs
	}
	levels := 1 + rng.IntN(3)
	if multiWC {
		levels = min(levels, 2)
	}
	for priority := levels; priority > 0; priority-- {
		level := learner.Level{Priority: priority}
		if rng.IntN(4) == 0 {
			level.Background = costs()
		}
		p.Levels = append(p.Levels, level)
	}
	for range 3 {
		c := learner.Candidate{Length: rng.Int64N(3), Costs: costs()}
		if rng.IntN(4) == 0 {
			c.Levels = []int{rng.IntN(levels)}
		}
		p.Candidates = append(p.Candidates, c)
	}
	for range 8 {
		p.Orderings = append(p.Orderings, learner.Ordering{
			First:   rng.IntN(p.Examples),
			Second:  rng.IntN(p.Examples),
			Accept:  learner.Relation(1 + rng.IntN(6)),
			Penalty: rng.Int64N(12),
		})
	}
	return p
}

// Hypotheses returns every hypothesis of p, each sorted by level.
func Hypotheses(p *learner.Problem) []learner.Hypothesis {
	all := []learner.Hypothesis{{}}
	for level := range p.Levels {
		for c, candidate := range p.Candidates {
			for _, h := range all {
				free := p.MultiWC || len(h) == 0 || h[len(h)-1].Level != level
				if free && candidate.Allows(level) {
					all = append(all, append(slices.Clip(h), learner.Rule{Candidate: c, Level: level}))
				}
			}
		}
	}
	return all
}

// NoisyList is a decision list of two to seven levels. It is too large for exhaustive search, and
// large enough that a linear relaxation seldom settles it.
func NoisyList(seed uint64) *learner.Problem {
	rng := rand.New(rand.NewPCG(seed, 0))
	p := &learner.Problem{Examples: 30}
	for priority := 2 + rng.IntN(6); priority > 0; priority-- {
		p.Levels = append(p.Levels, learner.Level{Priority: priority})
	}
	for range 25 {
		c := learner.Candidate{Length: rng.Int64N(4), Costs: make([]int64, p.Examples)}
		for range 2 + rng.IntN(10) {
			c.Costs[rng.IntN(p.Examples)] = rng.Int64N(5) - 2
		}
		p.Candidates = append(p.Candidates, c)
	}
	scale := []int64{1, 3, 1000, learner.MaxPenalty / 5}[rng.IntN(4)]
	for range 70 {
		o := learner.Ordering{First: rng.IntN(p.Examples), Second: rng.IntN(p.Examples), Accept: learner.Less}
		if rng.IntN(4) == 0 {
			o.Accept = learner.Relation(1 + rng.IntN(6))
		}
		if rng.IntN(30) > 0 {
			o.Penalty = 1 + rng.Int64N(4*scale)
		}
		p.Orderings = append(p.Orderings, o)
	}
	return p
}
