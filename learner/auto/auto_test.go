package auto

import (
	"context"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/deepen"
	"github.com/loas/loas/learner/strategy/local"
	"github.com/loas/loas/learner/strategy/maxsat"
	"github.com/loas/loas/learner/strategytest"
)

func TestMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, Strategy{}, strategytest.Config{Tasks: 800})
}

func TestRulesAgainstExhaustiveSearch(t *testing.T) {
	strategytest.CheckRules(t, Strategy{}, strategytest.Config{Tasks: 200, Seed: 2})
}

// shortTurns makes the members of a portfolio meet even on a tiny task.
type shortTurns struct{ Strategy }

func (shortTurns) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	if err := searchBriefly(ctx, p, run, deepen.Strategy{}, 500); err != nil {
		return err
	}
	return searchPortfolio(ctx, p, run, 500, []member{
		{strategy: maxsat.Strategy{Sliced: true}, share: 8},
		{strategy: local.Strategy{}, share: 1, firstRound: 1, heuristic: true},
		{strategy: deepen.Strategy{}, share: 1, firstRound: 2},
	})
}

func TestPortfolioMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, shortTurns{}, strategytest.Config{Tasks: 500, Seed: 1})
}
