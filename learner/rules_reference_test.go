package learner_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/clingotest"
	"github.com/loas/loas/internal/tasklist"
	"github.com/loas/loas/learner"
)

const ruleConformanceTasks = 42

func TestRuleConformance(t *testing.T) {
	eachTask(t, "testdata/rules", ruleConformanceTasks, func(t *testing.T, entry tasklist.Entry, task *learner.Task) {
		result := learn(t, task, learner.Options{})
		wantProven(t, result, *entry.Optimum)
		if !result.Found() {
			return
		}
		ours, err := learner.Score(t.Context(), task, strings.Join(result.Rules, "\n"))
		if err != nil || ours.Score() != *entry.Optimum {
			t.Errorf("the printed theory gives %+v, %v", ours, err)
		}
		theirs, err := learner.ScoreFile(t.Context(), task, nil, strings.TrimSuffix(entry.Path, ".las")+".out")
		if err != nil || theirs.Score() != *entry.Optimum {
			t.Errorf("ILASP's theory gives %+v, %v", theirs, err)
		}
	})
}

func TestClingoConfirmsLearnedRules(t *testing.T) {
	eachTask(t, "testdata/rules", ruleConformanceTasks, func(t *testing.T, entry tasklist.Entry, task *learner.Task) {
		result := learn(t, task, learner.Options{})
		if !result.Found() {
			return
		}
		if got := result.Length + clingoPenaltyOfRules(t, task, result.Rules); got != *entry.Optimum {
			t.Errorf("clingo gives %q score %d, want %d", result.Rules, got, *entry.Optimum)
		}
	})
}

// clingoPenaltyOfRules lists the answer sets of each example. A hard example or ordering counts 1000.
func clingoPenaltyOfRules(t *testing.T, task *learner.Task, rules []string) (penalty int64) {
	pay := func(covered bool, price int) {
		switch {
		case !covered && price == 0:
			penalty += 1000
		case !covered:
			penalty += int64(price)
		}
	}
	costs := map[string][][]int{}
	for _, e := range task.Examples {
		costs[e.ID] = clingoCosts(t, fmt.Sprintf("%v\n%s\n", task.Background, strings.Join(rules, "\n")), e)
		pay(len(costs[e.ID]) == 0 == e.Negative, e.Penalty)
	}
	for _, o := range task.Orderings {
		hasWitness := false
		for _, first := range costs[o.First] {
			for _, second := range costs[o.Second] {
				hasWitness = hasWitness || o.Relation.Holds(slices.Compare(first, second)) != o.Cautious
			}
		}
		pay(hasWitness != o.Cautious, o.Penalty)
	}
	return penalty
}

// clingoCosts returns the costs of each answer set of an example, on the levels from 9 down to 0.
func clingoCosts(t *testing.T, program string, e syntax.Example) (costs [][]int) {
	program += e.Context.String() + "\n:~ L = 0..9. [1@L, every_level]\n"
	for _, atom := range e.Inclusions {
		program += fmt.Sprintf(":- not %v.\n", atom)
	}
	for _, atom := range e.Exclusions {
		program += fmt.Sprintf(":- %v.\n", atom)
	}
	for line := range strings.Lines(clingotest.Run(t, program, "0", "-V0", "-Wnone", "--opt-mode=enum")) {
		if vector, ok := strings.CutPrefix(line, "Optimization:"); ok {
			var levels []int
			for field := range strings.FieldsSeq(vector) {
				cost, _ := strconv.Atoi(field)
				levels = append(levels, cost)
			}
			costs = append(costs, levels)
		}
	}
	return costs
}
