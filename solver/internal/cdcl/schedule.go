package cdcl

import "math/bits"

// schedule says when to restart and when to delete learned clauses.
//
// The search alternates between two modes (Oh, 2015). The focused one restarts
// as soon as it learns worse clauses than usual, which suits refutations. The
// stable one restarts seldom, which suits finding models and random problems.
type schedule struct {
	conflicts int64

	stable     bool
	modeLength int64
	nextSwitch int64

	recentGlue  float64
	usualGlue   float64
	lastRestart int64
	restarts    uint64 // in stable mode

	reductions    int64
	nextReduction int64
}

// Lengths are in conflicts.
const (
	shuffleAfter    = 100
	firstModeLength = 1000
	stableRestart   = 512 // times the Luby sequence
	focusedRestart  = 5
	restartMargin   = 1.25 // how much worse than usual the recent glue must be
	firstReduction  = 2000
	reductionGrowth = 100

	stableDecay  = 0.95
	focusedDecay = 0.92
)

func newSchedule() schedule {
	return schedule{modeLength: firstModeLength, nextSwitch: firstModeLength, nextReduction: firstReduction}
}

func (c *schedule) noteConflict(glue int) {
	const recentWindow, usualWindow = 32, 8192
	c.conflicts++
	c.recentGlue += (float64(glue) - c.recentGlue) / float64(min(c.conflicts, recentWindow))
	c.usualGlue += (float64(glue) - c.usualGlue) / float64(min(c.conflicts, usualWindow))
}

func (c *schedule) decay() float64 {
	if c.stable {
		return stableDecay
	}
	return focusedDecay
}

// takeRestart reports whether a restart is due, and if so counts it as made.
func (c *schedule) takeRestart() bool {
	since := c.conflicts - c.lastRestart
	switch {
	case c.conflicts >= c.nextSwitch:
		c.switchMode()
	case c.stable && since >= stableRestart*luby(c.restarts+1):
		c.restarts++
	case !c.stable && since >= focusedRestart && c.recentGlue > restartMargin*c.usualGlue:
	default:
		return false
	}
	c.lastRestart = c.conflicts
	return true
}

func (c *schedule) switchMode() {
	if c.stable {
		c.modeLength += c.modeLength / 2
	}
	c.stable = !c.stable
	c.nextSwitch = c.conflicts + c.modeLength
}

// takeReduction reports whether a reduction is due, and if so counts it as made.
func (c *schedule) takeReduction() bool {
	if c.conflicts < c.nextReduction {
		return false
	}
	c.reductions++
	c.nextReduction = c.conflicts + firstReduction + reductionGrowth*c.reductions
	return true
}

// luby returns term n, from 1, of the sequence 1 1 2 1 1 2 4 1 1 2 ...
func luby(n uint64) int64 {
	for {
		half := uint64(1) << (bits.Len64(n) - 1)
		if n == 2*half-1 {
			return int64(half)
		}
		n -= half - 1
	}
}
