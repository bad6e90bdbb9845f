package bnb

import (
	"slices"

	"github.com/loas/loas/learner/internal/board"
)

// A view is the board's table, or a smaller one with only the moves and orderings that matter
// below some node.
type view struct {
	*board.Table
	moves  []int32  // by row, the move's number on the board
	traits []traits // by row
}

// traits are what the inner loops need to know of a move.
type traits struct {
	length int32
	twins  int32 // equal for moves that decide the same orderings, such as a rule and its opposite
	family uint8
	forced uint8 // 0 or 1
}

// wholeView returns the view of the whole board, and its rows with twins next to each other.
func wholeView(b *board.Board, h hasher, f families) (v *view, rows []int32) {
	v = &view{Table: &b.Table}
	first := make(map[fingerprint]int32, len(b.Moves))
	for m, move := range b.Moves {
		t := traits{length: int32(move.Length), twins: int32(m), family: f.of[m]}
		if move.Forced {
			t.forced = 1
		}
		key := h.of(b.Decided.Row(m))
		if twin, seen := first[key]; seen {
			t.twins = twin
		}
		first[key] = t.twins
		v.moves, v.traits = append(v.moves, int32(m)), append(v.traits, t)
	}
	rows = slices.Clone(v.moves)
	slices.SortStableFunc(rows, func(a, b int32) int { return int(v.traits[a].twins - v.traits[b].twins) })
	return v, rows
}

// pack gives an expanded node a view of its own, if shorter rows will repay the copying.
func (s *searcher) pack(n *node) {
	const minWords = 12
	v := n.view
	if v.Words() < minWords || 2*n.open.Count() > 64*v.Words() {
		return
	}
	own := &n.packed
	if own.Table == nil {
		own.Table = new(board.Table)
	}
	own.Project(v.Table, n.rows, n.open)
	own.moves, own.traits = own.moves[:0], own.traits[:0]
	for i, row := range n.rows {
		own.moves, own.traits = append(own.moves, v.moves[row]), append(own.traits, v.traits[row])
		n.rows[i] = int32(i)
	}
	s.spend(len(n.rows) * 8 * v.Words())
	n.view, n.open = own, append(n.open[:0], own.All...)
}
