package table

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/loas/loas/internal/preference"
	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/task"
)

// Label says which item of a pair is preferred. It prints as the operator between
// their costs, and is the type that black boxes answer with.
type Label = preference.Label

// The labels have the numbers that files and black boxes use.
const (
	Second = preference.Second // -1
	Tie    = preference.Tie    // 0
	First  = preference.First  // 1
)

// LabelOf returns the label of two items with these scores, higher being better.
func LabelOf(first, second float64) Label { return preference.ByScore(first, second) }

// Pair is a labelled comparison of two rows of a table of items.
type Pair struct {
	First, Second int
	Label         Label
	Penalty       int // what a theory pays for another label; 0 stands for 1
}

func (p Pair) penalty() int64 { return int64(max(p.Penalty, 1)) }

// MaxPenalty is the largest penalty of a pair. Their sum stays far inside 64 bits.
const MaxPenalty = 1_000_000_000

// MaxPairs is the most pairs that Fit takes, ten times what fits in a spreadsheet.
const MaxPairs = 10_000_000

func checkPairs(items *Items, pairs []Pair) error {
	if len(pairs) > MaxPairs {
		return fmt.Errorf("there are %d pairs, and the most is %d", len(pairs), MaxPairs)
	}
	for i, p := range pairs {
		switch {
		case min(p.First, p.Second) < 0 || max(p.First, p.Second) >= items.Len():
			return fmt.Errorf("pair %d compares rows %d and %d, but there are %d items",
				i, p.First, p.Second, items.Len())
		case p.Label < Second || p.Label > First:
			return fmt.Errorf("pair %d has the label %d, not 1, 0 or -1", i, p.Label)
		case p.Penalty < 0 || p.Penalty > MaxPenalty:
			return fmt.Errorf("pair %d has the penalty %d, outside 0 to %d", i, p.Penalty, MaxPenalty)
		}
	}
	return nil
}

// compact returns checked pairs in the form that the searches take.
func compact(pairs []Pair) []body.Pair {
	small := make([]body.Pair, len(pairs))
	for i, p := range pairs {
		small[i] = body.Pair{
			First:   int32(p.First),
			Second:  int32(p.Second),
			Label:   p.Label,
			Penalty: int32(p.penalty()),
		}
	}
	return small
}

// PairIDs returns the names that a task gives to the pairs with these indexes:
// o1 for the first, and so on.
func PairIDs(indexes []int) []string {
	ids := make([]string, len(indexes))
	for i, index := range indexes {
		ids[i] = task.PairID(index)
	}
	return ids
}

// Scored is a row of a table of items with its place in one ranking. A higher
// score is better, and equal scores tie.
type Scored struct {
	Item  int
	Score float64
}

// MaxImpliedPairs is about the most pairs that PairsOf returns. One ranking of
// 1,400 items has that many.
const MaxImpliedPairs = 1_000_000

// PairsOf returns the pairs within each ranking, and how many there are. Past
// MaxImpliedPairs it returns a random sample of them.
func PairsOf(rankings [][]Scored, seed uint64) (pairs []Pair, total int64) {
	pairsIn := func(ranking []Scored) int64 { return int64(len(ranking)) * int64(len(ranking)-1) / 2 }
	for _, ranking := range rankings {
		total += pairsIn(ranking)
	}
	add := func(a, b Scored) {
		pairs = append(pairs, Pair{First: a.Item, Second: b.Item, Label: LabelOf(a.Score, b.Score)})
	}
	const impliedStream = 2 // of the seed; fitting uses those below it
	rng := rand.New(rand.NewPCG(seed, impliedStream))
	// Geometric gaps give each pair the same chance without visiting them all.
	gap := func() int {
		if total <= MaxImpliedPairs {
			return 0
		}
		return int(rng.ExpFloat64() / -math.Log1p(-MaxImpliedPairs/float64(total)))
	}
	skip := gap()
	for _, ranking := range rankings {
		for i, first := range ranking {
			later := ranking[i+1:]
			for ; skip < len(later); skip += 1 + gap() {
				add(first, later[skip])
			}
			skip -= len(later)
		}
	}
	return pairs, total
}
