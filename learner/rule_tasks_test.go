package learner_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/rules"
	"github.com/loas/loas/learner/strategy/bnb"
)

const helperRule = `#pos(calm, {}, {}, {wind(low). rain.}).
#pos(gusty, {}, {}, {wind(high).}).
#pos(storm, {}, {}, {wind(high). rain.}).
#brave_ordering(calm, storm).
#brave_ordering(gusty, storm).
2 ~ rough :- wind(high), rain.
#modeo(1, rough, (positive)).
#weight(1).
#maxp(1).`

func TestAHelperRuleIsLearnedForAPreference(t *testing.T) {
	var last learner.Progress
	result := learn(t, parse(t, helperRule), learner.Options{OnProgress: func(p learner.Progress) { last = p }})
	wantProven(t, result, 3)
	want := []string{"rough :- wind(high); rain.", ":~ rough.[1@1]"}
	if !slices.Equal(result.Rules, want) || !slices.Equal(last.Rules, want) || len(result.Notes) > 0 {
		t.Errorf("got %q after reporting %q, with the notes %q", result.Rules, last.Rules, result.Notes)
	}
}

func TestWhatIsOnlyForWeakConstraintsRefusesRules(t *testing.T) {
	task := parse(t, helperRule)
	if _, err := task.Problem(t.Context()); !errors.Is(err, learner.ErrLearnsRules) {
		t.Errorf("Problem gave %v", err)
	}
	started := learner.Options{Strategy: auto.Strategy{}, Start: learner.Hypothesis{{}}}
	if _, err := learner.Learn(t.Context(), task, started); !errors.Is(err, learner.ErrLearnsRules) {
		t.Errorf("a start gave %v", err)
	}
	weakOnly := learner.Options{Strategy: bnb.Strategy{}}
	if _, err := learner.Learn(t.Context(), task, weakOnly); !errors.Is(err, learner.ErrDeclined) {
		t.Errorf("Learn with bnb gave %v", err)
	}
	if _, err := learner.Diagnose(t.Context(), task, weakOnly); !errors.Is(err, learner.ErrDeclined) {
		t.Errorf("Diagnose with bnb gave %v", err)
	}
}

func TestANoisyTaskHasATheoryBeforeItsLongRules(t *testing.T) {
	task := parse(t, `#modeh(p(var(t),var(t))). #maxv(5).
		#modeb(a(var(t),var(t))). #modeb(b(var(t),var(t))). #modeb(c(var(t),var(t))).
		#pos(x@50, {p(1,2)}, {}, {a(1,2).}). #pos(y@50, {p(3,3)}, {}).`)
	task.MaxBodyLength = new(4)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	watch := func(p learner.Progress) {
		if p.Score == 52 || p.LowerBound > 4 {
			stop()
		}
	}
	result, err := learner.Learn(ctx, task, learner.Options{Strategy: auto.Strategy{}, OnProgress: watch})
	if err != nil || result.Status != learner.Feasible || result.Score != 52 || result.LowerBound > 4 {
		t.Errorf("got %+v, %v; want an unproven score of 52", result, err)
	}
}

func TestNeedlessRulesOfLengthZeroAreDropped(t *testing.T) {
	task := parse(t, `0 ~ a.  0 ~ b.  0 ~ c :- not b.  0 ~ d.  1 ~ p :- a, not c.  0 ~ :~ d.[1@1]  #pos({p}, {}).`)
	result := learn(t, task, learner.Options{Strategy: takesAll{}})
	if want := []string{"a.", "p :- a; not c."}; !slices.Equal(result.Rules, want) {
		t.Errorf("got %q, want %q", result.Rules, want)
	}
}

func TestNotesOnAnEmptyPartOfTheSpace(t *testing.T) {
	const noRule, noWeak = "#modeh(p(var(t))).", "#modeo(q(const(c))). #weight(1)."
	for text, want := range map[string]string{
		noRule:                       "the hypothesis space is empty",
		noRule + "1 ~ :~ q(1).[1@1]": "the hypothesis space has only weak constraints",
		noWeak + "1 ~ p(1).":         "the hypothesis space has no weak constraints",
		"1 ~ p(1).":                  "",
	} {
		var got []string
		for _, note := range learn(t, parse(t, text+"q(1). #pos({}, {})."), learner.Options{}).Notes {
			if strings.HasPrefix(note, "the hypothesis space") {
				got = append(got, strings.Split(note, ":")[0])
			}
		}
		if strings.Join(got, "\n") != want {
			t.Errorf("%s has the notes %q, want %q", text, got, want)
		}
	}
}

