package audit

import (
	"context"
	"maps"
	"slices"

	"github.com/loas/loas/internal/parallel"
)

// Ordering compares two examples, of which a nil one has no answer set.
type Ordering struct {
	First, Second        *Example
	Less, Equal, Greater bool // the outcomes that it accepts
	Cautious             bool
}

// Orderings reports for each ordering whether it holds.
func Orderings(ctx context.Context, orderings []Ordering, threads int) ([]bool, error) {
	holds := make([]bool, len(orderings))
	var open []int
	for i, o := range orderings {
		switch {
		case o.First == nil || o.Second == nil:
			holds[i] = o.Cautious // there is no pair to satisfy or to violate it
		case o.First.open == nil && o.Second.open == nil:
			holds[i] = o.accepts(o.First.Costs, o.Second.Costs)
		default:
			open = append(open, i)
		}
	}
	if len(open) == 0 {
		return holds, nil
	}
	priorities := prioritiesOf(orderings, open)
	comparers := make([]comparer, min(threads, len(open)))
	for i := range comparers {
		comparers[i].priorities = priorities
	}
	err := parallel.For(ctx, len(comparers), len(open), func(worker, i int) (err error) {
		holds[open[i]], err = orderings[open[i]].holds(ctx, &comparers[worker])
		return err
	})
	return holds, err
}

// prioritiesOf returns the priorities in the orderings with those indexes, falling.
func prioritiesOf(orderings []Ordering, indexes []int) []int {
	found := map[int]bool{}
	for _, i := range indexes {
		for _, c := range slices.Concat(orderings[i].First.Costs, orderings[i].Second.Costs) {
			found[c.Priority] = true
		}
	}
	priorities := slices.Sorted(maps.Keys(found))
	slices.Reverse(priorities)
	return priorities
}

func (o Ordering) accepts(first, second Costs) bool {
	switch compare(first, second) {
	case -1:
		return o.Less
	case 0:
		return o.Equal
	}
	return o.Greater
}

func (o Ordering) acceptsSome(firsts, seconds []answerSet) bool {
	for _, first := range firsts {
		for _, second := range seconds {
			if o.accepts(first.costs, second.costs) {
				return true
			}
		}
	}
	return false
}

func (o Ordering) holds(ctx context.Context, c *comparer) (bool, error) {
	if !o.Cautious {
		return c.somePair(ctx, o)
	}
	opposite := Ordering{First: o.First, Second: o.Second, Less: !o.Less, Equal: !o.Equal, Greater: !o.Greater}
	violated, err := c.somePair(ctx, opposite)
	return !violated, err
}
