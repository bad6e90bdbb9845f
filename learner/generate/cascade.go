package generate

import (
	"fmt"
	"slices"
)

const cascadeRules = `kind(a;b;c).
top(X,H) :- col(X), H = #count { Y : start(X,Y,_) }.
1 { drop(X,K) : col(X), kind(K) } 1.
at(1,X,Y,K) :- start(X,Y,K).
at(1,X,H+1,K) :- drop(X,K), top(X,H).
link(R,X,Y,X,Y,K) :- at(R,X,Y,K).
link(R,X,Y,U2,V2,K) :- link(R,X,Y,U,V,K), at(R,U2,V2,K), |U-U2| + |V-V2| = 1.
size(R,X,Y,N) :- at(R,X,Y,K), N = #count { U,V : link(R,X,Y,U,V,K) }.
gone(R,X,Y) :- size(R,X,Y,N), N >= 3.
moved(R) :- gone(R,_,_).
at(R+1,X,Y-D,K) :- round(R), moved(R), at(R,X,Y,K), not gone(R,X,Y), D = #count { Z : gone(R,X,Z), Z < Y }.
rounds(N) :- N = #count { R : moved(R) }.

#modeo(1, rounds(var(n)), (positive)).
#weight(n).
#maxp(1).

`

const (
	tileKinds     = "abc"
	smallestGroup = 3 // of tiles that vanish
)

// tiles holds the kinds in each column, from the bottom up.
type tiles [][]byte

type cell struct{ x, y int }

// A drop is a move, with the number of rounds in which tiles then vanish.
type drop struct {
	atom   string
	rounds int
}

func cascade(b *builder, orderings int) { b.cascades(orderings, []int{4, 3, 3, 3, 2}, 3) }

// cascades writes one position, in which some drop lasts at least so many rounds.
// Each ordering prefers one drop to some drop other than it and up to two more.
func (b *builder) cascades(orderings int, heights []int, rounds int) {
	start, drops := b.position(heights, rounds)
	total := 1 // the tile that is dropped
	for x, column := range start {
		total += len(column)
		for y, kind := range column {
			b.line("start(%d,%d,%c).", x+1, y+1, kind)
		}
	}
	b.line("col(1..%d).\nround(1..%d).", len(start), total/smallestGroup+1)
	b.write(cascadeRules)
	b.hide([]string{"rounds(N)"}, "-N", 1, "N")

	for b.pairs < orderings {
		b.labelOpen(labelling{}, func() (first, second *openExample) {
			b.Shuffle(len(drops), func(i, j int) { drops[i], drops[j] = drops[j], drops[i] })
			first = &openExample{inclusions: []string{drops[0].atom}}
			first.observe(-drops[0].rounds)
			second = &openExample{}
			excluded := b.between(1, 3)
			for _, d := range drops[:excluded] {
				second.exclusions = append(second.exclusions, d.atom)
			}
			for _, d := range drops[excluded:] {
				second.observe(-d.rounds)
			}
			return first, second
		})
	}
}

// position draws tiles that are at rest, on which some drop does nothing and
// some lasts at least so many rounds.
func (b *builder) position(heights []int, rounds int) (tiles, []drop) {
	for {
		start := make(tiles, len(heights))
		for x, height := range heights {
			for range height {
				start[x] = append(start[x], tileKinds[b.IntN(len(tileKinds))])
			}
		}
		if start.rounds() > 0 {
			continue
		}
		drops := start.drops()
		idle := slices.ContainsFunc(drops, func(d drop) bool { return d.rounds == 0 })
		long := slices.ContainsFunc(drops, func(d drop) bool { return d.rounds >= rounds })
		if idle && long {
			return start, drops
		}
	}
}

func (t tiles) drops() []drop {
	var drops []drop
	for x := range t {
		for _, kind := range []byte(tileKinds) {
			after := slices.Clone(t)
			after[x] = append(slices.Clip(t[x]), kind)
			drops = append(drops, drop{atom: fmt.Sprintf("drop(%d,%c)", x+1, kind), rounds: after.rounds()})
		}
	}
	return drops
}

// rounds returns how many times groups vanish and the tiles above them fall.
func (t tiles) rounds() int {
	next := make(tiles, len(t))
	vanished := false
	for x, column := range t {
		for y, kind := range column {
			if t.group(cell{x, y}, kind, map[cell]bool{}) >= smallestGroup {
				vanished = true
			} else {
				next[x] = append(next[x], kind)
			}
		}
	}
	if !vanished {
		return 0
	}
	return 1 + next.rounds()
}

// group counts the unseen tiles of a kind that are joined to a cell.
func (t tiles) group(c cell, kind byte, seen map[cell]bool) int {
	inside := c.x >= 0 && c.x < len(t) && c.y >= 0 && c.y < len(t[c.x])
	if !inside || seen[c] || t[c.x][c.y] != kind {
		return 0
	}
	seen[c] = true
	size := 1
	for _, neighbour := range []cell{{c.x - 1, c.y}, {c.x + 1, c.y}, {c.x, c.y - 1}, {c.x, c.y + 1}} {
		size += t.group(neighbour, kind, seen)
	}
	return size
}
