package sat

import (
	"errors"
	"math/bits"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/graph"
)

// ErrHeadCycle reports a disjunction two of whose atoms depend positively on
// each other. No formula of modest size has the answer sets of such programs.
var ErrHeadCycle = errors.New("a disjunctive head has two atoms on one positive loop")

// AddStaticProgram is [Solver.AddProgram] for a formula that another solver will
// read, so the clauses alone must rule out unfounded loops: each atom on a loop
// gets a rank, and needs support from lower ranks (Janhunen, 2004).
func (f *Formula) AddStaticProgram(p *ground.Program, when Lit) (*Copy, error) {
	c := f.addCompletion(p, when)
	component := findLoops(p)
	if component == nil {
		return c, nil
	}
	sizes := map[int32]uint{}
	for _, id := range component {
		sizes[id]++
	}
	ranks := make([][]Lit, p.Atoms+1)
	for a, id := range component {
		if id != 0 {
			ranks[a] = f.NewLits(bits.Len(sizes[id] - 1))
		}
	}
	supports := make([][]Lit, p.Atoms+1)
	for i := range p.Rules {
		r := &p.Rules[i]
		for _, a := range r.Head {
			if component[a] == 0 {
				continue
			}
			for _, h := range r.Head {
				if !r.Choice && h != a && component[h] == component[a] {
					return nil, ErrHeadCycle
				}
			}
			body := c.body(r, func(l ground.Lit) Lit {
				if l > 0 && component[l] == component[a] {
					return f.And(c.Lit(l), f.bitsLess(ranks[l], ranks[a]))
				}
				return c.Lit(l)
			})
			supports[a] = append(supports[a], c.support(r, body, func(h ground.Atom) bool { return h == a }))
		}
	}
	for a, id := range component {
		if id != 0 {
			f.Add(append(supports[a], c.atoms[a].Not())...)
		}
	}
	return c, nil
}

// findLoops gives positive numbers to the cyclic components of the positive dependency
// graph. It returns each atom's component, 0 for an atom on no loop, and nil if
// there is no loop.
func findLoops(p *ground.Program) []int32 {
	// Rules are nodes too, which keeps the graph linear in size, and gives
	// every cycle at least two nodes.
	nodes := p.Atoms + 1 + len(p.Rules)
	var edges adjacency
	edges.build(nodes, func(add func(from, to int32)) {
		for i, r := range p.Rules {
			rule := int32(p.Atoms + 1 + i)
			for _, a := range r.Head {
				add(int32(a), rule)
			}
			for _, l := range r.Body {
				if l > 0 {
					add(rule, int32(l))
				}
			}
		}
	})

	part, count := graph.Components(nodes, edges.of)
	if int(count) == nodes {
		return nil
	}
	sizes := make([]int32, count)
	for _, id := range part {
		sizes[id]++
	}
	component := part[:p.Atoms+1]
	for a, id := range component {
		if component[a] = 0; sizes[id] > 1 {
			component[a] = id + 1
		}
	}
	return component
}

// adjacency holds a list of numbers for each node, in one array.
type adjacency struct {
	start, items []int32
}

// build fills the lists from edges, which it calls twice.
func (a *adjacency) build(nodes int, edges func(add func(from, to int32))) {
	a.start = zeroed(a.start, nodes+2)
	edges(func(from, _ int32) { a.start[from+2]++ })
	for i := 2; i < len(a.start); i++ {
		a.start[i] += a.start[i-1]
	}
	a.items = zeroed(a.items, int(a.start[nodes+1]))
	edges(func(from, to int32) {
		a.items[a.start[from+1]] = to
		a.start[from+1]++
	})
}

func (a *adjacency) of(node int32) []int32 { return a.items[a.start[node]:a.start[node+1]] }

// zeroed returns n zero values, in buffer if it is large enough.
func zeroed[T any](buffer []T, n int) []T { return append(buffer[:0], make([]T, n)...) }
