package board

import "github.com/loas/loas/learner"

// List is the moves of a hypothesis, highest first. It has one move for each forced level, and
// the others stand as high as they may.
type List []int32

// ListOf returns the list of a hypothesis that is sorted by level.
func (b *Board) ListOf(h learner.Hypothesis) List {
	var list List
	for level, forced := range b.Forced {
		candidate := NoCandidate
		if len(h) > 0 && h[0].Level == level {
			candidate, h = h[0].Candidate, h[1:]
		} else if !forced {
			continue
		}
		for m, move := range b.Moves {
			if move.Candidate == candidate && move.Levels.Has(level) {
				list = append(list, int32(m))
				break
			}
		}
	}
	return list
}

// Hypothesis returns the rules of a list.
func (b *Board) Hypothesis(list List) learner.Hypothesis {
	h := learner.Hypothesis{}
	level := -1
	for _, m := range list {
		level = b.nextLevel(m, level, 1)
		if c := b.Moves[m].Candidate; c != NoCandidate {
			h = append(h, learner.Rule{Candidate: c, Level: level})
		}
	}
	return h
}

// nextLevel returns the first level after from, going in the direction of step, on which a move
// may stand. If there is none, the result is out of range.
func (b *Board) nextLevel(move int32, from, step int) int {
	level := from + step
	for level >= 0 && level < len(b.Forced) && !b.Moves[move].Levels.Has(level) {
		level += step
	}
	return level
}

// Level returns the highest level on which a move may stand.
func (b *Board) Level(move int32) int { return b.nextLevel(move, -1, 1) }
