package maxsat

import (
	"math"
	"math/rand/v2"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/cuts"
)

// A packing shares out the costs of variables among clauses over them, in whole numbers. Each
// clause that is given a weight takes that much from each of its variables. For any values x,
//
//	cost·x = Σ weight × (variables of the clause that hold) + rest·x
//
// and every clause has a variable that holds. So the cost is at least the sum of the weights and
// of the negative rests, whatever the weights are.
type packing struct {
	clauses []cuts.Clause
	weights []int64 // by clause
	rests   []int64 // by variable
}

// newPacking starts from the prices of the clauses, rounded down. It takes over costs.
func newPacking(clauses []cuts.Clause, costs []int64) *packing {
	k := &packing{clauses: clauses, weights: make([]int64, len(clauses)), rests: costs}
	for j, clause := range clauses {
		k.add(j, wholePrice(clause.Price))
	}
	return k
}

// maxPrice keeps all sums of prices far from overflow.
const maxPrice = 1 << 32

// wholePrice rounds down. A price that is out of range, or no number, counts as nothing.
func wholePrice(price float64) int64 {
	const slack = 0.01 // for a whole price that came out a little low
	if price > 0 && price < maxPrice {
		return int64(price + slack)
	}
	return 0
}

func (k *packing) add(clause int, weight int64) {
	k.weights[clause] += weight
	for _, v := range k.clauses[clause].Vars {
		k.rests[v] -= weight
	}
}

// gain returns what add would do to the bound.
func (k *packing) gain(clause int, weight int64) int64 {
	gain := weight
	for _, v := range k.clauses[clause].Vars {
		gain += min(0, k.rests[v]-weight) - min(0, k.rests[v])
	}
	return gain
}

// Rounding down loses about half of the bound where costs are small, and each unit that is won
// back here saves the optimiser its hardest core.
const (
	movesPerClause   = 2000
	firstTemperature = 0.2
)

// anneal raises the bound by changing weights one unit at a time.
func (k *packing) anneal(rng *rand.Rand, meter *learner.Meter) {
	moves := movesPerClause * len(k.clauses)
	for move := 0; move < moves && !meter.Stopped(); move++ {
		j := rng.IntN(len(k.clauses))
		step := int64(1)
		if k.weights[j] > 0 && rng.IntN(2) == 0 {
			step = -1
		}
		gain := k.gain(j, step)
		temperature := firstTemperature * float64(moves-move) / float64(moves)
		if gain >= 0 || rng.Float64() < math.Exp(float64(gain)/temperature) {
			k.add(j, step)
		}
		meter.Spend(int64(20 + len(k.clauses[j].Vars)))
	}
}
