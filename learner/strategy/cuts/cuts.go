// Package cuts is an exact search for decision lists that has no variables for
// levels. So it does not suffer from their number, as other searches do.
//
// Take any set of orderings, not all of which accept a tie. If a list of rules
// covers them all, its first rule that decides any of them gets none wrong. So
// either one of the orderings is given up, or one such rule is used: that is the
// set's clause. These clauses say everything, for rules that satisfy them all
// can be put in a suitable order, greedily. What remains is to hit every clause
// at the least cost, with no more rules than levels.
//
// The search is branch and cut: a linear relaxation gives the bounds, and of the
// exponentially many clauses it takes in only those that its optimum violates.
package cuts

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/loas/loas/learner"
)

// Strategy is the branch-and-cut search. Its zero value is ready to use.
type Strategy struct{}

// Name returns "cuts".
func (Strategy) Name() string { return "cuts" }

// maxVariables keeps the tableau, which is square at worst, under 300 MB.
const maxVariables = 6000

// Accepts takes decision lists whose levels are all alike.
func (Strategy) Accepts(p *learner.Problem) error {
	switch {
	case !p.IsDecisionList():
		return errors.New("it needs one rule per level and one answer set per example")
	case slices.ContainsFunc(p.Levels, func(l learner.Level) bool { return l.Background != nil }):
		return errors.New("it takes no weak constraints in the background")
	case !p.LevelsAlike():
		return errors.New("it needs every rule to be allowed on every level")
	case len(p.Candidates)+len(p.Orderings) > maxVariables:
		return fmt.Errorf("it takes at most %d candidates and orderings together", maxVariables)
	}
	return nil
}

// Search finds and proves an optimal hypothesis.
func (Strategy) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	err := newSearch(ctx, p, run).explore(ctx, true, float64(learner.Infinite))
	switch err {
	case nil:
		run.Exhausted()
	case learner.ErrOutOfWork:
		return nil
	}
	return err
}
