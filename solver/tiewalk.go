package solver

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver/internal/cdcl"
)

// tieWalk looks for a tie among answer sets that differ by one cost at a time.
//
// A search under the equation learns little from its conflicts, since sums
// propagate only near their ends. But costs seldom take many values, so two sets
// of answer sets with costs close together soon share one. The walk steers the
// costs of the two sides together, and remembers all that each side has had.
type tieWalk struct {
	finder      *TieFinder
	sides       [2]Costed
	assumptions []cdcl.Lit
	differences []*Objective // by level
	seen        [2]map[string]ground.Model

	// Where it stands.
	trail []cdcl.Lit
	gaps  []int64 // by level: the first side's cost less the second's
	held  []cdcl.Lit
	moves []cdcl.Lit // each would narrow a gap, if nothing else changed
}

const (
	// One step in this many is taken even if it widens the gap.
	stepsPerEscape = 16

	// rememberedAtoms keeps the answer sets of a walk to some megabytes.
	rememberedAtoms = 8 << 20
)

// run walks for about so much work. It can find a tie, but never shows that there is none.
func (w *tieWalk) run(ctx context.Context, budget int64) (pair Pair, found bool, err error) {
	engine := &w.finder.solver.engine
	rng := rand.New(rand.NewPCG(uint64(budget), uint64(engine.Work())))
	w.seen = [2]map[string]ground.Model{{}, {}}
	lastWork := engine.Work() + budget
	for !found && err == nil && engine.Work() < lastWork {
		assumptions := w.assumptions
		if w.trail != nil {
			if len(w.moves) == 0 {
				break
			}
			assumptions = append(slices.Clip(assumptions), w.moves[rng.IntN(len(w.moves))])
			w.preferCurrent(rng)
		}
		_, err = engine.Solve(ctx, assumptions, (lastWork-engine.Work())/4+1, func() {
			pair, found = w.visit(rng.IntN(stepsPerEscape) == 0)
		})
	}
	return pair, found && err == nil, err
}

// preferCurrent has the next search keep as much of the current answer sets as it can.
func (w *tieWalk) preferCurrent(rng *rand.Rand) {
	engine := &w.finder.solver.engine
	for _, l := range w.trail {
		engine.Prefer(l)
	}
	rng.Shuffle(len(w.held), func(i, j int) { w.held[i], w.held[j] = w.held[j], w.held[i] })
	engine.Promote(w.held)
	engine.Charge(len(w.trail))
}

// visit takes in the engine's assignment, and moves there if that narrows the gaps or is an escape.
func (w *tieWalk) visit(escape bool) (pair Pair, found bool) {
	s := &w.finder.solver
	pair = w.finder.readPair()
	models := [2]ground.Model{pair.Low, pair.High}
	gaps := make([]int64, len(w.differences))
	var keys [2]string
	for side, sign := range [2]int64{1, -1} {
		var key []byte
		for level, costs := range w.sides[side].Levels {
			total := s.NewObjective(costs...).Of(models[side])
			gaps[level] += sign * total
			key = binary.AppendVarint(key, total)
		}
		keys[side] = string(key)
		if len(w.seen[side])*len(s.atoms) > rememberedAtoms {
			clear(w.seen[side])
		}
		w.seen[side][keys[side]] = models[side]
	}
	if high, known := w.seen[1][keys[0]]; known {
		return Pair{pair.Low, high}, true
	}
	if low, known := w.seen[0][keys[1]]; known {
		return Pair{low, pair.High}, true
	}
	if w.trail == nil || escape || distance(gaps) <= distance(w.gaps) {
		w.moveHere(gaps)
	}
	return Pair{}, false
}

func distance(gaps []int64) (total float64) {
	for _, gap := range gaps {
		total += float64(max(gap, -gap))
	}
	return total
}

func (w *tieWalk) moveHere(gaps []int64) {
	engine := &w.finder.solver.engine
	w.gaps = gaps
	w.trail = append(w.trail[:0], engine.Trail()...)
	w.held = w.held[:0]
	w.moves = w.moves[:0]
	for level, difference := range w.differences {
		terms := difference.tupleSum().terms
		for _, t := range terms {
			if engine.Level(t.Lit) <= len(w.assumptions) {
				continue
			}
			move, change := t.Lit, t.Weight
			if engine.Value(t.Lit) == cdcl.IsTrue {
				w.held = append(w.held, t.Lit)
				move = move.Not()
				change = -change
			}
			if gaps[level] != 0 && (change < 0) != (gaps[level] < 0) {
				w.moves = append(w.moves, move)
			}
		}
		engine.Charge(len(terms) * workPerTuple)
	}
}
