package check

import (
	"math"
	"slices"

	"github.com/loas/loas/ground"
)

// Witness is an answer set, with its costs evaluated on demand.
type Witness struct {
	program *program
	model   ground.Model
	costs   []int64 // by candidate, then by level
}

const notEvaluated = math.MinInt64

func newWitness(program *program, model ground.Model) *Witness {
	costs := slices.Repeat([]int64{notEvaluated}, len(program.Candidates)+len(program.Background))
	return &Witness{program, model, costs}
}

func (w *Witness) modelOrNil() ground.Model {
	if w == nil {
		return nil
	}
	return w.model
}

// Cost returns what a candidate costs.
func (w *Witness) Cost(candidate int) int64 {
	return w.evaluate(candidate, &w.program.Candidates[candidate])
}

// Background returns what the background costs on the level with that index.
func (w *Witness) Background(level int) int64 {
	return w.evaluate(len(w.program.Candidates)+level, &w.program.Background[level])
}

func (w *Witness) evaluate(slot int, cost *ground.Cost) int64 {
	if w.costs[slot] == notEvaluated {
		w.costs[slot] = cost.Of(w.model)
		w.program.solvers.countEvaluation(cost)
	}
	return w.costs[slot]
}

// distinctByCost keeps the first of those witnesses that no cost tells apart.
func distinctByCost(all []*Witness) []*Witness {
	var distinct []*Witness
	for _, w := range all {
		for candidate := range w.program.Candidates {
			w.Cost(candidate)
		}
		for level := range w.program.Background {
			w.Background(level)
		}
		if !slices.ContainsFunc(distinct, func(other *Witness) bool { return slices.Equal(other.costs, w.costs) }) {
			distinct = append(distinct, w)
		}
	}
	return distinct
}
