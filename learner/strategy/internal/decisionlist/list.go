package decisionlist

import "github.com/loas/loas/learner"

// List is the moves of a hypothesis, highest first. It has one move for each forced level, and
// the others stand as high as they may.
type List []int32

// ListOf returns the list of a hypothesis that is sorted by level.
func (t *Table) ListOf(h learner.Hypothesis) List {
	var list List
	for level, forced := range t.Forced {
		candidate := NoCandidate
		if len(h) > 0 && h[0].Level == level {
			candidate = h[0].Candidate
			h = h[1:]
		} else if !forced {
			continue
		}
		for m, move := range t.Moves {
			if move.Candidate == candidate && move.Levels.Has(level) {
				list = append(list, int32(m))
				break
			}
		}
	}
	return list
}

// Hypothesis returns the rules of a list.
func (t *Table) Hypothesis(list List) learner.Hypothesis {
	h := learner.Hypothesis{}
	level := -1
	for _, m := range list {
		level = t.nextLevel(m, level, 1)
		if c := t.Moves[m].Candidate; c != NoCandidate {
			h = append(h, learner.Rule{Candidate: c, Level: level})
		}
	}
	return h
}

// nextLevel returns the first level after from, going in the direction of step, on which a move
// may stand. If there is none, the result is out of range.
func (t *Table) nextLevel(move int32, from, step int) int {
	level := from + step
	for level >= 0 && level < len(t.Forced) && !t.Moves[move].Levels.Has(level) {
		level += step
	}
	return level
}

// Level returns the highest level on which a move may stand.
func (t *Table) Level(move int32) int { return t.nextLevel(move, -1, 1) }
