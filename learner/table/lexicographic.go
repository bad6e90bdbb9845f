package table

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/table/internal/body"
)

const (
	// lexicographicWork is the default budget, in the learner's units.
	lexicographicWork = 4e9
	// lexicographicPairs is the most pairs that a search of default effort
	// sees. Five rules gain nothing from more.
	lexicographicPairs = 50_000
	// problemBytes bounds the candidates' costs and bitsets.
	problemBytes = 200 << 20
	// lexicographicCuts is the most places for a threshold in one column.
	lexicographicCuts = 16
)

// lexicographic hands the table to the learner as a matrix of costs.
func (f *fitter) lexicographic(ctx context.Context, pairs []Pair) (*search, error) {
	seen := f.lexicographicSample(pairs)
	table := f.table()
	bodies, complete := lexicographicBodies(ctx, table, seen)
	problem := &learner.Problem{Examples: table.Items, Orderings: orderings(seen)}
	var rules []body.Rule
	problem.Candidates, rules = candidates(ctx, table, bodies)
	complete = complete && ctx.Err() == nil

	opts := learner.Options{Strategy: f.Strategy, Threads: f.Threads, Seed: f.Seed, Start: startingList(rules, f.start, f.Levels)}
	if opts.Strategy == nil {
		opts.Strategy = auto.Strategy{}
	}
	if work := lexicographicWork * f.Effort; work < math.MaxInt64/2 {
		opts.Work = max(int64(work), 1)
	}
	best, result, err := solveList(ctx, problem, rules, f.Levels, opts)
	if err != nil {
		return nil, err
	}
	found := &search{model: Lexicographic, score: result.Score, strategy: result.Strategy, bySize: make([][]body.Rule, len(best)+1)}
	found.bySize[len(best)] = best
	if complete {
		found.lowerBound = result.LowerBound // more pairs can only raise a score
	}
	if len(seen) < len(pairs) {
		found.score = unknownScore
	}
	for size := 1; f.Curve && size < len(best); size++ {
		opts.Start = startingList(rules, best, size)
		opts.Work = (opts.Work + 1) / 2
		if found.bySize[size], _, err = solveList(ctx, problem, rules, size, opts); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (f *fitter) lexicographicSample(pairs []Pair) []Pair {
	return f.sample(pairs, int(min(lexicographicPairs*max(f.Effort, 1), MaxPairs)))
}

// solveList numbers the levels of the answer down to 1, without gaps.
func solveList(ctx context.Context, base *learner.Problem, rules []body.Rule, levels int, opts learner.Options) ([]body.Rule, *learner.Result, error) {
	problem := &learner.Problem{Examples: base.Examples, Candidates: base.Candidates, Orderings: base.Orderings}
	for priority := levels; priority > 0; priority-- {
		problem.Levels = append(problem.Levels, learner.Level{Priority: priority})
	}
	result, err := learner.Solve(ctx, problem, opts)
	if err != nil {
		return nil, nil, err
	}
	if !result.Found() {
		result.Score = unknownScore
	}
	list := make([]body.Rule, len(result.Hypothesis))
	for i, r := range result.Hypothesis {
		list[i] = rules[r.Candidate]
		list[i].Level = len(list) - i
	}
	return list, result, nil
}

func orderings(pairs []Pair) []learner.Ordering {
	orderings := make([]learner.Ordering, len(pairs))
	for i, p := range pairs {
		orderings[i] = learner.Ordering{First: p.First, Second: p.Second, Accept: learner.Relate(0, int64(p.Label)), Penalty: p.penalty()}
	}
	return orderings
}

// candidates gives both signs to each body that tells some items apart.
func candidates(ctx context.Context, table *body.Table, bodies []body.Body) ([]learner.Candidate, []body.Rule) {
	all := make([]learner.Candidate, 0, 2*len(bodies))
	rules := make([]body.Rule, 0, 2*len(bodies))
	n := table.Items
	store := make([]int64, 2*n*len(bodies))
	for _, b := range bodies {
		if ctx.Err() != nil {
			break
		}
		costs, rewards := store[:n:n], store[n:2*n:2*n]
		body.Evaluate(table, b, costs)
		var varies int64
		for i, cost := range costs {
			rewards[i] = -cost
			varies |= cost ^ costs[0]
		}
		if varies != 0 {
			length := int64(b.Length())
			all = append(all, learner.Candidate{Length: length, Costs: rewards}, learner.Candidate{Length: length, Costs: costs})
			rules = append(rules, body.Rule{Body: b, Weight: -1, Divisor: 1}, body.Rule{Body: b, Weight: 1, Divisor: 1})
			store = store[2*n:]
		}
	}
	return all, rules
}

// startingList keeps the first rules of start that are among the candidates.
func startingList(rules, start []body.Rule, levels int) learner.Hypothesis {
	var h learner.Hypothesis
	for _, s := range start {
		c := slices.IndexFunc(rules, func(r body.Rule) bool { return r.Body == s.Body && r.Weight > 0 == (s.Weight > 0) })
		if c >= 0 && len(h) < levels {
			h = append(h, learner.Rule{Candidate: c, Level: len(h)})
		}
	}
	return h
}

// lexicographicBodies returns each value and test, alone and in twos. If those
// would not fit in memory, it keeps the ones whose parts do best on their own.
func lexicographicBodies(ctx context.Context, table *body.Table, pairs []Pair) (bodies []body.Body, complete bool) {
	var parts []body.Body
	for i, c := range table.Columns {
		if c.Categories == 0 && !c.Ignored {
			parts = append(parts, body.Value(i))
		}
		for _, t := range table.Tests(i, lexicographicCuts) {
			parts = append(parts, body.Of(t))
		}
	}
	bytesPerBody := 2 * (8*table.Items + len(pairs)/4 + 128)
	limit := max(problemBytes/bytesPerBody, 1)
	if bodies, complete = combine(ctx, table, parts, limit); !complete {
		parts = strongest(ctx, table, parts, pairs)
		bodies, _ = combine(ctx, table, parts[:min(len(parts), limit*2/3+1)], limit)
	}
	return bodies, complete
}

func combine(ctx context.Context, table *body.Table, parts []body.Body, limit int) (bodies []body.Body, complete bool) {
	bodies = slices.Clone(parts)
	var categories, others []body.Body
	for _, b := range parts {
		if len(bodies) > limit || ctx.Err() != nil {
			return bodies[:min(len(bodies), limit)], false
		}
		// Under the paper's bias, only a category and a value go together.
		same, opposite := &others, categories
		if tests := b.Tests(); table.Rich {
			opposite = others
		} else if len(tests) > 0 && tests[0].Op == body.Is {
			same, opposite = &categories, others
		}
		for _, earlier := range opposite {
			if both, ok := earlier.And(b); ok {
				bodies = append(bodies, both)
			}
		}
		*same = append(*same, b)
	}
	return bodies[:min(len(bodies), limit)], len(bodies) <= limit
}

// strongest sorts parts by how far each would lower the score on its own, as
// seen on an even spread of the pairs.
func strongest(ctx context.Context, table *body.Table, parts []body.Body, pairs []Pair) []body.Body {
	const enough = 5000
	gains := make(map[body.Body]int64, len(parts))
	costs := make([]int64, table.Items)
	for _, b := range parts {
		if ctx.Err() != nil {
			break
		}
		body.Evaluate(table, b, costs)
		var votes int64
		for i := 0; i < len(pairs); i += len(pairs)/enough + 1 {
			p := pairs[i]
			votes += p.penalty() * int64(p.Label) * int64(cmp.Compare(costs[p.First], costs[p.Second]))
		}
		gains[b] = max(votes, -votes)
	}
	slices.SortStableFunc(parts, func(a, b body.Body) int { return cmp.Compare(gains[b], gains[a]) })
	return parts
}
