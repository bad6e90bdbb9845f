package refine

import (
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/grow"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/internal/descent"
)

// exchanger is a local search on the master problem, for when no example leaves
// anything to choose. With noise it finds far better hypotheses than the solver
// does on its way to a proof.
type exchanger struct {
	simulator
	options *options
	meter   *learner.Meter
	random  *rand.Rand

	goals   []goal
	offered []int32
	members membership
	active  []uint64 // by guard: all ones if a picked option is in it

	best    selection
	isFresh bool // no descent has started from best since the goals changed
}

// selection is some options, by their places among those offered, with their score.
type selection struct {
	places []int
	score  int64
}

// hardPenalty outweighs all real ones, and leaves room to add up a million of it.
const hardPenalty = 1 << 40

// maxMembershipWords keeps the table of options by guards within 128 MB.
const maxMembershipWords = 1 << 24

func newExchanger(e *encoder, seed uint64) *exchanger {
	return &exchanger{
		simulator: simulator{circuit: e.circuit},
		options:   e.options,
		meter:     e.meter,
		random:    rand.New(rand.NewPCG(seed, 0)),
	}
}

// update takes up the present goals and options, and reports whether it can work on them.
func (x *exchanger) update(goals []goal, offered []int32) bool {
	guards := x.options.guards
	if len(offered) == 0 || len(offered)/lanes*len(guards) > maxMembershipWords {
		return false
	}
	if len(goals) == len(x.goals) {
		return true
	}
	var kept []int
	for _, option := range x.picked() {
		if place, found := slices.BinarySearch(offered, option); found {
			kept = append(kept, place)
		}
	}
	x.goals = goals
	x.offered = offered
	x.members = newMembership(guards, offered, len(x.options.lengths))
	x.active = grow.Zeroed(x.active, len(guards))
	x.words = grow.Zeroed(x.words, len(x.circuit.nodes))
	x.best = x.scored(kept)
	x.isFresh = true
	return true
}

// picked returns the options of the best selection.
func (x *exchanger) picked() []int32 {
	var options []int32
	for _, place := range x.best.places {
		options = append(options, x.offered[place])
	}
	return options
}

// holds returns a test of literals under the best selection, which lasts until the next search.
func (x *exchanger) holds() func(ground.Lit) bool {
	x.scored(x.best.places)
	return func(l ground.Lit) bool { return x.word(l) != 0 }
}

// search descends from the best selection, or from small changes of it, until it has done the work.
func (x *exchanger) search(work int64) {
	for last := x.meter.Total() + work; x.meter.Total() < last && !x.meter.Stopped(); {
		start := x.best
		if !x.isFresh {
			start = x.kicked()
		}
		x.isFresh = false
		if found := x.descend(start); found.score <= x.best.score {
			x.best = found
		}
	}
}

// kicked drops some options and adds one. An option that pays only together with
// another, such as a rule that only a weak constraint reads, gets in no other way.
func (x *exchanger) kicked() selection {
	places := slices.Clone(x.best.places)
	dropped := min(x.random.IntN(3), len(places))
	if x.random.IntN(2) == 0 {
		dropped = x.random.IntN(len(places) + 1)
	}
	for range dropped {
		at := x.random.IntN(len(places))
		places = slices.Delete(places, at, at+1)
	}
	if added := x.random.IntN(len(x.offered)); x.mayAdd(places, added) {
		places = slices.Insert(places, 0, added) // a descent comes to the first place last
	}
	return x.scored(places)
}

func (x *exchanger) descend(current selection) selection {
	descent.Run(func() int { return len(current.places) }, func(out int) descent.Result {
		rest := slices.Clone(current.places)
		if out < len(rest) {
			rest = slices.Delete(rest, out, out+1)
		}
		next := x.withBestAddition(rest)
		switch {
		case x.meter.Stopped():
			return descent.Stop
		case next.score >= current.score:
			return descent.Unchanged
		}
		grew := len(next.places) > len(current.places)
		current = next
		if grew {
			return descent.ImprovedAddNext
		}
		return descent.Improved
	})
	return current
}

func (x *exchanger) mayAdd(places []int, added int) bool {
	return !slices.ContainsFunc(places, func(place int) bool {
		return place == added || x.options.exclude(x.offered[place], x.offered[added])
	})
}

func (x *exchanger) lengthOf(places ...int) (length int64) {
	for _, place := range places {
		length += x.options.lengths[x.offered[place]]
	}
	return length
}

// scored also makes the guards of the places the active ones.
func (x *exchanger) scored(places []int) selection {
	clear(x.active)
	for _, place := range places {
		for i, word := range x.members[place/lanes] {
			x.active[i] |= -(word >> (place % lanes) & 1)
		}
	}
	sums := x.simulate(x.active)
	return selection{places, x.lengthOf(places...) + sums.of(0)}
}

// simulate returns the penalties with the active guards, and in each lane those of added.
func (x *exchanger) simulate(added []uint64) laneSums {
	for i, g := range x.options.guards {
		x.words[g.atom] = x.active[i] | added[i]
	}
	x.evaluate()
	sums := x.penalties(x.goals)
	x.meter.Spend(x.work + 4*lanes)
	x.work = 0
	return sums
}

// withBestAddition returns the places with the one more that helps most, if any does.
func (x *exchanger) withBestAddition(places []int) selection {
	best := x.scored(places)
	length := x.lengthOf(places...)
	for block := 0; block < len(x.members) && !x.meter.Stopped(); block++ {
		sums := x.simulate(x.members[block])
		for lane := range min(lanes, len(x.offered)-block*lanes) {
			place := block*lanes + lane
			score := length + x.lengthOf(place) + sums.of(lane)
			if score < best.score && x.mayAdd(places, place) {
				best = selection{append(slices.Clip(places), place), score}
			}
		}
	}
	return best
}
