package audit

import (
	"context"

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
	err := parallel.For(ctx, threads, len(open), func(_, i int) (err error) {
		holds[open[i]], err = orderings[open[i]].holds(ctx)
		return err
	})
	return holds, err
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

func (o Ordering) holds(ctx context.Context) (bool, error) {
	if !o.Cautious {
		return o.holdsOfSomePair(ctx)
	}
	opposite := Ordering{First: o.First, Second: o.Second, Less: !o.Less, Equal: !o.Equal, Greater: !o.Greater}
	violated, err := opposite.holdsOfSomePair(ctx)
	return !violated, err
}

func (o Ordering) holdsOfSomePair(ctx context.Context) (bool, error) {
	if o.accepts(o.First.Costs, o.Second.Costs) {
		return true, nil
	}
	if o.Less {
		found, err := canBeat(ctx, o.First, o.Second, o.Equal)
		if found || err != nil {
			return found, err
		}
	}
	if o.Greater {
		return canBeat(ctx, o.Second, o.First, o.Equal)
	}
	if o.Equal && !o.Less {
		return canTie(ctx, o.First, o.Second)
	}
	return false, nil
}

// canBeat reports whether some answer set of a is preferred to some of b, or
// ties with it if that is enough. Then so it is with the best of a and the worst of b.
func canBeat(ctx context.Context, a, b *Example, orTie bool) (bool, error) {
	wanted := Ordering{Less: true, Equal: orTie}
	best, err := a.best(ctx)
	if err != nil {
		return false, err
	}
	if wanted.accepts(best, b.Costs) {
		return true, nil
	}
	worst, err := b.worst(ctx)
	if err != nil {
		return false, err
	}
	return wanted.accepts(best, worst), nil
}
