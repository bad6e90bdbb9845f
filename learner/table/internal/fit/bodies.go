package fit

import (
	"cmp"
	"context"
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/rule"
)

const (
	// problemBytes bounds the candidates' costs and bitsets.
	problemBytes = 200 << 20
	// A brief trial has only trialBytes, but at least trialBodies.
	trialBytes  = 2 << 20
	trialBodies = 40
	// lexicographicCuts is the most places for a threshold in one column.
	lexicographicCuts = 16
)

// LexicographicBodies returns the bodies that Lexicographic chooses from.
func LexicographicBodies(ctx context.Context, table *body.Table, pairs []body.Pair, opts Options) []body.Body {
	bodies, _ := bodiesThatFit(ctx, table, sampleByEffort(pairs, lexicographicPairs, opts), false)
	return bodies
}

// bodiesThatFit returns each value and test, alone and in twos. If those would
// not fit in memory, it keeps the ones whose parts do best on their own.
func bodiesThatFit(
	ctx context.Context, table *body.Table, pairs []body.Pair, brief bool,
) (bodies []body.Body, complete bool) {
	var parts []body.Body
	for i, c := range table.Columns {
		if ctx.Err() != nil {
			return nil, false
		}
		if c.Categories == 0 && !c.Ignored {
			parts = append(parts, body.Value(i))
		}
		for _, t := range table.Tests(i, lexicographicCuts) {
			parts = append(parts, body.Of(t))
		}
	}
	// Each sign has a cost for each item, two bits for each pair, and its own fields.
	bytesPerBody := 2 * (8*table.Items + len(pairs)/4 + 128)
	limit := max(problemBytes/bytesPerBody, 1)
	if brief {
		limit = min(limit, max(trialBytes/bytesPerBody, trialBodies))
	}
	bodies, complete = combine(ctx, table, parts, limit)
	if !complete {
		parts = strongest(ctx, table, parts, pairs)
		bodies, _ = combine(ctx, table, parts[:min(len(parts), limit*2/3+1)], limit)
	}
	return bodies, complete
}

// combine returns the parts, then each joined with the earlier ones, up to limit bodies.
func combine(ctx context.Context, table *body.Table, parts []body.Body, limit int) (bodies []body.Body, complete bool) {
	bodies = slices.Clone(parts)
	var categories, values []body.Body
	for i, b := range parts {
		if len(bodies) > limit || ctx.Err() != nil {
			return bodies[:min(len(bodies), limit)], false
		}
		// Under the paper's bias, only a category and a value go together.
		var partners []body.Body
		switch tests := b.Tests(); {
		case table.Rich:
			partners = parts[:i]
		case len(tests) > 0 && tests[0].Op == rule.Is:
			partners = values
			categories = append(categories, b)
		default:
			partners = categories
			values = append(values, b)
		}
		for _, earlier := range partners {
			if both, ok := earlier.And(b); ok {
				bodies = append(bodies, both)
			}
		}
	}
	return bodies[:min(len(bodies), limit)], len(bodies) <= limit
}

// strongest sorts parts by how far each would lower the score on its own, as
// seen on an even spread of the pairs.
func strongest(ctx context.Context, table *body.Table, parts []body.Body, pairs []body.Pair) []body.Body {
	const enough = 5000
	gains := make(map[body.Body]int64, len(parts))
	costs := make([]int64, table.Items)
	for _, b := range parts {
		if ctx.Err() != nil {
			break
		}
		body.Evaluate(table, b.Term(), costs)
		var votes int64
		for i := 0; i < len(pairs); i += len(pairs)/enough + 1 {
			p := pairs[i]
			votes += int64(p.Penalty) * int64(p.Label) * int64(cmp.Compare(costs[p.First], costs[p.Second]))
		}
		gains[b] = max(votes, -votes)
	}
	slices.SortStableFunc(parts, func(a, b body.Body) int { return cmp.Compare(gains[b], gains[a]) })
	return parts
}
