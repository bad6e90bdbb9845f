package fit

import (
	"context"
	"math"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/fit/scorecard"
)

// scorecardPairs is the most pairs that a search of default effort sees. Ten
// weights are known well enough long before that.
const scorecardPairs = 200_000

// scorecardWork grows with the pairs at first, since few of them cannot tell
// many cards apart, and then with the cost of one pass over the data.
func scorecardWork(table *body.Table, pairs int) float64 {
	const (
		perPair = 1.5e6
		plateau = 6e9
		perPass = 4000
	)
	pass := table.Items*len(table.Columns) + 10*pairs
	return max(min(perPair*float64(pairs), plateau), perPass*float64(min(pass, 5_000_000)))
}

// Scorecard searches for several rules on one level.
func Scorecard(ctx context.Context, table *body.Table, pairs []body.Pair, opts Options) (*Result, error) {
	seen := sampleByEffort(pairs, scorecardPairs, opts)
	search := scorecard.Options{MaxRules: opts.MaxRules, Seed: opts.Seed, Threads: opts.Threads, Curve: opts.Curve}
	search.Work = int64(min(scorecardWork(table, len(seen))*opts.Effort, math.MaxInt64/4))
	for _, r := range opts.Start {
		search.Start = append(search.Start, r.Body)
	}
	cards := scorecard.Search(ctx, table, seen, search)
	// Any theory but the empty one has a literal.
	found := &Result{Strategy: "scorecard", Score: UnknownScore, LowerBound: min(cards[0].Score, 1)}
	for _, card := range cards {
		found.BySize = append(found.BySize, card.Rules)
	}
	if len(seen) == len(pairs) {
		found.Score = cards[len(cards)-1].Score
	}
	return found, nil
}
