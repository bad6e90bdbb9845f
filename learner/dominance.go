package learner

import (
	"cmp"
	"context"
	"slices"

	"github.com/loas/loas/internal/parallel"
)

// distinctCandidates returns the candidates, shortest first, that are neither
// constant nor, with one rule per level, a copy of an earlier one. With MultiWC
// copies stay, since two of them on a level act as a doubled weight.
func (p *Problem) distinctCandidates() []int {
	programs := p.programs()
	var kept []int
	byHash := map[uint64][]int{}
	for _, c := range p.shortestFirst() {
		candidate := &p.Candidates[c]
		varies := slices.ContainsFunc(programs, func(q *CostedProgram) bool { return len(q.Candidates[c].Tuples) > 0 })
		if len(p.Levels) == 0 || !varies && p.constant(c) {
			continue
		}
		if !p.MultiWC && len(programs) == 0 {
			hash := hashWords(candidate.Costs)
			if slices.ContainsFunc(byHash[hash], func(earlier int) bool {
				other := &p.Candidates[earlier]
				return other.standsWherever(candidate, len(p.Levels)) && slices.Equal(other.Costs, candidate.Costs)
			}) {
				continue
			}
			byHash[hash] = append(byHash[hash], c)
		}
		kept = append(kept, c)
	}
	return kept
}

func (p *Problem) shortestFirst() []int {
	order := make([]int, len(p.Candidates))
	for c := range order {
		order[c] = c
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p.Candidates[a].Length, p.Candidates[b].Length) })
	return order
}

// programs returns the distinct programs of the examples with many answer sets.
func (p *Problem) programs() []*CostedProgram {
	var programs []*CostedProgram
	seen := map[*CostedProgram]bool{}
	for _, sets := range p.Many {
		if sets != nil && !seen[sets.CostedProgram] {
			seen[sets.CostedProgram] = true
			programs = append(programs, sets.CostedProgram)
		}
	}
	return programs
}

// constant reports whether a candidate with no open tuple costs the same everywhere.
func (p *Problem) constant(c int) bool {
	cost := func(e int) int64 {
		if sets := p.AnswerSets(e); sets != nil {
			return sets.Candidates[c].Constant
		}
		return p.Candidates[c].Costs[e]
	}
	for e := 1; e < p.Examples; e++ {
		if cost(e) != cost(0) {
			return false
		}
	}
	return true
}

func hashWords(words []int64) (hash uint64) {
	for _, w := range words {
		hash = mix(hash, uint64(w))
	}
	return hash
}

func mix(hash, word uint64) uint64 {
	const multiplier = 0x9e3779b97f4a7c15
	return (hash ^ hash>>29 ^ word) * multiplier
}

func (c *Candidate) standsWherever(other *Candidate, levels int) bool {
	if c.Levels == nil {
		return true
	}
	for level := range levels {
		if other.Allows(level) && !c.Allows(level) {
			return false
		}
	}
	return true
}

// maxRivals limits how many candidates each one is tested against, so that the
// test stays linear in a large space. The short ones come first, and dominate most.
const maxRivals = 512

// withoutDominated drops from a decision-list problem the candidates that
// never pay for themselves or that an earlier one can always replace.
//
// A level leaves each ordering right, wrong or to the levels below. Nothing
// beats right and nothing is worse than wrong. So if a is no longer than b, and
// on every ordering a is right, or b is wrong, or both tie, then putting a in
// the place of b never raises a score.
func (p *Problem) withoutDominated(ctx context.Context, threads int) (*Problem, error) {
	outcomes, err := p.outcomes(ctx, plainLevel, threads)
	if err != nil {
		return nil, err
	}
	dropped := make([]bool, len(outcomes))
	err = parallel.For(ctx, parallel.Worth(threads, len(outcomes)*min(len(outcomes), maxRivals)), len(outcomes), func(_, b int) error {
		dropped[b] = !p.meetsBackground(b) && (!p.paysOff(b, outcomes[b]) || p.hasRival(b, outcomes))
		return nil
	})
	if err != nil {
		return nil, err
	}
	var kept []int
	for c := range outcomes {
		if !dropped[c] {
			kept = append(kept, c)
		}
	}
	q := p.keeping(kept, p.Orderings)
	q.origin, q.describe = pick(p.origin, kept), p.describe
	q.cache.put(plainLevel, pick(outcomes, kept))
	return q, nil
}

// meetsBackground reports whether a candidate can share a level with
// background costs, where its own outcome does not tell what it does.
func (p *Problem) meetsBackground(c int) bool {
	for l, level := range p.Levels {
		if level.Background != nil && p.Candidates[c].Allows(l) {
			return true
		}
	}
	return false
}

// paysOff reports whether the orderings that a candidate gets right are worth
// more than its length. If not, removing it from a hypothesis never does harm.
func (p *Problem) paysOff(c int, outcome Outcome) bool {
	var gain int64
	for o := range outcome.Decided.All() {
		if outcome.Wrong.Has(o) {
			continue
		}
		gain += p.Orderings[o].Penalty
		if p.Orderings[o].Hard() || gain > p.Candidates[c].Length {
			return true
		}
	}
	return false
}

// hasRival relies on candidates being shortest first. A rival may itself be
// dropped, but only for a yet earlier one or for nothing at all.
func (p *Problem) hasRival(b int, outcomes []Outcome) bool {
	for a := range min(b, maxRivals) {
		if dominates(outcomes[a], outcomes[b]) && p.Candidates[a].standsWherever(&p.Candidates[b], len(p.Levels)) {
			return true
		}
	}
	return false
}

func dominates(a, b Outcome) bool {
	for w := range a.Decided {
		right := a.Decided[w] &^ a.Wrong[w]
		if (a.Decided[w]|b.Decided[w])&^(right|b.Wrong[w]) != 0 {
			return false
		}
	}
	return true
}
