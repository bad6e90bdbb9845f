package check

import (
	"context"
	"errors"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/solver"
)

const (
	// fewAnswerSets is how many answer sets of an example are listed in full,
	// counting only atoms that a cost can see.
	fewAnswerSets = 64

	// solvesBeforeListing is how often an example goes to the solver before we
	// try to list it. By then, a listing that fails has about doubled its cost.
	solvesBeforeListing = 12

	// keptWitnesses limits the answer sets remembered of an example with many.
	keptWitnesses = 12
)

// Example is what is known so far of an example with many answer sets. It
// belongs to the goroutine of its Solvers.
type Example struct {
	sets     *costmodel.AnswerSets
	program  *program
	searcher *searcher
	assumed  []ground.Lit // what its searcher has not fixed

	witnesses []*Witness
	complete  bool // every answer set costs the same as one of the witnesses
	many      bool // a listing found too many
	ranges    costRanges
	extremes  map[string]*extreme

	solves      int
	work        int64 // of those solves
	nextListing int   // the count of solves at which to try
}

// NewExample returns an example of which only its samples are known.
func (c *Solvers) NewExample(sets *costmodel.AnswerSets) *Example {
	e := &Example{
		sets:        sets,
		program:     c.programOf(sets.CostedProgram),
		ranges:      newCostRanges(c, sets),
		nextListing: solvesBeforeListing,
	}
	if solver.WorthFixing(sets.Program, sets.Assumed) {
		e.searcher = &searcher{program: sets.Program, fixed: sets.Assumed}
	} else {
		e.searcher = e.program.whole
		e.assumed = sets.Assumed
	}
	for _, model := range sets.Samples {
		e.witnesses = append(e.witnesses, newWitness(e.program, model))
	}
	return e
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
func (e *Example) Witnesses(ctx context.Context) ([]*Witness, error) {
	if err := e.list(ctx); err != nil || !e.complete {
		return nil, err
	}
	return distinctByCost(e.witnesses), nil
}

// list finds all the answer sets that costs can tell apart, if they are few.
func (e *Example) list(ctx context.Context) error {
	if e.complete || e.many {
		return nil
	}
	p := e.program
	if err := e.program.solvers.load(ctx, e.searcher); err != nil {
		return err
	}
	if p.visible == nil {
		p.visible = p.VisibleAtoms()
	}
	var models []ground.Model
	for model, err := range e.searcher.solver.Projections(ctx, p.visible, e.assumed...) {
		if err != nil {
			return err
		}
		if len(models) == fewAnswerSets {
			e.many = true
			return nil
		}
		models = append(models, model)
	}
	if len(models) == 0 {
		return errNoAnswerSet
	}
	e.witnesses = make([]*Witness, len(models))
	for i, model := range models {
		e.witnesses[i] = newWitness(p, model)
	}
	e.complete = true
	e.extremes = nil
	return nil
}

// countSolve notes a query that took so much work, and now and then tries to list
// the example, for no more work than a few times that of its queries so far.
func (e *Example) countSolve(ctx context.Context, work int64) error {
	const listingShare = 4
	e.solves++
	e.work += work
	if e.solves < e.nextListing {
		return nil
	}
	e.nextListing *= 4
	c := e.program.solvers
	c.lastWork = c.work + listingShare*e.work
	defer func() { c.lastWork = solver.Unlimited }()
	if err := e.list(ctx); !errors.Is(err, errPastLastWork) {
		return err
	}
	return nil
}

// witnessOf returns the witness with that model, which it remembers for e and for
// the other examples of its program.
func (e *Example) witnessOf(model ground.Model) *Witness {
	same := func(known *Witness) bool { return slices.Equal(known.model, model) }
	if at := slices.IndexFunc(e.witnesses, same); at >= 0 {
		return e.witnesses[at]
	}
	w := newWitness(e.program, model)
	e.program.witnesses = appendLatest(e.program.witnesses, w, sharedWitnesses)
	e.remember(w)
	return w
}

func (e *Example) remember(w *Witness) {
	if !e.complete && !slices.Contains(e.witnesses, w) {
		e.witnesses = appendLatest(e.witnesses, w, keptWitnesses)
		e.sets.Hints.Add(w.model)
	}
}

// appendLatest appends w, and drops the oldest witness if there would be more than limit.
func appendLatest(witnesses []*Witness, w *Witness, limit int) []*Witness {
	if len(witnesses) >= limit {
		witnesses = slices.Delete(witnesses, 0, 1)
	}
	return append(witnesses, w)
}

// withShared returns the witnesses of e, and those of other examples that are answer sets of e too.
func (e *Example) withShared() []*Witness {
	all := slices.Clip(e.witnesses)
	if e.complete {
		return all
	}
	for _, w := range e.program.witnesses {
		if w.model.HoldsAll(e.sets.Assumed) && !slices.Contains(all, w) {
			all = append(all, w)
		}
	}
	return all
}

var errNoAnswerSet = errors.New("an example in Problem.Many has no answer set")

// findOne makes sure that e, whose searcher is loaded, has a witness.
func (e *Example) findOne(ctx context.Context) error {
	if len(e.witnesses) > 0 {
		return nil
	}
	found, err := e.searcher.solver.Solve(ctx, e.assumed...)
	if err != nil {
		return err
	}
	if !found {
		return errNoAnswerSet
	}
	e.witnessOf(e.searcher.solver.Model())
	return nil
}
