package check

import (
	"context"
	"slices"

	"github.com/loas/loas/learner/internal/costmodel"
)

const (
	// fewAnswerSets is how many answer sets of an example are listed in full,
	// counting only atoms that a cost can see.
	fewAnswerSets = 64

	// solvesBeforeListing is how often an example goes to the solver before we
	// try to list it. By then, a listing that fails has at most doubled its cost.
	solvesBeforeListing = 12

	// keptWitnesses limits the answer sets remembered of an example with many.
	keptWitnesses = 12
)

// Example is what is known so far of an example with many answer sets. It
// belongs to one goroutine.
type Example struct {
	sets      *costmodel.AnswerSets
	witnesses []*Witness
	complete  bool // every answer set costs the same as one of the witnesses
	listed    bool // a listing was tried
	solves    int
	ranges    costRanges
}

// NewExample returns an example of which nothing is known yet.
func NewExample(sets *costmodel.AnswerSets) *Example {
	return &Example{sets: sets, ranges: newCostRanges(sets)}
}

// Range bounds what a candidate costs.
func (e *Example) Range(candidate int) costmodel.Range {
	return e.ranges.of(candidate, &e.sets.Candidates[candidate])
}

// BackgroundRange bounds what the background costs on the level with that index.
func (e *Example) BackgroundRange(level int) costmodel.Range {
	return e.ranges.of(len(e.sets.Candidates)+level, &e.sets.Background[level])
}

// Witnesses returns an answer set for each distinct list of costs, or nil if there are many.
func (e *Example) Witnesses(ctx context.Context, solvers *Solvers) ([]*Witness, error) {
	if !e.listed {
		all, few, err := solvers.List(ctx, e.sets, fewAnswerSets)
		if err != nil {
			return nil, err
		}
		e.listed = true
		if few {
			e.witnesses = distinctByCost(all)
			e.complete = true
		}
	}
	if !e.complete {
		return nil, nil
	}
	return e.witnesses, nil
}

func (e *Example) remember(w *Witness) {
	isSame := func(known *Witness) bool { return slices.Equal(known.model, w.model) }
	if e.complete || slices.ContainsFunc(e.witnesses, isSame) {
		return
	}
	if len(e.witnesses) == keptWitnesses {
		e.witnesses = slices.Delete(e.witnesses, 0, 1)
	}
	e.witnesses = append(e.witnesses, w)
}

func (e *Example) countSolve(ctx context.Context, solvers *Solvers) error {
	e.solves++
	if e.solves < solvesBeforeListing {
		return nil
	}
	_, err := e.Witnesses(ctx, solvers)
	return err
}
