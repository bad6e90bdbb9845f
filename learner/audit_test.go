package learner_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
)

func negateMatrix(p *learner.Problem) {
	for c := range p.Candidates {
		costs := slices.Clone(p.Candidates[c].Costs)
		for e := range costs {
			costs[e] = -costs[e]
		}
		p.Candidates[c].Costs = costs
	}
}

func TestAuditCatchesACorruptedProblem(t *testing.T) {
	journeys, err := learner.ReadFiles(t.Context(), "../examples/journeys.las")
	if err != nil {
		t.Fatal(err)
	}
	open := parse(t, `{ p; r }. #pos(a,{p},{}). #pos(b,{},{p}). #cautious_ordering(a,b).
		1 ~ :~ r.[1@1]  2 ~ :~ p.[-1@1]`)
	for name, test := range map[string]struct {
		task    *learner.Task
		corrupt func(*learner.Problem)
	}{
		"negated costs": {journeys, negateMatrix},
		"no orderings":  {journeys, func(p *learner.Problem) { p.Orderings = nil }},
		"a lost #neg":   {parse(t, "#neg(n@3,{},{})."), func(p *learner.Problem) { p.Orderings = nil }},
		"a wrong penalty": {
			parse(t, twoExamples+"#brave_ordering(o@3,a,b)."),
			func(p *learner.Problem) { p.Orderings[0].Penalty = 2 },
		},
		"a lost cautious": {open, func(p *learner.Problem) { p.Orderings[0].Cautious = false }},
		"merged examples": {
			parse(t, twoExamples+":~ p.[1@1] #brave_ordering(o@3,a,b,=)."),
			func(p *learner.Problem) { p.Orderings[0].Second = p.Orderings[0].First },
		},
	} {
		opts := learner.Options{Strategy: auto.Strategy{}}
		learn(t, test.task, opts)
		result, err := learner.LearnCorrupted(t.Context(), test.task, opts, test.corrupt)
		if err == nil || !strings.Contains(err.Error(), "it claimed score") {
			t.Errorf("%s: got %+v, %v", name, result, err)
		}
	}
}

func TestScoreKeepsTheTuplesOfRulesApart(t *testing.T) {
	const examples = "#pos(a,{},{},{p.}). #pos(c,{},{},{p. q.}). #brave_ordering(a,c)."
	for _, test := range []struct {
		background, theory string
		covered            int
	}{
		{"", ":~ p.[1@1] :~ q.[1@1]", 1},
		{":~ p.[1@1]", ":~ q.[1@1]", 1},
		{":~ p.[1@1, loas(1)]", ":~ q.[1@1, loas(1)]", 1},
		{":~ p.[1@1] :~ q.[1@1]", "", 0},
		{"r(1) :- p. r(2) :- q.", ":~ r(X).[1@1]", 0},
	} {
		coverage, err := learner.Score(t.Context(), parse(t, test.background+examples), test.theory)
		if err != nil || coverage.Covered != test.covered {
			t.Errorf("%+v: got %+v, %v", test, coverage, err)
		}
	}
}
