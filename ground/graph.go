package ground

// graph lists, for each vertex, those that it needs.
type graph [][]int32

func (g graph) link(from, to int) { g[from] = append(g[from], int32(to)) }

// components numbers the strongly connected components, each after all that it
// needs. It is Tarjan's algorithm with its own stack, as paths can be long.
func (g graph) components() (part []int32, count int32) {
	type frame struct{ vertex, edge, number int32 }
	const unseen, unfinished = 0, -1
	var (
		low     = make([]int32, len(g))
		path    []frame
		waiting []int32
		seen    int32
	)
	part = make([]int32, len(g))
	enter := func(v int32) {
		seen++
		low[v], part[v] = seen, unfinished
		path, waiting = append(path, frame{v, 0, seen}), append(waiting, v)
	}
	for root := range g {
		if low[root] == unseen {
			enter(int32(root))
		}
		for len(path) > 0 {
			top := &path[len(path)-1]
			v := top.vertex
			if int(top.edge) < len(g[v]) {
				next := g[v][top.edge]
				if low[next] == unseen {
					enter(next)
					continue
				}
				if top.edge++; part[next] == unfinished {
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
