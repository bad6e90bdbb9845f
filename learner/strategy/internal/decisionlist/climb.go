package decisionlist

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
	"github.com/loas/loas/learner/strategy/internal/descent"
)

// Climber improves lists by local search. It belongs to one goroutine.
type Climber struct {
	table *Table
	moves []int32 // every move

	meter *learner.Meter

	// By position in the list last scored, and one more for its end.
	open   []bitset.Set // the orderings that reach the position
	failed []bitset.Set // those of them that the rest of the list fails

	wrong, decidedAndFails []int64 // by move
}

// WordsPerWork is how many operations on the words of a table take about a nanosecond.
const WordsPerWork = 3

// NewClimber returns a climber that counts its work on a meter, and gives up once that stops.
func NewClimber(t *Table, meter *learner.Meter) *Climber {
	n := len(t.Moves)
	c := &Climber{
		table:           t,
		meter:           meter,
		moves:           make([]int32, n),
		wrong:           make([]int64, n),
		decidedAndFails: make([]int64, n),
	}
	for m := range c.moves {
		c.moves[m] = int32(m)
	}
	return c
}

func (c *Climber) charge(words int) { c.meter.Spend(int64(words / WordsPerWork)) }

// Score returns the score of a list, with hard orderings at the table's weight.
func (c *Climber) Score(list List) int64 {
	t := c.table
	for len(c.open) <= len(list) {
		c.open = append(c.open, t.NewSet())
		c.failed = append(c.failed, t.NewSet())
	}
	score := t.Floor
	copy(c.open[0], t.All)
	for i, m := range list {
		t.Leave(c.open[i+1], c.open[i], m)
		score += t.Moves[m].Length
	}
	copy(c.failed[len(list)], c.open[len(list)])
	c.failed[len(list)].And(t.TieFails)
	for i, m := range slices.Backward(list) {
		copy(c.failed[i], t.Wrong.Row(int(m)))
		c.failed[i].And(c.open[i])
		c.failed[i].Or(c.failed[i+1])
	}
	c.charge(4*(len(list)+1)*t.Words() + 200)
	return score + t.Weight(c.failed[0], t.All)
}

// Descend applies changes that lower the score until none is left.
// A change takes out at most one move and puts in at most one, anywhere.
func (c *Climber) Descend(list List) (List, int64) {
	score := c.Score(list)
	descent.Run(func() int { return len(list) }, func(out int) descent.Result {
		if c.meter.Stopped() {
			return descent.Stop
		}
		changed, changedScore := c.exchange(list, out, nil)
		if changedScore >= score {
			return descent.Unchanged
		}
		list = changed
		score = changedScore
		if out >= len(list)-1 {
			return descent.ImprovedAddNext
		}
		return descent.Improved
	})
	return list, score
}

// Kick returns a list near the given one: a few moves are gone and, if there is room, another has
// come in that does little harm.
func (c *Climber) Kick(list List, rng *rand.Rand) List {
	list = slices.Clone(list)
	for range rng.IntN(3) {
		if i := rng.IntN(len(list) + 1); i < len(list) && !c.table.Moves[list[i]].Forced {
			list = slices.Delete(list, i, i+1)
		}
	}
	list, _ = c.exchange(list, rng.IntN(max(len(list), 1)), rng)
	return list
}

// exchange takes out the move at position out, if there is one, and returns the best list that
// putting in at most one move gives. With rng, it puts in the best of a few random moves instead.
func (c *Climber) exchange(list List, out int, rng *rand.Rand) (List, int64) {
	t := c.table
	rest := slices.Clone(list)
	vacant := -1 // a forced level that has lost its move
	if out < len(list) {
		if t.Moves[list[out]].Forced {
			vacant = t.Level(list[out])
		}
		rest = slices.Delete(rest, out, out+1)
	}
	base := c.Score(rest)
	best := base
	bestAt := -1
	var bestMove int32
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
	for at, levels := range t.freeLevels(rest, vacant) {
		if levels.first > levels.last || c.meter.Stopped() {
			continue
		}
		for i, change := range c.insertions(moves, at) {
			m := moves[i]
			if score := base + change; score < best && t.nextLevel(m, levels.first-1, 1) <= levels.last {
				best = score
				bestAt = at
				bestMove = m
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
	t := c.table
	// The move answers for what it decides: it pays for the wrong ones, and the failures below go.
	changes := c.wrong[:len(moves)]
	t.Wrong.Weigh(changes, moves, c.open[at])
	t.Decided.Weigh(c.decidedAndFails, moves, c.failed[at])
	for i, m := range moves {
		changes[i] += t.Moves[m].Length - c.decidedAndFails[i]
	}
	c.charge(len(moves) * (t.Words() + 3))
	return changes
}

// A levelRange is empty if first > last.
type levelRange struct{ first, last int }

// freeLevels returns for each position in the list the levels that a move put in there could take.
// If a forced level is vacant, only that one counts.
func (t *Table) freeLevels(list List, vacant int) []levelRange {
	free := make([]levelRange, len(list)+1)
	free[len(list)].last = len(t.Forced) - 1
	for i, m := range list {
		free[i+1].first = t.nextLevel(m, free[i].first-1, 1) + 1
	}
	for i, m := range slices.Backward(list) {
		free[i].last = t.nextLevel(m, free[i+1].last+1, -1) - 1
	}
	if vacant >= 0 {
		for i, r := range free {
			free[i] = levelRange{max(r.first, vacant), min(r.last, vacant)}
		}
	}
	return free
}
