package space_test

import (
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/clingotest"
	"github.com/loas/loas/internal/tasklist"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/space"
)

// listed returns the candidates in a text of explicit rules, up to renaming.
func listed(t *testing.T, text string) []string {
	t.Helper()
	task, err := syntax.ParseTask(t.Context(), "space", text)
	if err != nil {
		t.Fatal(err)
	}
	forms := map[string]bool{}
	for _, c := range task.RuleCandidates {
		forms[toPlain(space.Rule(c)).canonical()] = true
	}
	for _, c := range task.Candidates {
		cost := syntax.Fun("cost", c.Rule.Weight, c.Rule.Level)
		forms[toPlain(space.Rule{Length: c.Length, Rule: syntax.NewRule(cost, c.Rule.Body...)}).canonical()] = true
	}
	return slices.Sorted(maps.Keys(forms))
}

func TestConformanceTasksGiveILASPsRules(t *testing.T) {
	entries, err := tasklist.Find("../testdata/rules")
	if err != nil || len(entries) == 0 {
		t.Fatal(entries, err)
	}
	for _, entry := range entries {
		t.Run(entry.Name, func(t *testing.T) {
			recorded, err := os.ReadFile(strings.TrimSuffix(entry.Path, ".las") + ".space")
			if err != nil {
				t.Fatal(err)
			}
			lines := spaceOf(t, entry)
			got, want := listed(t, strings.Join(lines, "\n")), listed(t, string(recorded))
			if !slices.Equal(got, want) || len(lines) != len(want) {
				t.Errorf("got %d lines:\n%q\nwant\n%q", len(lines), got, want)
			}
		})
	}
}

func spaceOf(t *testing.T, entry tasklist.Entry) []string {
	task, err := learner.ReadTask(t.Context(), nil, entry.Flags, entry.Path)
	if err != nil {
		t.Fatal(err)
	}
	lazy, err := task.RuleSpace(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	rules, err := lazy.UpTo(t.Context(), math.MaxInt)
	if err != nil {
		t.Fatal(err)
	}
	weaks, err := task.Space(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	lines := texts(rules)
	for weak := range weaks.Rules() {
		lines = append(lines, weak.String())
	}
	return lines
}

func TestClingoGroundsPrintedRules(t *testing.T) {
	const bias = `#modeh(-p(var(t)+1)). #modeh(s). #modeha(q(var(t))). #modeb(1, r(var(t),_)).
		#modeb(var(t)\2 < var(t)). #modec(c(var(t))). #maxv(2). #bias("allow_disjunction.").`
	for _, strict := range []bool{false, true} {
		var program strings.Builder
		for _, r := range allRules(t, bias, space.Options{MaxRuleLength: 3, StrictTypes: strict}) {
			program.WriteString(space.PrintRule(r.Rule) + "\n")
		}
		if out := clingotest.Run(t, program.String()); !strings.Contains(out, "SATISFIABLE") {
			t.Errorf("clingo says %s", out)
		}
	}
}
