package whynot

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/tasklist"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
)

func explain(ctx context.Context, t *testing.T, text, flags, theory string) *Report {
	t.Helper()
	task, err := learner.Parse("t.las", text)
	if err != nil {
		t.Fatal(err)
	}
	if err := task.SetFlags(strings.Fields(flags)...); err != nil {
		t.Fatal(err)
	}
	program, err := syntax.ParseProgram(t.Context(), "theory", theory)
	if err != nil {
		t.Fatal(err)
	}
	coverage, err := learner.ScoreProgram(t.Context(), task, "theory", program)
	if err != nil {
		t.Fatal(err)
	}
	report, err := Explain(ctx, task, program, coverage, learner.Options{Strategy: auto.Strategy{}, Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

const weakTask = `#modeo(1, by(var(leg), const(mode)), (positive)).
#modeo(2, takes(var(leg), var(time))).
#modeo(1, var(time) > const(limit)).
#modeo(1, next(var(leg), var(leg)), (anti_reflexive)).
#constant(mode, bus). #constant(mode, foot). #constant(limit, 5).
#weight(1). #weight(time). #maxv(3). #max_penalty(9).
#bias(":- weak_body(next(_,_)), weak_body(by(_,foot)).").
#pos(a, {}, {}, {by(1,bus). takes(1,9).}).
#pos(b, {}, {}, {by(1,foot). takes(1,3).}).
#pos(c, {}, {}, {by(1,bus). takes(1,4).}).
#brave_ordering(ab@5, b, a). #brave_ordering(bc@4, b, c).
`

const ruleTask = `#modeh(p(var(n))). #modeha(q(var(n))). #modeh(pair(var(n), var(n))).
#modeb(2, n(var(n)), (positive)). #modeb(1, e(var(n), var(n))).
#bias(":- constraint, body(e(X,X)).").
n(1..2).
#pos(one, {p(1)}, {p(2)}, {e(1,2).}).
`

func TestReasons(t *testing.T) {
	for _, c := range []struct {
		task, flags, theory string
		verdict             Verdict
		says                string
	}{
		{weakTask, "", ":~ by(L,bus).[1@7,L]", Learned, "is learned"},
		{weakTask, "", ":~ takes(L,T).[T@1,L,T]", Ties, "ties with"},
		{weakTask, "", ":~ takes(L,T), 5 < T.[T@1,tag,L]", Loses, "loses by 5 "},
		{weakTask, "", ":~ takes(L,T), T > 5.[1@1,L,T]", Loses,
			"length is 1 more, and its penalty is 4 more.\nOnly the other theory covers bc."},
		{weakTask, "--version=2i", ":~ by(L,foot).[1@1,L]", AboveLimit, "#max_penalty"},
		{weakTask, "", ":~ dark(L).[1@1,L]", Outside, "no #modeo has the form of dark(L)"},
		{weakTask, "", ":~ by(L,car).[1@1,L]", Outside, "t.las:1:1 needs #constant(mode, car)"},
		{weakTask, "", ":~ by(L,M).[1@1,L,M]", Outside, "has const(mode) in the place of M"},
		{weakTask, "", ":~ takes(L,3).[1@1,L]", Outside, "has var(time) in the place of 3"},
		{weakTask, "", ":~ takes(L,T), not by(L,bus).[1@1,L,T]", Outside, "is (positive)"},
		{weakTask, "", ":~ next(L,L).[1@1,L]", Outside, "is anti_reflexive"},
		{weakTask, "", ":~ by(L,bus), by(L,foot).[1@1,L]", Outside, "its recall of 1"},
		{weakTask, "", ":~ takes(L,T), takes(M,U).[1@1,L,T,M,U]", Outside, "4 variables, but #maxv is 3"},
		{weakTask, "--max-wc-length=1", ":~ takes(L,T), T > 5.[1@1,L,T]", Outside, "--max-wc-length is 1"},
		{weakTask, "", ":~ takes(L,T), L > 5.[1@1,L,T]", Outside, "give L the types leg and time"},
		{weakTask, "", ":~ takes(L,T).[L@1,L,T]", Outside, "needs #weight(leg)"},
		{weakTask, "", ":~ takes(L,T).[2*T@1,L,T]", Outside, "a variable or its negation"},
		{weakTask, "", ":~ takes(L,T).[1@1,L]", Outside, "lacks T"},
		{weakTask, "", ":~ takes(L,_).[1@1,L]", Outside, "lacks _"},
		{weakTask, "", ":~ next(L,M), by(L,foot).[1@1,L,M]", Outside, "#bias rules it out"},
		{weakTask, "", ":~ by(L,bus).[1@1,L] :~ by(L,foot).[1@2,L] :~ takes(L,T).[1@3,L,T]", Outside,
			"#maxp(2) does not allow level 3"},
		{weakTask, "", ":~ by(L,bus).[1@1,L] :~ by(L,foot).[1@1,L]", Outside, "share level 1"},
		{weakTask, "-mw", ":~ by(L,bus).[1@1,L] :~ by(M,bus).[1@1,M]", Outside, "more than once on level 1"},
		{weakTask, "", "late :- by(L,bus).", Outside, "no #modeh has the form of late"},
		{"2 ~ :~ p(X).[1@3,X] :~ q.[1@0]", "", ":~ p(Y).[1@1,Y]", Outside, "only on level 3"},
		{"7 ~ p(X) :- q(X). #pos({p(1)}, {}, {q(1).}).", "", "p(Y) :- q(Y).", Learned, "is learned"},
		{"7 ~ p(X) :- q(X).", "", "p(1).", Outside, "none of the explicit rules"},
		{ruleTask, "", "p(X) :- e(X,_).", Learned, "is learned"},
		{ruleTask, "", "p(X) :- n(X).", FailsHard, "must cover one"},
		{ruleTask, "", "{ q(X) } :- n(X). p(X) :- e(X,Y).", Loses, "length is 3 more"},
		{ruleTask, "-na", "{ q(X) } :- n(X).", Outside, "-na"},
		{ruleTask, "", "{ q(X) } 3 :- n(X).", Outside, "above #maxhl(2)"},
		{ruleTask, "", "{ p(X) } :- n(X).", Outside, "no #modeha has the form of p(X)"},
		{ruleTask, "-nc", ":- n(X).", Outside, "-nc"},
		{ruleTask, "", ":- e(X,X).", Outside, "#bias rules it out"},
		{ruleTask, "-ml=1", "p(X) :- n(X), e(X,X).", Outside, "-ml is 1"},
		{ruleTask, "--max-rule-length=2", "p(X) :- n(X), e(X,X).", Outside, "--max-rule-length is 2"},
		{ruleTask, "", "p(X); p(Y) :- e(X,Y).", Outside, "allow_disjunction"},
		{ruleTask, "--version=4", "pair(X,Y) :- n(X), n(Y).", Outside, "as ILASP drops it"},
		{ruleTask, "", "p(X) :- n(X), n(Y).", Outside, "the same as a shorter one"},
	} {
		r := explain(t.Context(), t, c.task, c.flags, c.theory)
		if text := strings.Join(r.Lines(), "\n"); r.Verdict != c.verdict || !strings.Contains(text, c.says) {
			t.Errorf("%s %s: want %s and %q, got %s:\n%s", c.flags, c.theory, c.verdict, c.says, r.Verdict, text)
		}
	}
}

func TestAStoppedReportClaimsNothing(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if r := explain(ctx, t, weakTask, "", ":~ by(L,bus).[1@1,L]"); r.Verdict != Unknown || r.Failure != "" {
		t.Errorf("got %+v", r)
	}
}

// Looking in a narrowed space must find what the whole one has, at the same length and with no obstacle.
func TestEveryCandidateIsFound(t *testing.T) {
	const perTask = 12
	checked := 0
	for _, folder := range []string{"conformance", "rules"} {
		entries, err := tasklist.Find(filepath.Join("../testdata", folder))
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range entries {
			task, err := learner.ReadTask(t.Context(), nil, entry.Flags, entry.Path)
			if err != nil {
				continue // some are refused on purpose
			}
			checked += checkCandidates(t, task, entry.Path, perTask)
		}
	}
	if checked < 300 {
		t.Errorf("only %d candidates were checked", checked)
	}
}

func checkCandidates(t *testing.T, task *learner.Task, path string, count int) (checked int) {
	ctx := t.Context()
	weaks, err := task.Space(ctx)
	if err != nil {
		return 0
	}
	generator, err := task.RuleSpace(ctx)
	if err != nil {
		return 0
	}
	rules, err := generator.UpTo(ctx, math.MaxInt)
	if err != nil {
		t.Fatal(err)
	}
	declarations, err := task.Declarations(ctx)
	if err != nil {
		t.Fatal(err)
	}
	f := &finder{task, declarations}
	check := func(c fmt.Stringer, length int, isGenerated bool, obstacles []string, p place, err error) {
		checked++
		if err != nil || p.reasons != nil || p.length > length || isGenerated && obstacles != nil {
			t.Errorf("%s: %v is at %+v with obstacles %q and error %v", path, c, p, obstacles, err)
		}
	}
	all := slices.Collect(weaks.Rules())
	for i := len(all) - 1; i >= 0; i -= 1 + len(all)/count {
		p, err := f.weak(ctx, all[i].Rule)
		check(all[i], all[i].Length, len(task.Candidates) == 0, declarations.Weak(all[i].Rule).Obstacles, p, err)
	}
	for i := len(rules) - 1; i >= 0; i -= 1 + len(rules)/count {
		p, err := f.rule(ctx, rules[i].Rule)
		obstacles := declarations.Rule(rules[i].Rule).Obstacles
		check(rules[i], rules[i].Length, len(task.RuleCandidates) == 0, obstacles, p, err)
	}
	return checked
}
