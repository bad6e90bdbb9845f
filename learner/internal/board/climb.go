package board

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/learner/bitset"
)

// Climber improves lists by local search. It belongs to one goroutine.
type Climber struct {
	board *Board
	moves []int32 // every move

	spend   func(work int64) bool
	stopped bool

	// By position in the list last scored, and one more for its end.
	open   []bitset.Set // the orderings that reach the position
	failed []bitset.Set // those of them that the rest of the list fails

	wrong, decidedAndFails []int64 // by move
}

// NewClimber returns a climber that reports its work to spend, and gives up once that returns false.
func NewClimber(b *Board, spend func(work int64) bool) *Climber {
	n := len(b.Moves)
	c := &Climber{board: b, spend: spend, moves: make([]int32, n), wrong: make([]int64, n), decidedAndFails: make([]int64, n)}
	for m := range c.moves {
		c.moves[m] = int32(m)
	}
	return c
}

func (c *Climber) charge(work int) { c.stopped = !c.spend(int64(work)) || c.stopped }

// Score returns the score of a list, with hard orderings at the board's weight.
func (c *Climber) Score(list List) int64 {
	b := c.board
	for len(c.open) <= len(list) {
		c.open, c.failed = append(c.open, b.NewSet()), append(c.failed, b.NewSet())
	}
	score := b.Floor
	copy(c.open[0], b.All)
	for i, m := range list {
		b.Leave(c.open[i+1], c.open[i], m)
		score += b.Moves[m].Length
	}
	copy(c.failed[len(list)], c.open[len(list)])
	c.failed[len(list)].And(b.TieFails)
	for i, m := range slices.Backward(list) {
		copy(c.failed[i], b.Wrong.Row(int(m)))
		c.failed[i].And(c.open[i])
		c.failed[i].Or(c.failed[i+1])
	}
	c.charge(4*(len(list)+1)*b.Words() + 200)
	return score + b.Weight(c.failed[0], b.All)
}

// Descend applies changes that lower the score until none is left.
// A change takes out at most one move and puts in at most one, anywhere.
func (c *Climber) Descend(list List) (List, int64) {
	score := c.Score(list)
	for out, stale := len(list), 0; stale <= len(list) && !c.stopped; out-- {
		if out < 0 || out > len(list) {
			out = len(list)
		}
		stale++
		if changed, s := c.exchange(list, out, nil); s < score {
			if list, score, stale = changed, s, 0; out >= len(list)-1 {
				out = 0 // try another plain insertion next
			}
		}
	}
	return list, score
}

// Kick returns a list near the given one: a few moves are gone and, if there is room, another has
// come in that does little harm.
func (c *Climber) Kick(list List, rng *rand.Rand) List {
	list = slices.Clone(list)
	for range rng.IntN(3) {
		if i := rng.IntN(len(list) + 1); i < len(list) && !c.board.Moves[list[i]].Forced {
			list = slices.Delete(list, i, i+1)
		}
	}
	list, _ = c.exchange(list, rng.IntN(max(len(list), 1)), rng)
	return list
}

// exchange takes out the move at position out, if there is one, and returns the best list that
// putting in at most one move gives. With rng, it puts in the best of a few random moves instead.
func (c *Climber) exchange(list List, out int, rng *rand.Rand) (List, int64) {
	b := c.board
	rest, vacant := slices.Clone(list), -1
	if out < len(list) {
		if b.Moves[list[out]].Forced {
			vacant = b.Level(list[out])
		}
		rest = slices.Delete(rest, out, out+1)
	}
	base := c.Score(rest)
	best, bestAt, bestMove := base, -1, int32(0)
	if vacant >= 0 || rng != nil {
		best = math.MaxInt64
	}
	moves := c.moves
	if rng != nil && len(moves) > 0 {
		moves = make([]int32, 1+rng.IntN(1+len(moves)/8))
		for i := range moves {
			moves[i] = rng.Int32N(int32(len(c.moves)))
		}
	}
	for at, room := range b.rooms(rest, vacant) {
		if room.first > room.last || c.stopped {
			continue
		}
		for i, change := range c.insertions(moves, at) {
			m := moves[i]
			if score := base + change; score < best && b.nextLevel(m, room.first-1, 1) <= room.last {
				best, bestAt, bestMove = score, at, m
			}
		}
	}
	switch {
	case bestAt >= 0:
		return slices.Insert(rest, bestAt, bestMove), best
	case vacant >= 0:
		return list, c.Score(list)
	}
	return rest, base
}

// insertions returns how the score of the list last scored changes if each move goes in at a position.
func (c *Climber) insertions(moves []int32, at int) []int64 {
	b := c.board
	// The move answers for what it decides: it pays for the wrong ones, and the failures below go.
	changes := c.wrong[:len(moves)]
	b.Wrong.Weigh(changes, moves, c.open[at])
	b.Decided.Weigh(c.decidedAndFails, moves, c.failed[at])
	for i, m := range moves {
		changes[i] += b.Moves[m].Length - c.decidedAndFails[i]
	}
	c.charge(len(moves) * (b.Words() + 3))
	return changes
}

// A room is a range of levels, empty if first > last.
type room struct{ first, last int }

// rooms returns for each position in the list the levels that a move put in there could take.
// If a forced level is vacant, only that one counts.
func (b *Board) rooms(list List, vacant int) []room {
	rooms := make([]room, len(list)+1)
	rooms[len(list)].last = len(b.Forced) - 1
	for i, m := range list {
		rooms[i+1].first = b.nextLevel(m, rooms[i].first-1, 1) + 1
	}
	for i, m := range slices.Backward(list) {
		rooms[i].last = b.nextLevel(m, rooms[i+1].last+1, -1) - 1
	}
	if vacant >= 0 {
		for i, r := range rooms {
			rooms[i] = room{max(r.first, vacant), min(r.last, vacant)}
		}
	}
	return rooms
}
