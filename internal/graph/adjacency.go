package graph

import "github.com/loas/loas/internal/grow"

// Adjacency holds a list of numbers for each vertex, in one array.
type Adjacency struct {
	start []int32
	items []int32
}

// Build fills the lists from edges, which it calls twice. It reuses the memory of an earlier Build.
func (a *Adjacency) Build(vertices int, edges func(add func(from, to int32))) {
	// The starts are counted two places up and advanced one place up, which leaves them right.
	a.start = grow.Zeroed(a.start, vertices+2)
	edges(func(from, _ int32) { a.start[from+2]++ })
	for i := 2; i < len(a.start); i++ {
		a.start[i] += a.start[i-1]
	}
	a.items = grow.Zeroed(a.items, int(a.start[vertices+1]))
	edges(func(from, to int32) {
		a.items[a.start[from+1]] = to
		a.start[from+1]++
	})
}

// Vertices returns the number of lists.
func (a *Adjacency) Vertices() int { return len(a.start) - 2 }

// Of returns the list of a vertex, in the order in which its edges were added.
func (a *Adjacency) Of(vertex int32) []int32 { return a.items[a.start[vertex]:a.start[vertex+1]] }

// Reverse is Build with the edges of other turned round.
func (a *Adjacency) Reverse(vertices int, other *Adjacency) {
	a.Build(vertices, func(add func(from, to int32)) {
		for from := range int32(other.Vertices()) {
			for _, to := range other.Of(from) {
				add(to, from)
			}
		}
	})
}
