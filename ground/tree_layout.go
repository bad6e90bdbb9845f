package ground

import (
	"math"
	"slices"

	"github.com/loas/loas/internal/graph"
)

// minDispatched is how many literals must differ only in their constants for an
// index to be quicker than trying each.
const minDispatched = 4

// finish lays out the drafts so that the children of a branch, and its conclusions, are adjacent.
func (t *treePlanner) finish() {
	var children, endings graph.Adjacency
	children.Build(len(t.drafts), func(add func(from, to int32)) {
		for i, d := range t.drafts[1:] {
			add(d.parent, int32(i+1))
		}
	})
	endings.Build(len(t.drafts), func(add func(from, to int32)) {
		for i, e := range t.endings {
			add(e.branch, int32(i))
		}
	})
	var branches arena[branch]
	conclusions := make([]conclusion, 0, len(t.endings))
	t.tree.branches = len(t.drafts)
	t.tree.moves = len(t.movePlanner.moves)
	t.tree.heads = int(t.heads)
	var layOut func(b *branch, number int32, depth int16)
	layOut = func(b *branch, number int32, depth int16) {
		t.machine.tick(1)
		from := len(conclusions)
		for _, i := range endings.Of(number) {
			conclusions = append(conclusions, t.endings[i].conclusion)
		}
		d := t.drafts[number]
		*b = branch{move: d.move, number: number, depth: depth, conclusions: conclusions[from:]}
		b.anchor = int16(d.anchor)
		b.lastAnchor = b.anchor
		plain, dispatched := t.splitByTemplate(children.Of(number))
		b.children = branches.take(len(plain) + len(dispatched))
		for i, child := range plain {
			layOut(&b.children[i], child, depth+1)
			b.lastAnchor = max(b.lastAnchor, b.children[i].lastAnchor)
		}
		for i, alike := range dispatched {
			general := t.drafts[alike[0]].move.general
			fork := &b.children[len(plain)+i]
			*fork = branch{kind: dispatchBranch, move: general, children: branches.take(len(alike))}
			b.lastAnchor = math.MaxInt16 // some constants will have no match, so it never finishes
			t.tree.slots = max(t.tree.slots, general.slots)
			for j, child := range alike {
				layOut(&fork.children[j], child, depth+1)
			}
		}
	}
	layOut(&t.tree.root, 0, 0)
}

// splitByTemplate reorders drafts, and returns each large set of them that differ only in constants, and the rest.
func (t *treePlanner) splitByTemplate(drafts []int32) (plain []int32, dispatched [][]int32) {
	if len(drafts) < minDispatched {
		return drafts, nil
	}
	generalOf := func(draft int32) int32 {
		if general := t.drafts[draft].move.general; general != nil {
			return general.number
		}
		return -1
	}
	slices.SortStableFunc(drafts, func(a, b int32) int { return int(generalOf(a) - generalOf(b)) })
	plain = drafts[:0]
	for len(drafts) > 0 {
		n := leadingRun(drafts, generalOf)
		if n >= minDispatched && generalOf(drafts[0]) >= 0 {
			alike := slices.Clone(drafts[:n])
			slices.SortFunc(alike, func(a, b int32) int {
				return slices.Compare(t.drafts[a].move.constants, t.drafts[b].move.constants)
			})
			dispatched = append(dispatched, alike)
		} else {
			plain = append(plain, drafts[:n]...)
		}
		drafts = drafts[n:]
	}
	return plain, dispatched
}
