package fit

import (
	"context"
	"math"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/table/internal/body"
)

const (
	// lexicographicWork is the default budget, in the learner's units.
	lexicographicWork = 4e9 / 3
	// lexicographicPairs is the most pairs that a search of default effort
	// sees. Five rules gain nothing from more.
	lexicographicPairs = 50_000
)

// Lexicographic searches for one rule on each level. It hands the table to the
// learner as a matrix of costs.
func Lexicographic(ctx context.Context, table *body.Table, pairs []body.Pair, opts Options) (*Result, error) {
	seen := sampleByEffort(pairs, lexicographicPairs, opts)
	bodies, complete := bodiesThatFit(ctx, table, seen, opts.brief)
	list := &decisionList{base: &learner.Problem{Examples: table.Items, Orderings: orderings(seen)}}
	list.addCandidates(ctx, table, bodies)
	complete = complete && ctx.Err() == nil

	search := learner.Options{Strategy: opts.Strategy, Threads: opts.Threads, Seed: opts.Seed}
	if search.Strategy == nil {
		search.Strategy = auto.Strategy{}
	}
	if work := lexicographicWork * opts.Effort; work < math.MaxInt64/2 {
		search.Work = max(int64(work), 1)
	}
	best, result, err := list.solve(ctx, opts.Levels, opts.Start, search)
	if err != nil {
		return nil, err
	}
	found := &Result{Lexicographic: true, Score: UnknownScore, Strategy: result.Strategy, BySize: prefixes(best)}
	found.Levels = opts.Levels
	if complete {
		found.LowerBound = result.LowerBound // more pairs can only raise a score
	}
	if result.Found() && len(seen) == len(pairs) {
		found.Score = result.Score
	}
	for size := 1; opts.Curve && size < len(best) && ctx.Err() == nil; size++ {
		search.Work = (search.Work + 1) / 2
		found.BySize[size].Rules, _, err = list.solve(ctx, size, best, search)
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// prefixes returns the theory of the first k rules, for each k from 0.
func prefixes(rules []body.Rule) []body.Theory {
	theories := make([]body.Theory, len(rules)+1)
	for size := range theories {
		theories[size].Rules = rules[:size]
	}
	return theories
}

// decisionList holds what the problems for any number of levels share.
type decisionList struct {
	base  *learner.Problem // without levels
	rules []body.Rule      // by candidate
}

// solve numbers the levels of the answer down to 1, without gaps.
func (d *decisionList) solve(
	ctx context.Context, levels int, start []body.Rule, opts learner.Options,
) ([]body.Rule, *learner.Result, error) {
	problem := d.base.Clone()
	for priority := levels; priority > 0; priority-- {
		problem.Levels = append(problem.Levels, learner.Level{Priority: priority})
	}
	opts.Start = d.hypothesis(start, levels)
	result, err := learner.Solve(ctx, problem, opts)
	if err != nil {
		return nil, nil, err
	}
	rules := make([]body.Rule, len(result.Hypothesis))
	for i, r := range result.Hypothesis {
		rules[i] = d.rules[r.Candidate]
		rules[i].Level = len(rules) - i
	}
	return rules, result, nil
}

func orderings(pairs []body.Pair) []learner.Ordering {
	orderings := make([]learner.Ordering, len(pairs))
	for i, p := range pairs {
		orderings[i] = learner.Ordering{
			First:   int(p.First),
			Second:  int(p.Second),
			Accept:  learner.Relate(0, int64(p.Label)),
			Penalty: int64(p.Penalty),
		}
	}
	return orderings
}

// addCandidates gives each allowed sign to each body that tells some items apart.
func (d *decisionList) addCandidates(ctx context.Context, table *body.Table, bodies []body.Body) {
	if ctx.Err() != nil {
		return
	}
	d.base.Candidates = slices.Grow(d.base.Candidates, 2*len(bodies))
	d.rules = slices.Grow(d.rules, 2*len(bodies))
	n := table.Items
	store := make([]int64, 2*n*len(bodies))
	for _, b := range bodies {
		if ctx.Err() != nil {
			return
		}
		costs := store[:n:n]
		body.Evaluate(table, b.Term(), costs)
		sign, monotone := table.RewardSign(b.Term())
		if !monotone || !slices.ContainsFunc(costs, func(cost int64) bool { return cost != costs[0] }) {
			continue
		}
		rewards := store[n : 2*n : 2*n]
		for i, cost := range costs {
			rewards[i] = -cost
		}
		if sign >= 0 {
			d.add(b, -1, rewards)
		}
		if sign <= 0 {
			d.add(b, 1, costs)
		}
		store = store[2*n:]
	}
}

func (d *decisionList) add(b body.Body, weight int64, costs []int64) {
	d.base.Candidates = append(d.base.Candidates, learner.Candidate{Length: int64(b.Length()), Costs: costs})
	d.rules = append(d.rules, body.Rule{Term: b.Term(), Weight: weight, Divisor: 1})
}

// hypothesis keeps the first rules that are among the candidates, whatever the size of their weights.
func (d *decisionList) hypothesis(rules []body.Rule, levels int) learner.Hypothesis {
	var h learner.Hypothesis
	for _, wanted := range rules {
		candidate := slices.IndexFunc(d.rules, func(r body.Rule) bool {
			return r.Term == wanted.Term && (r.Weight > 0) == (wanted.Weight > 0)
		})
		if candidate >= 0 && len(h) < levels {
			h = append(h, learner.Rule{Candidate: candidate, Level: len(h)})
		}
	}
	return h
}
