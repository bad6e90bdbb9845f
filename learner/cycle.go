package learner

import (
	"slices"

	"github.com/loas/loas/internal/graph"
)

// contradiction returns hard orderings that no costs at all can satisfy, as
// rising indexes, or nil. A search could take for ever to find that out.
//
// Pick one answer set of each example. Any hypothesis ranks them, and a Fixed or
// cautious ordering holds of that ranking. So examples that are each no worse
// than the other, by a chain of such orderings, must tie.
func (p *Problem) contradiction() []int {
	var binding []int
	for i, o := range p.Orderings {
		if o.Hard() && (o.Cautious || p.Fixed(o)) {
			binding = append(binding, i)
		}
	}
	if len(binding) == 0 {
		return nil
	}
	alike := p.alikeExamples()
	chains := chainGraph{make(graph.Graph, p.Examples), make([][]int, p.Examples)}
	for _, i := range binding {
		o := p.Orderings[i]
		if !o.Accept.Has(Greater) {
			chains.link(alike[o.First], alike[o.Second], i)
		}
		if !o.Accept.Has(Less) {
			chains.link(alike[o.Second], alike[o.First], i)
		}
	}
	part, _ := chains.Components()
	for _, i := range binding {
		o := p.Orderings[i]
		if a, b := alike[o.First], alike[o.Second]; part[a] == part[b] && !o.Accept.Has(Equal) {
			cycle := slices.Concat([]int{i}, chains.shortest(a, b), chains.shortest(b, a))
			slices.Sort(cycle)
			return slices.Compact(cycle)
		}
	}
	return nil
}

// alikeExamples maps each example to the first that no cost tells it apart from.
func (p *Problem) alikeExamples() []int {
	var columns [][]int64
	for _, c := range p.Candidates {
		columns = append(columns, c.Costs)
	}
	for _, level := range p.Levels {
		if level.Background != nil {
			columns = append(columns, level.Background)
		}
	}
	hashes := make([]uint64, p.Examples)
	for _, column := range columns {
		for e, cost := range column {
			hashes[e] = mix(hashes[e], uint64(cost))
		}
	}
	alike, firstWith := make([]int, p.Examples), map[uint64]int{}
	for e, hash := range hashes {
		if alike[e] = e; p.AnswerSets(e) != nil {
			continue
		}
		if first, seen := firstWith[hash]; seen {
			alike[e] = first
		} else {
			firstWith[hash] = e
		}
	}
	for _, column := range columns { // equal hashes are only a guess
		for e, first := range alike {
			if column[e] != column[first] {
				alike[e] = e
			}
		}
	}
	return alike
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
		for i, next := range g.Graph[queue[0]] {
			if _, seen := reached[int(next)]; !seen {
				reached[int(next)], queue = step{queue[0], g.orderings[queue[0]][i]}, append(queue, int(next))
			}
		}
	}
	var orderings []int
	for at := to; at != from; at = reached[at].from {
		orderings = append(orderings, reached[at].ordering)
	}
	return orderings
}
