// Package loops finds the positive loops of a ground program.
package loops

import (
	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/graph"
)

// Find gives positive numbers to the cyclic components of the positive
// dependency graph. It returns each atom's component, 0 for an atom on no loop,
// and nil if there is no loop.
func Find(p *ground.Program) []int32 {
	if onlyLooksBack(p) {
		return nil
	}
	// Rules are nodes too, which keeps the graph linear in size, and gives
	// every cycle at least two nodes.
	nodes := p.Atoms + 1 + len(p.Rules)
	var edges graph.Adjacency
	edges.Build(nodes, func(add func(from, to int32)) {
		for i := range p.Rules {
			r := &p.Rules[i]
			rule := int32(p.Atoms + 1 + i)
			for _, a := range r.Head {
				add(int32(a), rule)
			}
			for _, l := range r.Body {
				if l > 0 && len(r.Head) > 0 {
					add(rule, int32(l))
				}
			}
		}
	})
	part, count := graph.Components(nodes, edges.Of)
	if int(count) == nodes {
		return nil
	}
	sizes := make([]int32, count)
	for _, id := range part {
		sizes[id]++
	}
	component := part[:p.Atoms+1]
	for a, id := range component {
		component[a] = 0
		if sizes[id] > 1 {
			component[a] = id + 1
		}
	}
	return component
}

// onlyLooksBack reports whether no atom is derived after a rule has read it,
// which is how the grounder writes most programs that have no loop.
func onlyLooksBack(p *ground.Program) bool {
	read := make([]bool, p.Atoms+1)
	for i := range p.Rules {
		r := &p.Rules[i]
		if len(r.Head) == 0 {
			continue
		}
		for _, l := range r.Body {
			if l > 0 {
				read[l] = true
			}
		}
		for _, a := range r.Head {
			if read[a] {
				return false
			}
		}
	}
	return true
}
