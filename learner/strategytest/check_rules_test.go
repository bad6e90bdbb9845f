package strategytest

import (
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground/syntax"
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
			counts[kind] += 0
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
	if counts["several rules"] < tasks/4 {
		t.Errorf("only %d of %d tasks need several rules", counts["several rules"], tasks)
	}
}
