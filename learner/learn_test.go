package learner_test

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
)

func parse(t *testing.T, text string) *learner.Task {
	t.Helper()
	task, err := learner.Parse("t.las", text)
	if err != nil {
		t.Fatal(err)
	}
	return task
}

const twoExamples = "#pos(a,{},{},{p.}).\n#pos(b,{},{},{q.}).\n"

func TestFaultsAreReportedWithTheirPlace(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"#pos(a,{},{},{q.}). #brave_ordering(a,b).", "t.las:3:1: the id a is already used for something else"},
		{"#brave_ordering(a,c).", "t.las:3:1: this ordering names c, but no #pos has that id"},
		{"#neg(n,{z},{}).\n#brave_ordering(a,n).", "t.las:4:1: this ordering names n, which is a #neg"},
		{"1 ~ :~ not r(X).[1@1, X]", "unsafe"},
		{"r(X) :- p.", "unsafe"},
		{
			"v(1..400). 1 ~ :~ v(X), v(Y).[2147483647@1, X, Y] #brave_ordering(a,b).",
			"the cost of :~ v(X), v(Y).[2147483647@1, X, Y] is beyond",
		},
		{"#modeo(1,const(c)). #constant(c,1). #weight(1).", "t.las:3:1: this #modeo gives 1, which is not an atom"},
		{"#modeo(1,p). #weight(1). #maxp(1000000).", "past the limit of 1000 levels"},
		{"1 ~ :~ p.[2147483647*2@1] #brave_ordering(a,b).", "overflow"},
	} {
		task := parse(t, twoExamples+test.text)
		_, err := learner.Learn(t.Context(), task, learner.Options{Strategy: auto.Strategy{}})
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s\ngot %v, want %s", test.text, err, test.want)
		}
	}
}

func TestScores(t *testing.T) {
	for name, test := range map[string]struct {
		text      string
		score     int64
		uncovered []string
	}{
		"nothing at all": {
			"",
			0, nil,
		},
		"an exact repeat counts once": {
			twoExamples + twoExamples + "#brave_ordering(o@2,a,b). #brave_ordering(o@2,a,b).",
			2, []string{"o"},
		},
		"equal orderings both count": {
			twoExamples + "#brave_ordering(o@2,a,b). #brave_ordering(p@3,a,b).",
			5, []string{"o", "p"},
		},
		"an ordering ahead of its examples": {
			"#brave_ordering(a,b). 1 ~ :~ q.[1@0]" + twoExamples,
			1, nil,
		},
		"a cautious ordering on no answer set holds": {
			twoExamples + "#pos(c@4,{z},{}). #cautious_ordering(a,c).",
			4, []string{"c"},
		},
		"a noisy #neg": {
			"{p}. #neg(n@7,{p},{}). #neg(m@9,{q},{}).",
			7, []string{"n"},
		},
		"a non-integer weight is skipped": {
			"#pos(a,{},{},{v(x). v(1).}). #pos(b,{},{},{v(2).}). #brave_ordering(a,b). 1 ~ :~ v(X).[X@1,X]",
			1, nil,
		},
		"#const reaches constants": {
			"#const n=2. #modeo(1,v(const(c))). #constant(c,n..n+1). #weight(1)." +
				"#pos(a,{},{}). #pos(b,{},{},{v(3).}). #brave_ordering(a,b).",
			1, nil,
		},
	} {
		result := learn(t, parse(t, test.text), learner.Options{})
		wantProven(t, result, test.score)
		if result.Status != learner.Optimal || !slices.Equal(result.Uncovered, test.uncovered) {
			t.Errorf("%s: got %+v", name, result)
		}
	}
}

