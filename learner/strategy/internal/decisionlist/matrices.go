package decisionlist

import (
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
)

// Matrices have a row for each move, and the same columns, which stand for the orderings.
type Matrices struct {
	Decided bitset.Matrix
	Wrong   bitset.Matrix // decided, and wrongly
	Fails   bitset.Matrix // uncovered if the move is the last one

	All      bitset.Set
	TieFails bitset.Set // uncovered if no move decides them
}

func newMatrices(moves int, weights []int64, tieFails bitset.Set) Matrices {
	t := Matrices{Decided: *bitset.NewMatrix(moves, weights)}
	t.Wrong = *t.Decided.Blank(moves)
	t.Fails = *t.Decided.Blank(moves)
	t.All = t.NewSet()
	t.TieFails = t.NewSet()
	t.Decided.Pack(t.All, bitset.Full(len(weights)))
	t.Decided.Pack(t.TieFails, tieFails)
	return t
}

func (t *Matrices) setRow(m int, outcome learner.Outcome) {
	decided := t.Decided.Row(m)
	wrong := t.Wrong.Row(m)
	fails := t.Fails.Row(m)
	t.Decided.Pack(decided, outcome.Decided)
	t.Wrong.Pack(wrong, outcome.Wrong)
	for w := range fails {
		fails[w] = wrong[w] | t.TieFails[w]&^decided[w]
	}
}

// Words returns the length of a row.
func (t *Matrices) Words() int { return t.Decided.Words() }

// NewSet returns an empty set of columns.
func (t *Matrices) NewSet() bitset.Set { return make(bitset.Set, t.Words()) }

// Weight returns the penalty of the orderings that are in both sets of columns.
func (t *Matrices) Weight(a, b bitset.Set) int64 { return t.Decided.WeightAnd(a, b) }

// Leave sets rest to what a move leaves open.
func (t *Matrices) Leave(rest, open bitset.Set, move int32) {
	decided := t.Decided.Row(int(move))
	rest, open = rest[:len(decided)], open[:len(decided)]
	for w, word := range decided {
		rest[w] = open[w] &^ word
	}
}
