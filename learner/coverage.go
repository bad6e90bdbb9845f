package learner

import (
	"context"
	"strconv"
)

// Coverage is how a theory fares on a task's examples.
type Coverage struct {
	Length    int64
	Penalty   int64    // of the noisy examples in Uncovered
	Uncovered []string // ids, hard ones included
	Hard      []string // the hard ones among them

	Orderings, Covered int // how many orderings there are, and how many hold
}

// Score returns Length + Penalty, or Infinite if a hard example is uncovered.
func (c *Coverage) Score() int64 {
	if len(c.Hard) > 0 {
		return Infinite
	}
	return c.Length + c.Penalty
}

// Coverage scores h straight from the definition. It uses no bitset, bound or
// stored verdict, so it can audit a search; Checker.Score is the fast one.
func (p *Problem) Coverage(ctx context.Context, h Hypothesis) (*Coverage, error) {
	if err := p.admits(h); err != nil {
		return nil, err
	}
	totals := make([][]int64, len(p.Levels))
	for l, level := range p.Levels {
		totals[l] = make([]int64, p.Examples)
		copy(totals[l], level.Background)
	}
	for _, r := range h {
		for e, cost := range p.Candidates[r.Candidate].Costs {
			totals[r.Level][e] += cost
		}
	}
	judge := newJudge(p)
	coverage := &Coverage{Length: p.Length(h), Orderings: len(p.Orderings)}
	for i, o := range p.Orderings {
		covered := o.Accept.Has(relateTotals(totals, o.First, o.Second))
		if !p.Fixed(o) {
			verdict, err := judge.check(ctx, h, o)
			if err != nil {
				return nil, err
			}
			covered = verdict.Covered
		}
		if covered {
			coverage.Covered++
			continue
		}
		id := o.ID
		if id == "" {
			id = strconv.Itoa(i + 1)
		}
		coverage.Uncovered = append(coverage.Uncovered, id)
		coverage.Penalty += o.Penalty
		if o.Hard() {
			coverage.Hard = append(coverage.Hard, id)
		}
	}
	return coverage, nil
}

func relateTotals(totals [][]int64, first, second int) Relation {
	for _, level := range totals {
		if level[first] != level[second] {
			return Relate(level[first], level[second])
		}
	}
	return Equal
}
