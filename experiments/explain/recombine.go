package explain

import (
	"context"
	"fmt"
	"slices"

	"github.com/loas/loas/oracle"
)

const (
	// New items say more than further pairs of the same, but a few rows have only so much to give.
	pairsPerItem     = 3
	recombinedPerRow = 40
	// A new item takes each cell from its second parent with a chance that is drawn from 0 to mostCrossed.
	mostCrossed = 0.5
)

// recombine adds items to the sample that each take their cells from two rows of the
// sampler, and returns pairs among those and the rows. No new item equals another or a row.
func (e *Explainer) recombine(ctx context.Context, s *sample, sampler *pairSampler, pairs int) []Pair {
	const triesPerItem = 3
	random := sampler.random
	parents := sampler.distinct
	wanted := min(recombinedPerRow*len(parents), max(pairs/pairsPerItem, min(pairs, fewestPairs)))
	rows := sampler.shuffled()
	chosen := slices.Clone(rows[:min(len(rows), wanted/3)])
	others := rows[len(chosen):]

	known := map[uint64]bool{}
	for _, row := range e.rows {
		known[fingerprint(row)] = true
	}
	for try := 0; try < triesPerItem*wanted && len(chosen) < wanted && ctx.Err() == nil; try++ {
		first, second := parents[random.IntN(len(parents))], parents[random.IntN(len(parents))]
		item := make(oracle.Item, len(e.columns))
		blend(item, e.rows[first], e.rows[second], mostCrossed*random.Float64(), random)
		if key := fingerprint(item); !known[key] {
			known[key] = true
			chosen = append(chosen, len(s.rows))
			s.ids = append(s.ids, fmt.Sprintf("%s×%s #%d", s.ids[first], s.ids[second], len(s.rows)))
			s.rows = append(s.rows, item)
			s.parents = append(s.parents, [2]int{first, second})
		}
	}
	// A table with few columns may hold nearly every combination already.
	chosen = append(chosen, others[:min(len(others), wanted-len(chosen))]...)
	return sampler.among(chosen).draw(ctx, pairs)
}
