package space_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/space"
)

func newRules(t testing.TB, text string, opts space.Options) *space.Rules {
	t.Helper()
	task, err := syntax.ParseTask(t.Context(), "t.las", text)
	if err != nil {
		t.Fatal(err)
	}
	rules, err := space.NewRules(t.Context(), task, opts)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func allRules(t testing.TB, text string, opts space.Options) []space.Rule {
	t.Helper()
	all, err := newRules(t, text, opts).UpTo(t.Context(), math.MaxInt)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// reparsed reads a rule back from its printed form.
func reparsed(t *testing.T, r space.Rule) space.Rule {
	t.Helper()
	task, err := syntax.ParseTask(t.Context(), "printed", r.String())
	if err != nil {
		t.Fatalf("%v: %v", r, err)
	}
	return space.Rule(task.RuleCandidates[0])
}

func texts(rules []space.Rule) (texts []string) {
	for _, r := range rules {
		texts = append(texts, r.String())
	}
	return texts
}

func TestPrintedRules(t *testing.T) {
	const p = "#maxv(1). #modeh(h). #modeb(1, p(var(t)), (positive)). "
	const pq = "#modeh(p). #modeh(q). "
	for text, want := range map[string]string{
		"#modeh(h(var(u))). #modeb(1, e(var(t),var(u))).": "2 ~ h(V1) :- e(V2,V1).",
		"#modeh(-p). #modeb(-q).":                         "1 ~ -p. | 2 ~ -p :- -q. | 2 ~ -p :- not -q.",
		"#modeh(h). #modeb(p(_), (negative)).":            "1 ~ h. | 2 ~ h :- not p(_).",
		"#modeh(h(var(t))). #modeb(1, p(_,var(t))).":      "2 ~ h(V1) :- p(_,V1).",
		"#modeh(h(var(t))). #modeb(p(var(t)*var(t))).":    "",
		"#modeha(p). #modeha(q). #minhl(2). #maxhl(2). " + `#bias(":- lb(L), ub(U), L != U.").`: "2 ~ 2 {p;q } 2. | " +
			"4 ~ 1 {p;q } 1.",
		p + `#modeb(var(t)\2 = 0). #bias(":- not body(bin_exp(\"=\", bin_exp(_,_,2), 0)).").`: "3 ~ " +
			`h :- V1\2 = 0; p(V1).`,
		p + `#bias(":- not var(var__(1), t).").`: "2 ~ h :- p(V1).",
		p + `#modec(c(var(t))). #bias(":- not body(p(_)).").`: "2 ~ h :- p(V1). | 3 ~ h :- p(V1) : c(V1). | " +
			"4 ~ h :- p(V1) : c(V1), not c(V1).",
		`#modeh(h(var(u))). #modeb(1, e(var(t),var(u))). #bias(":- not head(h(var__(1))).").`: "2 ~ h(V1) :- e(V2,V1).",
		pq + `#bias("allow_disjunction. :- normal_rule, not head(q).").`:                      "1 ~ q. | 2 ~ p; q.",
		pq + `#bias("allow_disjunction. :- disjunctive_rule, in_head(q).").`:                  "1 ~ p. | 1 ~ q.",
		pq + `#bias("x :- head(p), not x.").`:                                                 "1 ~ q.",
		"2 ~ :- b(X), a(X). 0 ~ {a(X) : d(X)} = 1 :- 1 #sum{X : b(X)}. 1 ~ a; b :- c : d; e.": "0 ~ " +
			"{ a(X) : d(X) } = 1 :- 1 #sum { X : b(X) }. | 1 ~ a; b :- c : d; e. | 2 ~  :- b(X); a(X).",
	} {
		rules := allRules(t, text, space.Options{NoConstraints: true})
		if got := strings.Join(texts(rules), " | "); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
		for _, r := range rules {
			if again := reparsed(t, r); again.String() != r.String() {
				t.Errorf("%v is read as %v", r, again)
			}
		}
	}
}

func TestOnlyILASPDropsUsefulRules(t *testing.T) {
	const text = "#modeh(pair(var(t),var(t))). #modeb(2, n(var(t)), (positive)). #maxv(2)."
	own := texts(allRules(t, text, space.Options{}))
	want := []string{"1 ~  :- n(V1).", "2 ~ pair(V1,V1) :- n(V1).", "3 ~ pair(V1,V2) :- n(V1); n(V2)."}
	if !slices.Equal(own, want) {
		t.Errorf("got %q", own)
	}
	if got := texts(allRules(t, text, space.Options{AsILASP: true})); !slices.Equal(got, want[:2]) {
		t.Errorf("as ILASP, got %q", got)
	}
}

const mixedBias = `#modeh(p(var(t))). #modeh(q(var(t))). #modeha(p(var(t))). #modeb(2, e(var(t),var(t))).
	#modeb(q(var(t))). 0 ~ a. 3 ~ b. 40 ~ c.`

func TestLengthsComeInTurn(t *testing.T) {
	all := allRules(t, mixedBias, space.Options{})
	rules := newRules(t, mixedBias, space.Options{})
	stopped, stop := context.WithCancel(t.Context())
	stop()
	given := 0
	for length, ok := rules.NextLength(); ok; length, ok = rules.NextLength() {
		if all[given].Length < length {
			t.Fatalf("the bound %d is above %v", length, all[given])
		}
		if _, err := rules.UpTo(stopped, length); err != nil && !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		upTo, err := rules.UpTo(t.Context(), length)
		if err != nil {
			t.Fatal(err)
		}
		given = len(upTo)
		if !slices.Equal(texts(upTo), texts(all[:given])) || given < len(all) && all[given].Length <= length {
			t.Fatalf("the %d rules up to length %d are not those of the whole space", given, length)
		}
	}
	if shortest, _ := rules.UpTo(t.Context(), 0); given != len(all) || len(shortest) != 1 {
		t.Errorf("gave %d of %d rules, and then %v", given, len(all), shortest)
	}
}

func TestRulesShareTheirParts(t *testing.T) {
	atoms := map[string]*syntax.Term{}
	bodies := map[string]*syntax.Literal{}
	lastUse := map[string]int{}
	for i, r := range allRules(t, mixedBias, space.Options{}) {
		if r.Rule.Pos.Line > 0 || len(r.Rule.Body) == 0 {
			continue
		}
		if space.Length(r.Rule) != r.Length {
			t.Fatalf("%v is measured as %d", r, space.Length(r.Rule))
		}
		for _, l := range r.Rule.Body {
			if known := atoms[l.Atom.String()]; known != nil && known != l.Atom {
				t.Fatalf("%v has two pointers", known)
			}
			atoms[l.Atom.String()] = l.Atom
		}
		body := fmt.Sprint(r.Rule.Body)
		if known := bodies[body]; known != nil && known != &r.Rule.Body[0] {
			t.Fatalf("%s has two slices", body)
		}
		bodies[body] = &r.Rule.Body[0]
		body = fmt.Sprint(r.Length, body)
		if last, ok := lastUse[body]; ok && last != i-1 {
			t.Fatalf("the rules with %s are apart", body)
		}
		lastUse[body] = i
	}
}

func TestLargeSpaceIsRefusedWithItsCause(t *testing.T) {
	rules := newRules(t, "#modeb(a). #constant(c, 1..1500). #constant(d, 1..3).\n"+
		"#modeh(h(const(c))).\n#modeb(1, p(const(d))).\n#modeb(q(const(e)), (positive)). #constant(e, 1..1400).",
		space.Options{NoConstraints: true})
	_, err := rules.UpTo(t.Context(), 2)
	tooLarge, ok := errors.AsType[*space.TooLargeError](err)
	if !ok || tooLarge.Length != 2 || !strings.Contains(err.Error(), "t.las:2:1: ") ||
		!strings.Contains(err.Error(), "#modeh of h(const(c))") {
		t.Fatalf("got %v", err)
	}
	if facts, err := rules.UpTo(t.Context(), 1); len(facts) != 1500 || err != nil {
		t.Errorf("then got %d rules, %v", len(facts), err)
	}
}

func TestRuleNotes(t *testing.T) {
	const p = "q(1). #modeh(p(var(t))). #modeb(q(var(t))). #pos({p(1)}, {}). "
	for text, want := range map[string]string{
		p + "#modeb(p(var(t))). #modeo(p(var(t))). #weight(1). #pos({p(1)}, {p(_)}).": "",
		p + "#modeh(const(h)). #constant(h, r(1)). #modeb(r(1)).":                     "",
		p + "#modeo(q(const(c))). #constant(c,1). #weight(1).":                        "",
		p + `#modeo(q(1)). #weight(1). #bias(":- weak_body(q(1)), head(p(_)).").`:     "",
		"1 ~ a. 2 ~ b :- a. #pos({b}, {}).":                                           "",

		p + "#modeh(a). #modeh(b). :- a. :~ b.[1]":                              "",
		p + "#modeh(a). #modeh(b). -a. {b; c} 1.":                               "",
		p + "#modeh(a). #modeh(b). 1 ~ :~ a.[1@1] #pos({}, {}, {c :- not b.}).": "",
		p + "#modeh(a). #modeo(const(c)). #constant(c,a). #weight(1).":          "",

		p + "#modeb(qq(var(t))).":            "this #modeb uses qq/1, but nothing derives it",
		p + "#modeh(r(var(u))).":             "this #modeh generates nothing: no positive atom of a mode gives values",
		p + "#modec(q(const(c))).":           "this #modec generates nothing: there is no #constant of type c",
		p + "#modeha(r). #minhl(3).":         "this #modeha generates nothing: no number of atoms is within #minhl(3)",
		p + "#maxv(0).":                      "more than #maxv(0)",
		p + "#constant(c,1).":                "no mode has const(c)",
		p + "#pos({r(_)}, {}).":              "an inclusion uses r/1, but nothing derives it",
		p + `#bias(":- head(q(_)).").`:       "#bias tests head(q(_)), which holds for no generated rule",
		p + `#bias(":- in_body(q(_)).").`:    "#bias tests in_body/1, but it sees only head/1",
		p + "#modeh(pp(var(t))).":            "this #modeh derives pp/1, which no example, rule or mode reads",
		p + "#modeha(p(1,2)).":               "derives p/2, which no example, rule or mode reads; did you mean p/1?",
		p + "#weight(1).":                    "#weight has no effect",
		"1 ~ a :- b.":                        "this rule uses b/0, but nothing derives it",
		"1 ~ a. #constant(c,1).":             "#constant has no effect",
		"1 ~ a. #modec(a).":                  "this #modec generates nothing: there is no #modeh",
		p + "#modeo(r(var(t))). #weight(1).": "this #modeo uses r/1, but nothing derives it",
	} {
		notes, err := newRules(t, text, space.Options{}).Notes(t.Context())
		notes = append(notes, generate(t, text, space.Options{}).Notes...)
		if got := fmt.Sprint(notes); err != nil || !strings.Contains(got, want) || want == "" && len(notes) > 0 {
			t.Errorf("%s\ngot  %s, %v\nwant %s", text, got, err, want)
		}
	}
}

func TestFaultyRuleDeclarations(t *testing.T) {
	for text, want := range map[string]string{
		"#modeh(p(var(0))).":                "1:1: with --strict-types a type names a predicate",
		"#modeha(p). #maxhl(101).":          "1:1: #maxhl(101) takes this #modeha past the limit",
		`#modeh(p). #bias("head(q).").`:     "a #bias that derives head/1",
		"#modeh(const(c)). #constant(c,1).": "1:1: this #modeh gives 1, which is not an atom",
	} {
		task, err := syntax.ParseTask(t.Context(), "t.las", text)
		if err != nil {
			t.Fatal(err)
		}
		_, err = space.NewRules(t.Context(), task, space.Options{StrictTypes: true})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestWhyThereIsNoRule(t *testing.T) {
	for text, want := range map[string]string{
		"#modeh(p(var(t))).":                   "no safe rule",
		`#modeh(p). #bias(":- normal_rule.").`: "#bias rules out",
	} {
		rules := newRules(t, text, space.Options{})
		if _, err := rules.UpTo(t.Context(), math.MaxInt); err != nil || !strings.Contains(rules.WhyEmpty(), want) {
			t.Errorf("%s: got %q, %v", text, rules.WhyEmpty(), err)
		}
	}
}

func TestOneBiasFiltersAllKinds(t *testing.T) {
	const modes = "#modeh(h). #modeb(q, (positive)). #modeo(q, (positive)). #weight(1). #maxp(1). "
	for bias, want := range map[string][2]int{
		":- body(q).":         {1, 1},
		":- not body(q).":     {2, 0},
		":- weak_constraint.": {3, 0},
		":- constraint.":      {2, 1},
	} {
		text := modes + `#bias("` + bias + `").`
		got := [2]int{len(allRules(t, text, space.Options{})), len(generate(t, text, space.Options{}).Candidates)}
		if got != want {
			t.Errorf("%s: got %v rules and weak constraints, want %v", bias, got, want)
		}
	}
}

func BenchmarkRules(b *testing.B) {
	const joins = `#modeh(h(var(c),var(t))). #modeb(a(var(c),var(c))). #modeb(b(var(c),var(c))).
		#modeb(c(var(c),var(c))). #modeb(d(var(c),var(t)), (positive)). #modeb(e(var(c),var(t)), (positive)).`
	for _, bench := range []struct{ name, text string }{
		{"constants", "#modeh(h(const(h))). #constant(h,1..3). #modeb(3, p(const(c))). #constant(c,1..24)."},
		{"joins", joins},
		{"constraining", joins + `#bias("in(X) :- body(d(X,_)). :- head(h(X,_)), not in(X). :- 2 { body(naf(A)) }.").`},
		{"recursive", joins + `#bias("r(X) :- head(h(X,_)). r(Y) :- r(X), body(a(X,Y)). :- var(X,c), not r(X).").`},
		{"choices", "#modeha(p(var(t),const(c))). #constant(c,1..3). #modeb(2, e(var(t),var(t))). #modeb(n(var(t)))."},
	} {
		b.Run(bench.name, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(len(allRules(b, bench.text, space.Options{MaxBodyLength: new(4)}))), "rules")
			}
		})
	}
}
