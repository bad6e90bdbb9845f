package auto

import (
	"context"
	"strings"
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

// shortTurns makes the members of a portfolio meet even on a tiny task.
type shortTurns struct{ Strategy }

func (shortTurns) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	return searchPortfolio(ctx, p, run, 500, []member{
		{strategy: maxsat.Strategy{}, share: 8},
		{strategy: local.Strategy{}, share: 1, firstRound: 1},
		{strategy: deepen.Strategy{}, share: 1, firstRound: 2},
	})
}

func TestPortfolioMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, shortTurns{}, strategytest.Config{Tasks: 500, Seed: 1})
}

func TestByName(t *testing.T) {
	for _, s := range All() {
		if found, err := ByName(s.Name()); err != nil || found != s {
			t.Errorf("ByName(%q) = %v, %v", s.Name(), found, err)
		}
	}
	if _, err := ByName("best"); err == nil || !strings.Contains(err.Error(), "auto, bnb, local") {
		t.Errorf("an unknown name gives %v, which does not list the known ones", err)
	}
}
