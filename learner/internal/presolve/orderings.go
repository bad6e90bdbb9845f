// Package presolve shrinks a problem before the search, and keeps its optimum.
// It merges orderings, drops candidates that some optimal hypothesis does
// without, and finds hard orderings that contradict each other.
package presolve

import "github.com/loas/loas/learner/internal/costmodel"

// MergeOrderings puts each ordering in one normal form, joins equal ones and
// drops those that always hold. It overwrites its argument.
func MergeOrderings(orderings []costmodel.Ordering, many costmodel.Many) []costmodel.Ordering {
	type key struct {
		first, second int32
		accept        costmodel.Relation
		cautious      bool
	}
	index := make(map[key]int, len(orderings))
	merged := orderings[:0]
	for _, o := range orderings {
		o = normalForm(o, many)
		if o.Accept == costmodel.Always {
			continue
		}
		k := key{first: int32(o.First), second: int32(o.Second), accept: o.Accept, cautious: o.Cautious}
		switch at, seen := index[k]; {
		case !seen:
			index[k] = len(merged)
			merged = append(merged, o)
		case isHard(o) || isHard(merged[at]):
			merged[at].Penalty = 0
		default:
			merged[at].Penalty += o.Penalty
		}
	}
	return merged
}

func normalForm(o costmodel.Ordering, many costmodel.Many) costmodel.Ordering {
	if o.First > o.Second {
		o.First, o.Second = o.Second, o.First
		o.Accept = o.Accept.Mirror()
	}
	if !many.Fixed(o) {
		return o
	}
	o.Cautious = false
	switch {
	case o.First != o.Second:
	case o.Accept.Has(costmodel.Equal):
		o.Accept = costmodel.Always
	default:
		o.Accept = 0
	}
	return o
}

func isHard(o costmodel.Ordering) bool { return o.Penalty == 0 }
