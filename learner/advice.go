package learner

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/loas/loas/ground/syntax"
)

// SumFinder is a Strategy that has a quick search for hypotheses with several rules on a level.
// Learn uses it to say when Task.MultiWC would give a clearly better score.
type SumFinder interface {
	Strategy

	// QuickSums returns a strategy that takes matrices with MultiWC, and does its best within any budget.
	QuickSums() Strategy
}

// The first look for a better sum costs a few percent of compiling the task. Longer ones
// follow only for as long as each finds lower penalties.
const (
	firstLookCells  = 2500 // candidates times orderings, even on the smallest task
	firstLookShare  = 100  // of the cells of the whole task
	workPerCell     = 40
	longestLook     = 27 // times the first
	fewestOrderings = 48
	mostMultiples   = 8
)

// sumAdvisor looks for hypotheses with several rules on a level that beat a result with one.
type sumAdvisor struct {
	finder    SumFinder
	seed      uint64
	cells     int // of the first look
	lifted    *Problem
	firstLook func() (score, penalty int64)
}

// newSumAdvisor returns nil if there can be no advice. The first look does not depend on the
// result, so with a thread to spare it runs beside the search, until ctx ends.
func (c *compiledTask) newSumAdvisor(ctx context.Context, opts Options) *sumAdvisor {
	finder, ok := opts.Strategy.(SumFinder)
	isSoft := func(o Ordering) bool { return !o.Hard() }
	if !ok || !c.problem.IsDecisionList() || !slices.ContainsFunc(c.problem.Orderings, isSoft) {
		return nil
	}
	a := &sumAdvisor{finder: finder, seed: opts.Seed}
	a.cells = firstLookCells + len(c.problem.Candidates)*len(c.problem.Orderings)/firstLookShare
	a.firstLook = sync.OnceValues(func() (score, penalty int64) {
		a.lifted = c.shortestRules()
		return a.look(ctx, 1)
	})
	if opts.threads() > 1 {
		go a.firstLook()
	}
	return a
}

// look returns the score and penalty of the best sum that so many times the first look's work finds.
func (a *sumAdvisor) look(ctx context.Context, times int) (score, penalty int64) {
	lifted := a.lifted
	if len(lifted.Candidates) == 0 {
		return Infinite, Infinite
	}
	cells := times * a.cells
	sample := lifted.with(spread(lifted.Orderings, max(fewestOrderings, cells/len(lifted.Candidates))))
	work := workPerCell * max(cells, len(sample.Orderings)*len(sample.Candidates))
	run := newRun(Options{Work: int64(work), Threads: 1, Seed: a.seed})
	_ = a.finder.QuickSums().Search(ctx, sample, run) // what it found before any stop is still of use
	h, found := run.Best()
	score, err := lifted.NewChecker().Score(ctx, h)
	if !found || err != nil {
		return Infinite, Infinite
	}
	return score, score - lifted.Length(h)
}

// notes says if several rules on a level would clearly beat an optimal result with one.
// It rests on a hypothesis that it has found and scored.
func (a *sumAdvisor) notes(ctx context.Context, result *Result) []string {
	const leastGain = 3
	if a == nil || result.Status != Optimal || result.Penalty <= leastGain {
		return nil
	}
	clearlyBetter := result.Score - max(leastGain, result.Score/5)
	promising := result.Penalty
	score, penalty := a.firstLook()
	for times := 3; score > clearlyBetter; times *= 3 {
		if penalty >= promising || times > longestLook {
			return nil
		}
		promising = penalty - penalty/20
		score, penalty = a.look(ctx, times)
	}
	return []string{fmt.Sprintf(
		"--multi-wc, which allows several rules on a level, would lower the score from %d to %d or less",
		result.Score, score)}
}

// shortestRules returns the problem with MultiWC, and with only the shortest candidates that
// differ from each other. They get back some of the weights that the space omitted.
func (c *compiledTask) shortestRules() *Problem {
	p := c.problem
	lifted := p.Clone()
	lifted.MultiWC = true
	lifted.Candidates = nil
	shortest := Infinite
	for _, candidate := range p.Candidates {
		shortest = min(shortest, max(candidate.Length, 1))
	}
	seen := map[*int64]bool{} // equal columns are shared
	for i, candidate := range p.Candidates {
		if candidate.Length > shortest || seen[&candidate.Costs[0]] {
			continue
		}
		seen[&candidate.Costs[0]] = true
		lifted.Candidates = append(lifted.Candidates, candidate)
		if weight := c.space.Candidates[i].Rule.Weight; i < c.space.Generated && weight.Kind == syntax.Integer {
			lifted.Candidates = appendMultiples(lifted.Candidates, candidate, weight.Int, c.space.OmittedWeights)
		}
	}
	return lifted
}

// appendMultiples adds copies of a candidate that has some weight, with the first others of its sign.
func appendMultiples(candidates []Candidate, c Candidate, weight int, others []int) []Candidate {
	for _, other := range others[:min(len(others), mostMultiples)] {
		if weight == 0 || (other < 0) != (weight < 0) {
			continue
		}
		multiple := c
		multiple.Costs = make([]int64, len(c.Costs))
		for e, cost := range c.Costs {
			count := cost / int64(weight)
			if max(count, -count) > MaxCost/int64(max(other, -other)) {
				return candidates
			}
			multiple.Costs[e] = count * int64(other)
		}
		candidates = append(candidates, multiple)
	}
	return candidates
}

// spread returns at most so many orderings, from all over the list.
func spread(orderings []Ordering, count int) []Ordering {
	if count >= len(orderings) {
		return orderings
	}
	sample := make([]Ordering, count)
	for i := range sample {
		sample[i] = orderings[int64(i)*int64(len(orderings))/int64(count)]
	}
	return sample
}
