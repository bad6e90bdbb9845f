package learner_test

import (
	"context"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/rules"
	"github.com/loas/loas/learner/strategytest"
)

func TestShortRulesFirstAgainstExhaustiveSearch(t *testing.T) {
	learner.AlwaysTryShortRules(t)
	strategytest.CheckRules(t, auto.Strategy{}, strategytest.Config{Tasks: 400, Seed: 3})
}

func TestSubproblemsAgainstExhaustiveSearch(t *testing.T) {
	learner.AlwaysPause(t)
	strategytest.CheckRules(t, auto.Strategy{}, strategytest.Config{Tasks: 800, Seed: 4})
}

func TestASubproblemDoesNotNeedTheRulesPastTheLimit(t *testing.T) {
	learner.AlwaysPause(t)
	task := parse(t, twoExamples+`#pos({h(1)}, {}). #brave_ordering(a,b). 1 ~ :~ q.[1@1]
		#modeh(h(const(c))). #constant(c, 1..1500). #modeb(r(const(d)), (positive)). #constant(d, 1..1400).`)
	task.NoConstraints = true
	wantProven(t, learn(t, task, learner.Options{Strategy: spendsFirst{}}), 2)
}

func TestASubproblemThatCannotBeGroundIsGivenUp(t *testing.T) {
	learner.AlwaysPause(t)
	// No example reads the long rule, so only the relaxed task grounds it.
	task := parse(t, twoExamples+`#brave_ordering(a,b). 2 ~ :~ r.[1@1] 1 ~ r :- q.
		n(6000000). 1 ~ unread(X) :- n(N), X = 1..N.`)
	wantProven(t, learn(t, task, learner.Options{Strategy: spendsFirst{}}), 3)
}

// spendsFirst brings on a pause before it has any hypothesis.
type spendsFirst struct{ auto.Strategy }

func (s spendsFirst) SearchRules(ctx context.Context, p *rules.Problem, run *learner.RuleRun) error {
	run.Spend(1)
	return s.Strategy.SearchRules(ctx, p, run)
}
