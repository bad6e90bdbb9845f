package fit

import (
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/lists"
)

// Ten rules are known well long before a search has seen this much.
const (
	sampleCells  = 300_000
	fewestItems  = 2_500
	mostItems    = 16_000
	fewestPairs  = 8_000
	pairsPerItem = 3
)

// sampleByEffort keeps so many pairs at the default effort, and more at a greater one.
func sampleByEffort(pairs []body.Pair, usual float64, opts Options) []body.Pair {
	limit := min(usual*max(opts.Effort, 1), float64(len(pairs)))
	return samplePairs(pairs, int(limit), opts.Seed)
}

// samplePairs returns all the pairs if there are at most limit, and otherwise that many.
func samplePairs(pairs []body.Pair, limit int, seed uint64) []body.Pair {
	if len(pairs) <= limit {
		return pairs
	}
	rng := rand.New(rand.NewPCG(seed, sampleStream))
	kept := make([]body.Pair, 0, limit)
	for i, p := range pairs {
		if rng.IntN(len(pairs)-i) < limit-len(kept) {
			kept = append(kept, p)
		}
	}
	return kept
}

// boundedPairs returns pairs among a bounded number of items. Small groups stay whole.
func boundedPairs(table *body.Table, data Data, units units, opts Options) []body.Pair {
	effort := min(max(opts.Effort, 1), 100)
	itemLimit := int(effort * float64(min(max(sampleCells/max(len(table.Columns), 1), fewestItems), mostItems)))
	pairs := slices.DeleteFunc(slices.Clone(data.Pairs), func(p body.Pair) bool { return p.First == p.Second })
	if items := len(itemsOf(pairs)); items > itemLimit {
		rng := rand.New(rand.NewPCG(opts.Seed, itemStream))
		sampled := units.of
		if units.count < itemLimit/100 {
			sampled = eachItem(table.Items).of
		}
		kept := make([]bool, table.Items)
		for unit := range kept {
			kept[unit] = rng.IntN(items) < itemLimit
		}
		among := slices.DeleteFunc(slices.Clone(pairs), func(p body.Pair) bool {
			return !kept[sampled[p.First]] || !kept[sampled[p.Second]]
		})
		// Where each item has few pairs, hardly any join two sampled ones.
		if len(among) < itemLimit/3 {
			among = samplePairs(pairs, itemLimit/2, opts.Seed)
		}
		pairs = among
	}
	if data.Choices {
		return pairs
	}
	return samplePairs(pairs, max(int(effort*fewestPairs), pairsPerItem*min(table.Items, itemLimit)), opts.Seed)
}

// itemsOf returns the items that are in some pair, in rising order.
func itemsOf(pairs []body.Pair) []int32 {
	var seen []bool
	for _, p := range pairs {
		if last := int(max(p.First, p.Second)); last >= len(seen) {
			seen = append(seen, make([]bool, last+1-len(seen))...)
		}
		seen[p.First] = true
		seen[p.Second] = true
	}
	var items []int32
	for item, used := range seen {
		if used {
			items = append(items, int32(item))
		}
	}
	return items
}

// sample is some pairs, with their items numbered anew, and their folds.
type sample struct {
	Data
	rows  []int32 // by item: its row in the whole table
	units units
	folds []body.Fold
}

func newSample(data Data, units units, pairs []body.Pair) *sample {
	s := &sample{Data: data, rows: itemsOf(pairs), units: units}
	s.Pairs = slices.Clone(pairs)
	for i, p := range pairs {
		first, _ := slices.BinarySearch(s.rows, p.First)
		second, _ := slices.BinarySearch(s.rows, p.Second)
		s.Pairs[i].First, s.Pairs[i].Second = int32(first), int32(second)
	}
	s.Scores = lists.Pick(data.Scores, s.rows)
	s.People = nil
	s.units = numberUnits(units.kind, lists.Pick(units.of, s.rows))
	return s
}
