package strategytest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/rules"
	"github.com/loas/loas/learner/strategy/refine"
)

// Agreement with exhaustive search would mean little if the tasks were trivial.
func TestRandomRuleTasksAreVaried(t *testing.T) {
	const tasks = 400
	counts := map[string]int{}
	for n := range tasks {
		task, err := randomRuleTask(t.Context(), 0, n)
		if err != nil {
			t.Fatal(err)
		}
		several := task.solution.size > 1
		_, isLimited := task.ScoreLimit()
		isCautious := func(o syntax.Ordering) bool { return o.Cautious }
		isDisjunction := func(c syntax.RuleCandidate) bool { return len(c.Rule.Head) > 1 }
		hasMany := func(c *situation) bool { return c.sets&(c.sets-1) != 0 }
		for kind, is := range map[string]bool{
			"unsatisfiable":     task.solution.least == infinite,
			"best left empty":   task.solution.least < infinite && task.solution.size == 0,
			"several rules":     several,
			"three rules":       task.solution.size > 2,
			"bias":              several && task.HasRuleModes(),
			"MultiWC":           several && task.SharesLevels() && len(task.Orderings) > 0,
			"cautious":          several && slices.ContainsFunc(task.Orderings, isCautious),
			"disjunction":       several && slices.ContainsFunc(task.RuleCandidates, isDisjunction),
			"aggregates":        several && strings.Contains(task.String(), "#count"),
			"choice background": several && slices.ContainsFunc(task.solution.scorer.situations, hasMany),
			"background costs":  several && len(task.Background.Weaks) > 0,
			"score limit":       isLimited,
		} {
			if is {
				counts[kind]++
			}
		}
	}
	t.Log(counts)
	for kind, count := range counts {
		if count < tasks/50 || count > tasks*2/3 {
			t.Errorf("%d of %d tasks are of the kind %q", count, tasks, kind)
		}
	}
	if len(counts) != 12 {
		t.Errorf("a kind of task is missing from %v", counts)
	}
	if counts["several rules"] < tasks/4 {
		t.Errorf("only %d of %d tasks need several rules", counts["several rules"], tasks)
	}
}

// ruleStub searches a changed problem.
type ruleStub struct {
	refine.Strategy
	change func(*rules.Problem, *learner.RuleRun) *rules.Problem
}

func (s ruleStub) SearchRules(ctx context.Context, p *rules.Problem, run *learner.RuleRun) error {
	return s.Strategy.SearchRules(ctx, s.change(p, run), run)
}

func TestWrongRuleStrategiesFail(t *testing.T) {
	for _, c := range []struct {
		name, fault string
		change      func(*rules.Problem, *learner.RuleRun) *rules.Problem
		candidates  int // in the shrunk task
	}{
		{"misses the last rule", "but the optimum is", func(p *rules.Problem, _ *learner.RuleRun) *rules.Problem {
			return p.WithSpace(rules.Space{Rules: p.Rules[:max(len(p.Rules)-1, 0)], Weaks: p.Weaks, MultiWC: p.MultiWC})
		}, 1},
		{"misses weak constraints", "but the optimum is", func(p *rules.Problem, _ *learner.RuleRun) *rules.Problem {
			return p.WithSpace(rules.Space{Rules: p.Rules})
		}, 3},
		{"guesses a bound", "bound", func(p *rules.Problem, run *learner.RuleRun) *rules.Problem {
			run.Prove(2)
			return p
		}, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := VerifyRules(t.Context(), ruleStub{change: c.change}, Config{})
			failure, ok := errors.AsType[*Failure](err)
			if !ok || !strings.Contains(failure.Fault, c.fault) {
				t.Fatalf("got %v, want a failure that says %q", err, c.fault)
			}
			if strings.Count(failure.Task, " ~ ") > c.candidates {
				t.Errorf("%d explicit rules can show the fault, but the task is:\n%s", c.candidates, failure.Task)
			}
		})
	}
}
