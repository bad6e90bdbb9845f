package table

import (
	"context"
	"math"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/scorecard"
)

// scorecardPairs is the most pairs that a search of default effort sees. Ten
// weights are known well enough long before that.
const scorecardPairs = 200_000

// scorecardWork grows with the pairs at first, since few of them cannot tell
// many cards apart, and then with the cost of one pass over the data.
func scorecardWork(table *body.Table, pairs int) float64 {
	const perPair, plateau, perPass = 1.5e6, 6e9, 4000
	pass := table.Items*len(table.Columns) + 10*pairs
	return max(min(perPair*float64(pairs), plateau), perPass*float64(min(pass, 5_000_000)))
}

func (f *fitter) scorecard(ctx context.Context, pairs []Pair) *search {
	seen := f.sample(pairs, int(min(scorecardPairs*max(f.Effort, 1), MaxPairs)))
	table := f.table()
	opts := scorecard.Options{MaxRules: f.MaxRules, Seed: f.Seed, Threads: f.Threads, Curve: f.Curve}
	opts.Work = int64(min(scorecardWork(table, len(seen))*f.Effort, math.MaxInt64/4))
	for _, r := range f.start {
		opts.Start = append(opts.Start, r.Body)
	}
	compact := make([]scorecard.Pair, len(seen))
	for i, p := range seen {
		compact[i] = scorecard.Pair{First: int32(p.First), Second: int32(p.Second), Label: int32(p.Label), Penalty: int32(p.penalty())}
	}
	cards := scorecard.Search(ctx, table, compact, opts)
	// Any theory but the empty one has a literal.
	found := &search{model: Scorecard, strategy: "scorecard", score: unknownScore, lowerBound: min(cards[0].Score, 1)}
	for _, card := range cards {
		found.bySize = append(found.bySize, card.Rules)
	}
	if len(seen) == len(pairs) {
		found.score = cards[len(cards)-1].Score
	}
	return found
}
