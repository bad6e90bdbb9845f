package presolve

import (
	"context"
	"slices"

	"github.com/loas/loas/internal/graph"
	"github.com/loas/loas/learner/internal/costmodel"
)

// Examples is all that can tell two examples apart.
type Examples struct {
	Count   int
	Columns [][]int64 // the costs, by example, of each candidate and background level
	Many    costmodel.Many
}

// Contradiction returns hard orderings that no costs at all can satisfy, as
// rising indexes, or nil. A search could take for ever to find that out.
//
// Pick one answer set of each example. Any hypothesis ranks them, and a fixed or
// cautious ordering holds of that ranking. So examples that are each no worse
// than the other, by a chain of such orderings, must tie.
func (e Examples) Contradiction(ctx context.Context, orderings []costmodel.Ordering) ([]int, error) {
	var binding []int
	for i, o := range orderings {
		if isHard(o) && (o.Cautious || e.Many.Fixed(o)) {
			binding = append(binding, i)
		}
	}
	if len(binding) == 0 {
		return nil, nil
	}
	alike, err := e.alike(ctx)
	if err != nil {
		return nil, err
	}
	chains := chainGraph{make(graph.Graph, e.Count), make([][]int, e.Count)}
	for _, i := range binding {
		o := orderings[i]
		if !o.Accept.Has(costmodel.Greater) {
			chains.link(alike[o.First], alike[o.Second], i)
		}
		if !o.Accept.Has(costmodel.Less) {
			chains.link(alike[o.Second], alike[o.First], i)
		}
	}
	component, _ := chains.Components()
	for _, i := range binding {
		o := orderings[i]
		a, b := alike[o.First], alike[o.Second]
		if component[a] == component[b] && !o.Accept.Has(costmodel.Equal) {
			cycle := slices.Concat([]int{i}, chains.shortest(a, b), chains.shortest(b, a))
			slices.Sort(cycle)
			return slices.Compact(cycle), nil
		}
	}
	return nil, nil
}

// alike maps each example to the first that no cost tells it apart from.
func (e Examples) alike(ctx context.Context) ([]int, error) {
	hashes := make([]uint64, e.Count)
	for _, column := range e.Columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for example, cost := range column {
			hashes[example] = costmodel.ExtendHash(hashes[example], cost)
		}
	}
	alike := make([]int, e.Count)
	firstWith := map[uint64]int{}
	for example, hash := range hashes {
		alike[example] = example
		if e.Many.Of(example) != nil {
			continue
		}
		if first, seen := firstWith[hash]; seen {
			alike[example] = first
		} else {
			firstWith[hash] = example
		}
	}
	for _, column := range e.Columns { // equal hashes are only a guess
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for example, first := range alike {
			if column[example] != column[first] {
				alike[example] = example
			}
		}
	}
	return alike, nil
}

// chainGraph leads from an example to those that it must be no worse than.
type chainGraph struct {
	graph.Graph
	orderings [][]int // behind each edge
}

func (g chainGraph) link(from, to, ordering int) {
	g.Link(from, to)
	g.orderings[from] = append(g.orderings[from], ordering)
}

// shortest returns the orderings along a shortest path, which must exist.
func (g chainGraph) shortest(from, to int) []int {
	type step struct{ from, ordering int }
	reached := map[int]step{from: {}}
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for i, next := range g.Graph[at] {
			if _, seen := reached[int(next)]; !seen {
				reached[int(next)] = step{at, g.orderings[at][i]}
				queue = append(queue, int(next))
			}
		}
	}
	var orderings []int
	for at := to; at != from; at = reached[at].from {
		orderings = append(orderings, reached[at].ordering)
	}
	return orderings
}
