package presolve

import (
	"cmp"
	"context"
	"slices"

	"github.com/loas/loas/learner/internal/costmodel"
)

// Candidate converts from learner.Candidate, which explains its fields.
type Candidate struct {
	Length int64
	Costs  []int64
	Levels []int
}

// Space is the candidates of a problem.
type Space struct {
	Candidates []Candidate
	Levels     int
	Many       costmodel.Many
}

// Distinct returns the candidates, shortest first, that are neither constant
// nor, with one rule per level, a copy of an earlier one. With multiWC copies
// stay, since two of them on a level act as a doubled weight.
func (s Space) Distinct(ctx context.Context, multiWC bool) ([]int, error) {
	if s.Levels == 0 {
		return nil, nil
	}
	programs := s.programs()
	var kept []int
	byHash := map[uint64][]int{}
	for _, c := range s.shortestFirst() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		hasOpenTuple := func(p *costmodel.CostedProgram) bool { return len(p.Candidates[c].Tuples) > 0 }
		if !slices.ContainsFunc(programs, hasOpenTuple) && s.constant(c) {
			continue
		}
		if !multiWC && len(programs) == 0 {
			costs := s.Candidates[c].Costs
			hash := costmodel.Hash(costs)
			isCopy := slices.ContainsFunc(byHash[hash], func(earlier int) bool {
				return s.standsWherever(earlier, c) && slices.Equal(s.Candidates[earlier].Costs, costs)
			})
			if isCopy {
				continue
			}
			byHash[hash] = append(byHash[hash], c)
		}
		kept = append(kept, c)
	}
	return kept, nil
}

func (s Space) shortestFirst() []int {
	order := make([]int, len(s.Candidates))
	for c := range order {
		order[c] = c
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(s.Candidates[a].Length, s.Candidates[b].Length)
	})
	return order
}

// programs returns the distinct programs of the examples with many answer sets.
func (s Space) programs() []*costmodel.CostedProgram {
	var programs []*costmodel.CostedProgram
	seen := map[*costmodel.CostedProgram]bool{}
	for _, sets := range s.Many {
		if sets != nil && !seen[sets.CostedProgram] {
			seen[sets.CostedProgram] = true
			programs = append(programs, sets.CostedProgram)
		}
	}
	return programs
}

// constant reports whether a candidate with no open tuple costs the same everywhere.
func (s Space) constant(c int) bool {
	costs := s.Candidates[c].Costs
	cost := func(example int) int64 {
		if sets := s.Many.Of(example); sets != nil {
			return sets.Candidates[c].Constant
		}
		return costs[example]
	}
	for example := 1; example < len(costs); example++ {
		if cost(example) != cost(0) {
			return false
		}
	}
	return true
}

func (s Space) allows(c, level int) bool {
	levels := s.Candidates[c].Levels
	return levels == nil || slices.Contains(levels, level)
}

// standsWherever reports whether candidate a may stand on every level that b may.
func (s Space) standsWherever(a, b int) bool {
	if s.Candidates[a].Levels == nil {
		return true
	}
	for level := range s.Levels {
		if s.allows(b, level) && !s.allows(a, level) {
			return false
		}
	}
	return true
}