func TestAnswerSetsThatNoCostSeesCountAsOne(t *testing.T) {
	p, err := parse(t, "{ idle(1..30) }. 1 ~ :~ q.[1@1] #brave_ordering(a,b)."+twoExamples).Problem(t.Context())
	if err != nil || !p.IsMatrix() {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestDiagnose(t *testing.T) {
	const three = "#pos(n,{},{}). #pos(c,{},{},{p. q.})." + twoExamples
	const modes = "#modeo(1,p,(positive)). #modeo(1,q,(positive)). #weight(1)."
	for text, want := range map[string]learner.Diagnosis{
		three + "#modeo(1,p). #brave_ordering(o,a,b).": {
			EmptySpace: "the task has no #weight", Conflict: []string{"o"},
		},
		three + modes + "#pos(z,{z},{}). #neg(y,{},{}).": {
			Impossible: []string{"z", "y"},
		},
		three + modes + "#brave_ordering(x,n,c). #brave_ordering(o1,n,a)." +
			"#brave_ordering(o2,a,b). #brave_ordering(o3,b,a).": {
			Conflict: []string{"o2", "o3"},
		},
		three + modes + "#maxp(1). #brave_ordering(o1,n,a). #brave_ordering(o2,n,b).": {
			Conflict: []string{"o1", "o2"}, MultiWC: true, MaxP: 2,
		},
	} {
		task := parse(t, text)
		wantProven(t, learn(t, task, learner.Options{}), learner.Infinite)
		got, err := learner.Diagnose(t.Context(), task, learner.Options{Strategy: auto.Strategy{}})
		if err != nil || !reflect.DeepEqual(*got, want) {
			t.Errorf("%s\ngot %+v, %v\nwant %+v", text, got, err, want)
		}
	}
}

func TestHardCyclesAreRefutedWithoutASearch(t *testing.T) {
	const examples = twoExamples + "#pos(c,{},{},{p. q.}). #pos(twin,{},{},{p. unseen.})." +
		"#modeo(1,p). #modeo(1,q). #weight(1)."
	idle := learner.Options{Strategy: claimant(func(*learner.Run) {})}
	for orderings, want := range map[string][]string{
		"#brave_ordering(o1,a,b). #brave_ordering(x,a,c). #brave_ordering(o2,a,b,>=).":       {"o1", "o2"},
		"#brave_ordering(o1,a,b,=). #brave_ordering(o2,b,c,=). #brave_ordering(o3,c,a,!=).":  {"o1", "o2", "o3"},
		"#brave_ordering(o1,a,b). #brave_ordering(o2,b,twin).":                               {"o1", "o2"},
		"{q}. #cautious_ordering(o1,a,b). #cautious_ordering(o2,b,a).":                       {"o1", "o2"},
		"{q}. #brave_ordering(o1,a,b). #brave_ordering(o2,b,a).":                             nil,
		"#brave_ordering(o1,a,b,<=). #brave_ordering(o2,b,a,<=). #brave_ordering(o3@1,a,b).": nil,
	} {
		task := parse(t, examples+orderings)
		task.MultiWC = true
		if refuted := learn(t, task, idle).Status == learner.Unsatisfiable; refuted != (want != nil) {
			t.Errorf("%s: refuted is %v", orderings, refuted)
		} else if refuted {
			if got, err := learner.Diagnose(t.Context(), task, idle); err != nil || !slices.Equal(got.Conflict, want) {
				t.Errorf("%s: got %+v, %v", orderings, got, err)
			}
		}
	}
}

// claimant is a strategy that only makes claims.
type claimant func(*learner.Run)

func (claimant) Name() string                   { return "claimant" }
func (claimant) Accepts(*learner.Problem) error { return nil }
func (c claimant) Search(_ context.Context, _ *learner.Problem, run *learner.Run) error {
	c(run)
	return nil
}

func TestFalseClaimsAreErrors(t *testing.T) {
	task := parse(t, twoExamples+"1 ~ :~ q.[1@1] #brave_ordering(o@5,a,b).")
	for want, s := range map[string]claimant{
		"claimed score 0 for a hypothesis that scores 1": func(r *learner.Run) { r.Offer(learner.Hypothesis{{}}, 0) },
		"outside the space":          func(r *learner.Run) { r.Offer(learner.Hypothesis{{Candidate: 7}}, 1) },
		"claimed a lower bound of 9": func(r *learner.Run) { r.Prove(9) },
	} {
		_, err := learner.Learn(t.Context(), task, learner.Options{Strategy: s})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	silent := learn(t, task, learner.Options{Strategy: claimant(func(*learner.Run) {})})
	if silent.Status != learner.Feasible || silent.Score != 5 {
		t.Errorf("a search that proves nothing gave %+v", silent)
	}
}

func TestStoppingBeforeTheSearchIsNotAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := learner.Learn(ctx, parse(t, twoExamples), learner.Options{Strategy: auto.Strategy{}})
	if err != nil || result.Status != learner.Unknown {
		t.Errorf("got %+v, %v", result, err)
	}
}
