package space_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/space"
)

func tryGenerate(t *testing.T, text string, opts space.Options) (*space.Space, error) {
	task, err := syntax.ParseTask(t.Context(), "t.las", text)
	if err != nil {
		t.Fatal(err)
	}
	return space.Generate(t.Context(), task, opts)
}

func generate(t *testing.T, text string, opts space.Options) *space.Space {
	s, err := tryGenerate(t, text, opts)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestRules(t *testing.T) {
	const p = "#maxp(1). #maxv(1). #modeo(1, p(var(t)), (positive)). "
	for _, test := range []struct {
		text   string
		strict bool
		want   []string
	}{
		{`#maxp(1). #weight(1). #modeo(1, const(c), (positive)). #constant(c, f(1..2)).`, false,
			[]string{"1 ~ :~ f(1).[1@1]", "1 ~ :~ f(2).[1@1]"}},
		{`#maxp(1). #maxv(1). #weight(1). #modeo(1, p(var(t)), (negative)).`, true,
			[]string{"1 ~ :~ t(V1), not p(V1).[1@1, V1]"}},
		{p + `#weight(1). #modeo(1, q(var(t)*var(t)), (positive)).`, false,
			[]string{"1 ~ :~ p(V1).[1@1, V1]", "2 ~ :~ p(V1), q(V1*V1).[1@1, V1]"}},
		{p + `#weight(t). #bias(":- weak_body(p(V)), weight(V).").`, false,
			[]string{"1 ~ :~ p(V1).[-V1@1, V1]"}},
		{p + `#weight(t). #bias(":- weight(-var__(1)).").`, false,
			[]string{"1 ~ :~ p(V1).[V1@1, V1]"}},
		{p + `#weight(1). #modeo(1, var(t)\2 = 0). #bias(":- #count { L : body(L) } < 2.").`, false,
			[]string{`2 ~ :~ V1\2 = 0, p(V1).[1@1, V1]`}},
		{p + `#maxp(3). #weight(1). #bias("{ x }. :- x, priority(1). :- not x, priority(1..2).").`, false,
			[]string{"1 ~ :~ p(V1).[1@2, V1]", "1 ~ :~ p(V1).[1@3, V1]"}},
		{`0 ~ :~ q.[1@7]  0 ~ :~ q.[1@0]  0 ~ :~ q.[1@7]`, false,
			[]string{"0 ~ :~ q.[1@0]", "0 ~ :~ q.[1@7]", "0 ~ :~ q.[1@7]"}},
	} {
		var got []string
		for rule := range generate(t, test.text, space.Options{StrictTypes: test.strict}).Rules() {
			got = append(got, rule.String())
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s\ngot  %q\nwant %q", test.text, got, test.want)
		}
	}
}

func TestAnEmptySpaceSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "no #modeo",
		"#modeo(p).":                           "no #weight",
		"#modeo(p). #weight(1). #maxp(0).":     "#maxp(0)",
		"#modeo(p). #weight(t).":               "no #weight is",
		"#modeo(p(const(c))). #weight(1).":     "t.las:1:1: this #modeo generates nothing: there is no #constant",
		"#modeo(p(var(any))). #weight(1).":     "var(any)",
		"#modeo(var(t) < var(t)). #weight(1).": "no safe body",
		`#modeo(p). #weight(1). #bias(":- weight(1).").`: "#bias",
	} {
		s := generate(t, text, space.Options{})
		if len(s.Candidates) > 0 || !strings.Contains(s.WhyEmpty, want) {
			t.Errorf("%s: got %+v, want %s", text, s, want)
		}
	}
}

func TestHugeBiasesAreRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("reaches the limit")
	}
	for _, text := range []string{
		"#modeo(p(const(c),const(c),const(c))). #constant(c,1..5000).",
		"#modeo(p(const(c))). #constant(c,1..200000).",
		"#modeo(p(const(c))). #constant(c,1..5000).",
	} {
		_, err := tryGenerate(t, text+"#weight(1).", space.Options{})
		if err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestReflexiveAtomsLeaveTheRecallOfAnAntiReflexiveMode(t *testing.T) {
	s := generate(t, `#modeo(1, p(var(t),var(t)), (anti_reflexive, positive)). #modeo(2, p(var(t),var(t)), (positive)).
		#weight(1). #maxp(1). #maxv(2).`, space.Options{})
	if len(s.Candidates) != 5 { // as ILASP lists them
		t.Errorf("got %d candidates, want 5: %v", len(s.Candidates), s.Candidates)
	}
}