func TestDiagnosisOfRules(t *testing.T) {
	const (
		chain = `#modeh(far(var(t))). #modeb(2, e(var(t),var(t)), (positive)).
			#pos(line, {far(1)}, {far(2), far(3)}, {e(1,2). e(2,3).}).`
		both = `#modeh(p). #modeb(a). #modeb(b).
			#pos(none, {}, {p}). #pos(one, {}, {p}, {a.}). #pos(other, {}, {p}, {b.}). #pos(two, {p}, {}, {a. b.}).`
		ranked = `1 ~ r. #pos(a,{r},{},{p. q.}). #pos(b,{},{},{p.}). #pos(c,{},{},{q.}). #pos(d,{},{}).
			#brave_ordering(o1,b,a). #brave_ordering(o2,c,a). #modeo(p, (positive)). #modeo(q, (positive)). #weight(1).`
	)
	for _, c := range []struct{ name, text, flags, want string }{
		{"opposite examples", "#modeh(p). #pos(a,{},{}). #pos(b,{p},{}). #neg(c,{p},{}). #neg(d@1,{},{p}).", "",
			"no hypothesis covers these together: b, c"},
		{"the hard one of equal examples", "1 ~ q. #pos(a@1,{p},{}). #pos(b,{p},{}).", "", "no hypothesis covers b"},
		{"an empty space", "#modeh(p(var(t))). #pos(a,{p(1)},{}).", "",
			"the hypothesis space is empty.*|no hypothesis covers a"},
		{"the score limit", both + "#max_penalty(3).", "--version=2i", "there are solutions, but none with a score.*"},
		{"few variables", chain + "#maxv(2).", "", "no hypothesis covers line|#maxv(3) would allow a solution"},
		{"a remedy past the score limit", chain + "#maxv(2). #max_penalty(3).", "--version=2i",
			"no hypothesis covers line"},
		{"a low recall", strings.Replace(chain, "(2, e", "(1, e", 1), "",
			"no hypothesis covers line|raising each recall of #modeb by 1 would allow a solution"},
		{"short bodies", both, "-ml=1 -nc",
			"no hypothesis covers these together: one, other, two|-ml=2 would allow a solution"},
		{"short rules", both, "--max-rule-length=2 -nc",
			"no hypothesis covers these together: one, other, two|-ml=4 --max-rule-length=5 would allow a solution|" +
				"--max-rule-length=3 would allow a solution"},
		{"no constraints", "{q}. #modeh(p). #modeb(q). #neg(a,{q},{}).", "-nc",
			"no hypothesis covers a|leaving out -nc would allow a solution"},
		{"no choices", "#modeha(p). #modeh(q). #pos(a,{p},{}).", "-na",
			"no hypothesis covers a|leaving out -na would allow a solution"},
		{"dropped rules", "#modeh(p(var(t),var(t))). #modeb(n(var(t))). n(1;2). #pos(a,{p(1,2)},{}).", "--version=4",
			"no hypothesis covers a|leaving out --version.*"},
		{"few weak constraints", ranked + "#maxp(1).", "--max-wc-length=1",
			"no hypothesis covers these together: o1, o2|--multi-wc would allow a solution|" +
				"#maxp(2) would allow a solution|--max-wc-length=2 would allow a solution"},
	} {
		t.Run(c.name, func(t *testing.T) {
			task := parse(t, c.text)
			if err := task.SetFlags(strings.Fields(c.flags)...); err != nil {
				t.Fatal(err)
			}
			wantProven(t, learn(t, task, learner.Options{}), learner.Infinite)
			diagnosis, err := learner.Diagnose(t.Context(), task, learner.Options{Strategy: auto.Strategy{}})
			if err != nil {
				t.Fatal(err)
			}
			matches := func(line, want string) bool {
				start, isStart := strings.CutSuffix(want, ".*")
				return line == want || isStart && strings.HasPrefix(line, start)
			}
			if got := diagnosis.Lines(); !slices.EqualFunc(got, strings.Split(c.want, "|"), matches) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// takesAll offers the whole space as one hypothesis.
type takesAll struct{ learner.RulesOnly }

func (takesAll) Name() string { return "all" }

func (takesAll) SearchRules(ctx context.Context, p *rules.Problem, run *learner.RuleRun) error {
	var h rules.Hypothesis
	for i := range p.Rules {
		h.Rules = append(h.Rules, i)
	}
	for i, w := range p.Weaks {
		h.Weaks = append(h.Weaks, rules.Weak{Candidate: i, Level: w.Levels[0]})
	}
	score, feasible, err := p.Score(ctx, h)
	if feasible {
		run.Offer(h, score)
	}
	return err
}

func TestAnUnsafeExplicitRuleIsAnErrorEvenIfNoneIsNeeded(t *testing.T) {
	task := parse(t, "#pos({}, {}).\n2 ~ p(X) :- not q(X).")
	_, err := learner.Learn(t.Context(), task, learner.Options{Strategy: auto.Strategy{}})
	if err == nil || !strings.Contains(err.Error(), ":2:") {
		t.Errorf("got %v, want an error on line 2", err)
	}
}

func TestALearnedPredicateMayBeACondition(t *testing.T) {
	task := parse(t, `n(1..3). #maxv(2). #modeh(p(var(t))). #modeh(q(var(t))).
		#modeb(1,n(var(t)),(positive)). #modeb(1,q(var(t)),(positive)). #modeb(1,p(var(t)),(positive)).
		#modec(1,p(var(t)),(positive)).
		#pos({p(1),p(2),q(1)},{p(3)},{q(1). q(2).}). #pos({},{p(3)},{q(1). p(2).}). #pos({q(3)},{},{p(3).}).`)
	if result := learn(t, task, learner.Options{Strategy: auto.Strategy{}}); result.Score != 4 {
		t.Errorf("got %+v, want a score of 4", result)
	}
}

func TestAModeThatTheBiasRemovesIsNoted(t *testing.T) {
	task := parse(t, "q. r. #modeh(p). #modeb(q).\n#modeb(r).\n"+
		`#bias(":- body(r). :- body(naf(r)).").  #pos({p}, {}). #neg({}, {}).`)
	notes := learn(t, task, learner.Options{Strategy: auto.Strategy{}}).Notes
	if len(notes) != 1 || !strings.Contains(notes[0], ":2:1: this #modeb") {
		t.Errorf("got the notes %q, want one on the #modeb of line 2", notes)
	}
}
