package cuts

import (
	"math"

	"github.com/loas/loas/learner/bitset"
)

const (
	largestGrown = 12    // larger sets cost more to find than their clauses repay
	sizeCost     = 0.001 // among equal sets, the smaller wins
)

// grower finds sets whose clauses a fractional point violates. It may miss some.
type grower struct {
	*formulation
	weights        []float64 // by variable: the point
	rights, wrongs [][]int32 // by ordering: the candidates that have weight

	set              []int32
	initial, changes []float64 // by ordering: what adding it does to the set's clause
	blocks           []int32   // by ordering: how many of the clause's candidates get it wrong
	helps, harms     []int32   // by candidate: how many of the set it gets right, and wrong
}

func newGrower(f *formulation, orderings int) *grower {
	n, m := len(f.rightOn), orderings
	return &grower{
		formulation: f,
		weights:     make([]float64, n+m),
		rights:      make([][]int32, m),
		wrongs:      make([][]int32, m),
		initial:     make([]float64, m),
		changes:     make([]float64, m),
		blocks:      make([]int32, m),
		helps:       make([]int32, n),
		harms:       make([]int32, n),
	}
}

// setPoint prepares grow for the fractional point x.
func (g *grower) setPoint(x []float64) {
	n := len(g.rightOn)
	for o := range g.initial {
		g.weights[n+o] = x[n+o] + sizeCost
		g.initial[o] = g.weights[n+o]
		g.rights[o] = g.rights[o][:0]
		g.wrongs[o] = g.wrongs[o][:0]
	}
	for c := range n {
		g.weights[c] = x[c]
		if g.weights[c] < tolerance {
			continue
		}
		for _, o := range g.rightOn[c] {
			g.rights[o] = append(g.rights[o], int32(c))
			g.initial[o] += g.weights[c]
		}
		for _, o := range g.wrongOn[c] {
			g.wrongs[o] = append(g.wrongs[o], int32(c))
		}
	}
}

// grow looks for a set with seed in it whose clause adds up to less than one.
// It keeps adding the ordering that most cheaply stops some rule from leading.
func (g *grower) grow(seed int) bitset.Set {
	copy(g.changes, g.initial)
	clear(g.blocks)
	clear(g.helps)
	clear(g.harms)
	g.set = g.set[:0]
	total := 0.0
	least := math.Inf(1)
	size := 0 // of the set when its total was least
	for next := seed; next >= 0 && len(g.set) < largestGrown; {
		total += g.changes[next]
		g.include(int32(next))
		if total < least {
			least, size = total, len(g.set)
		}
		next = -1
		cheapest := math.Inf(1)
		for o, change := range g.changes {
			if change < cheapest && g.blocks[o] > 0 {
				next, cheapest = o, change
			}
		}
		g.work += int64(len(g.changes))
	}
	if least > 1-minViolation {
		return nil
	}
	for _, o := range g.set[size:] {
		g.count(o, -1)
	}
	set := bitset.New(len(g.changes))
	for _, o := range g.set[:size] {
		set.Add(int(o))
	}
	for _, o := range g.set[:size] {
		set.Remove(int(o))
		if g.removal(o) <= 0 && set.Intersects(g.tieFails) {
			g.count(o, -1)
		} else {
			set.Add(int(o))
		}
	}
	return set
}

// include adds ordering o to the set and keeps changes and blocks up to date.
func (g *grower) include(o int32) {
	g.set = append(g.set, o)
	shift := func(orderings []int32, change float64, blocks int32) {
		for _, o := range orderings {
			g.changes[o] += change
			g.blocks[o] += blocks
		}
		g.work += 2 * int64(len(orderings))
	}
	for _, c := range g.rights[o] {
		if g.helps[c] == 0 && g.harms[c] == 0 {
			shift(g.rightOn[c], -g.weights[c], 0)
			shift(g.wrongOn[c], -g.weights[c], 1)
		}
	}
	for _, c := range g.wrongs[o] {
		switch {
		case g.harms[c] > 0:
		case g.helps[c] > 0:
			shift(g.wrongOn[c], g.weights[c], -1)
		default:
			shift(g.rightOn[c], -g.weights[c], 0)
		}
	}
	g.count(o, 1)
}

func (g *grower) count(o, step int32) {
	for _, c := range g.rights[o] {
		g.helps[c] += step
	}
	for _, c := range g.wrongs[o] {
		g.harms[c] += step
	}
}

// removal returns what taking o out of the set does to its clause.
func (g *grower) removal(o int32) float64 {
	change := -g.weights[len(g.rightOn)+int(o)]
	for _, c := range g.rights[o] {
		if g.helps[c] == 1 && g.harms[c] == 0 {
			change -= g.weights[c]
		}
	}
	for _, c := range g.wrongs[o] {
		if g.harms[c] == 1 && g.helps[c] > 0 {
			change += g.weights[c]
		}
	}
	return change
}
