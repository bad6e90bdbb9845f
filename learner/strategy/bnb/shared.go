package bnb

import (
	"context"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
	"github.com/loas/loas/learner/strategy/internal/decisionlist"
)

// shared is what all threads of one search have in common.
type shared struct {
	table   *decisionlist.Table
	run     *learner.Run
	climber *decisionlist.Climber // for one thread at a time
	memo    memo
	hasher  hasher

	traits   []traits // by move
	moves    []int32  // every move, with twins next to each other
	families families
	// decidedTies has for each move what it decides among the orderings that a tie covers. Those are
	// usually few, so its rows are short.
	decidedTies *bitset.Matrix

	levels    int
	uniform   bool // every move may stand on every level
	hasForced bool
	shortest  int64 // the least length of a move
}

// traits are what the inner loops need to know of a move.
type traits struct {
	length int32
	twins  int32 // equal for moves that decide the same orderings, such as a rule and its opposite
	forced uint8 // 0 or 1
}

func newShared(ctx context.Context, p *learner.Problem, run *learner.Run) (*shared, error) {
	table, err := decisionlist.New(ctx, p, run)
	if err != nil {
		return nil, err
	}
	sh := &shared{
		table:    table,
		run:      run,
		hasher:   newHasher(table.Words()),
		families: findFamilies(table),
		levels:   len(table.Forced),
		uniform:  true,
		shortest: table.Hard,
	}
	meter := run.NewMeter(ctx)
	meter.Batch = 0 // a climber's steps are few and large
	sh.climber = decisionlist.NewClimber(table, meter)
	tieCovers := table.All.Clone()
	tieCovers.AndNot(table.TieFails)
	sh.decidedTies = table.Decided.Project(tieCovers)

	twins := make(map[fingerprint]int32, len(table.Moves))
	for m, move := range table.Moves {
		key := sh.hasher.of(table.Decided.Row(m))
		if _, seen := twins[key]; !seen {
			twins[key] = int32(m)
		}
		t := traits{length: int32(move.Length), twins: twins[key]}
		if move.Forced {
			t.forced = 1
			sh.hasForced = true
		}
		sh.moves = append(sh.moves, int32(m))
		sh.traits = append(sh.traits, t)
		sh.uniform = sh.uniform && move.Levels.Count() == sh.levels
		sh.shortest = min(sh.shortest, move.Length)
	}
	slices.SortStableFunc(sh.moves, func(a, b int32) int { return int(sh.traits[a].twins - sh.traits[b].twins) })
	if sh.uniform && !sh.hasForced {
		sh.levels = min(sh.affordable(sh.levels, table.Hard), len(table.Moves)) // no list needs a move twice
	}
	return sh, nil
}

// affordable returns how many of so many levels matter to scores below limit. If the levels are all
// alike, that is no more than the number of moves whose lengths add up to less.
func (sh *shared) affordable(height int, limit int64) int {
	if !sh.uniform || sh.hasForced || int64(height)*sh.shortest < limit {
		return height
	}
	return int(max(limit-1, 0) / max(sh.shortest, 1))
}

// allows reports whether a move may stand on the top one of so many levels.
func (sh *shared) allows(move int32, height int) bool {
	return sh.uniform || sh.table.Moves[move].Levels.Has(sh.levels-height)
}

// mayBeEmpty reports whether the top one of so many levels can do without a move.
func (sh *shared) mayBeEmpty(height int) bool { return !sh.table.Forced[sh.levels-height] }

// target returns the score to beat. Like all scores in the search, it leaves out the table's floor.
func (sh *shared) target() int64 { return min(sh.run.Target(), sh.table.Hard) - sh.table.Floor }

func (sh *shared) prove(bound int64) { sh.run.Prove(sh.table.Floor + min(bound, sh.target())) }

// descend offers the run what local search makes of a list.
func (sh *shared) descend(list decisionlist.List) {
	if list, score := sh.climber.Descend(list); score < sh.table.Hard {
		sh.run.Offer(sh.table.Hypothesis(list), score)
	}
}
