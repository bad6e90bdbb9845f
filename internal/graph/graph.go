// Package graph finds the cycles of directed graphs.
package graph

// Graph lists, for each vertex, those that it leads to.
type Graph [][]int32

// Link adds an edge.
func (g Graph) Link(from, to int) { g[from] = append(g[from], int32(to)) }

// Components is the function of that name, for g.
func (g Graph) Components() (part []int32, count int32) {
	return Components(len(g), func(v int32) []int32 { return g[v] })
}

// Components numbers the strongly connected components, each after all that it
// leads to. It is Tarjan's algorithm with its own stack, as paths can be long.
func Components(vertices int, successors func(int32) []int32) (part []int32, count int32) {
	type frame struct{ vertex, edge, number int32 }
	const (
		unseen     = 0  // in low
		unfinished = -1 // in part
	)
	var (
		low     = make([]int32, vertices)
		path    []frame
		waiting []int32
		seen    int32
	)
	part = make([]int32, vertices)
	enter := func(v int32) {
		seen++
		low[v] = seen
		part[v] = unfinished
		path = append(path, frame{v, 0, seen})
		waiting = append(waiting, v)
	}
	for root := range vertices {
		if low[root] == unseen {
			enter(int32(root))
		}
		for len(path) > 0 {
			top := &path[len(path)-1]
			v := top.vertex
			if out := successors(v); int(top.edge) < len(out) {
				next := out[top.edge]
				if low[next] == unseen {
					enter(next)
					continue
				}
				top.edge++
				if part[next] == unfinished {
					low[v] = min(low[v], low[next])
				}
				continue
			}
			if low[v] == top.number {
				for part[v] == unfinished {
					part[waiting[len(waiting)-1]] = count
					waiting = waiting[:len(waiting)-1]
				}
				count++
			}
			path = path[:len(path)-1]
		}
	}
	return part, count
}
