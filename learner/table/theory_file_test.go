package table

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loas/loas/learner/table/rule"
)

func mustRead(t testing.TB, text string) *Theory {
	t.Helper()
	theory, err := ReadTheory(context.Background(), "t.lp", strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return theory
}

func mustItems(t testing.TB, ids []string, columns ...Column) *Items {
	t.Helper()
	items, err := NewItems(ids, columns)
	if err != nil {
		t.Fatal(err)
	}
	return items
}

func mustApply(t testing.TB, theory *Theory, items *Items) *Ranking {
	t.Helper()
	ranking, err := theory.Apply(context.Background(), items)
	if err != nil {
		t.Fatalf("%v under\n%s", err, theory)
	}
	return ranking
}

func shop(t testing.TB) *Items {
	return mustItems(t, []string{"a", "b", "c", "d"},
		Column{Name: "size", Numbers: []float64{0, 3, 7, math.NaN()}},
		Column{Name: "Unit price", Numbers: []float64{1.5, 0.25, 12, 3}},
		Column{Name: "colour", Categories: []string{"red", "Dark red", "", "3"}})
}

var theorySeeds = []string{
	":~ value(size,V1).[-V1@2, V1]\n:~ colour(red).[1@1]\n",
	":~ value(size,V), V > 2, not colour(3).[3*V/2@1, a]\n:~ not value(size,0).[1@1, b]",
	":~ value(size,A), value(unit_price,B), A < B.[A-B@1]\n:~ value(size,_).[1@1]",
	"big :- value(size,V), V >= 3.\n:~ big.[1@0]\n:~ #count{F: value(F,_)} >= 2.[2@-1]",
	"%% loas theory, version 1\n%% loas noun \"hats\"\n" +
		`%% loas column {"name":"Unit price","atom":"p","decimals":2,"pins":[{"number":3,"integer":301}]}` + "\n" +
		`%% loas column {"name":"colour","atom":"colour","categories":[{"name":"Dark red","term":"dark_red"}]}` + "\n" +
		":~ value(p,V1), V1 <= 150, colour(dark_red).[-2*V1/10@1, 1, V1]\n:~ colour(\"x y\").[1@1, 2]\n",
}

func TestPlainTheories(t *testing.T) {
	for _, c := range []struct {
		text     string
		grounded bool
		costs    []int64 // by item, then level
	}{
		{theorySeeds[0], false, []int64{0, 1, -3, 0, -7, 0, 0, 0}},
		{theorySeeds[1], false, []int64{0, 5, 11, 1}},
		{theorySeeds[2], true, []int64{-149, -21, -1192, 0}},
		{theorySeeds[3], true, []int64{0, 2, 1, 2, 1, 2, 0, 0}},
		{theorySeeds[4], false, []int64{0, -5, 0, 0}},
		{":~ colour(dark_red).[1@1]", false, []int64{0, 1, 0, 0}},
		// Equal tuples count once, as in clingo.
		{":~ colour(red).[1@1]\n:~ value(size,0).[1@1]", true, []int64{1, 0, 0, 0}},
		{"a :- not b. b :- not a. :- a, colour(red). :- b, not colour(red). :~ b.[4@1]", true, []int64{4, 0, 0, 0}},
	} {
		theory := mustRead(t, c.text)
		got := allCosts(mustApply(t, theory, shop(t)))
		grounded := theory.background != nil
		if !slices.Equal(got, c.costs) || grounded != c.grounded {
			t.Errorf("costs %v, grounded %v; want %v, %v for\n%s", got, grounded, c.costs, c.grounded, c.text)
		}
	}
}

func TestBadTheories(t *testing.T) {
	const version = "%% loas theory, version 1\n"
	for text, want := range map[string]string{
		"%% loas theory, version 3":                                       `t.lp:1: the theory has version "3"`,
		version + `%% loas column {"name":"x","atom":"X"}`:                "t.lp:2: bad description",
		version + `%% loas column {"name":"x","atom":"x","decimals":999}`: "decimals must be",
		":~ value(size,V).[1@V]":                                          "t.lp:1:1: the level",
		":~ value(size,V).[V@1":                                           "t.lp:1:",
		":~ value(sise,V).[V@1]":                                          `the column "sise"`,
		":~ value(sise,V).[V*V@1]":                                        "no column of numbers called sise",
		":~ value(colour,V).[V@1]":                                        `needs a number, but "a" has "red"`,
		":~ value(size,V).[2000000000*V@1]":                               `gives "b" a cost beyond`,
		"{a}. :~ a.[1@1]":                                                 `item "a": the theory gives it several`,
		":- colour(3). :~ colour(red).[1@1]":                              `item "d": the theory gives it no`,
	} {
		theory, err := ReadTheory(t.Context(), "t.lp", strings.NewReader(text))
		if err == nil {
			_, err = theory.Apply(t.Context(), shop(t))
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestSavedTheoryKeepsItsScaleAndNames(t *testing.T) {
	theory, err := NewTheory(shop(t), []rule.Rule{
		{Weight: 1, Level: 2, Conditions: []rule.Condition{{Column: "Unit price", Op: rule.AtLeast, Number: 2.5}}},
		{Weight: -1, Level: 1, Conditions: []rule.Condition{{Column: "colour", Op: rule.Is, Category: "Dark red"}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	fresh := mustItems(t, nil,
		Column{Name: "COLOUR", Categories: []string{"green", "dark  RED", "red"}},
		Column{Name: "unit_price", Numbers: []float64{3, 2, 2.4999}})
	ranking := mustApply(t, mustRead(t, theory.String()), fresh)
	if want := []int64{1, 0, 0, -1, 1, 0}; !slices.Equal(allCosts(ranking), want) {
		t.Errorf("costs %v, want %v", allCosts(ranking), want)
	}
	if len(ranking.Notes) != 1 || !strings.Contains(ranking.Notes[0], "rounds values such as 2.4999") {
		t.Errorf("notes %q", ranking.Notes)
	}
}

func TestEnglish(t *testing.T) {
	theory := mustRead(t, `%% loas theory, version 1
%% loas noun "recipes"
%% loas column {"name":"Price (€)","atom":"price","decimals":2}
:~ value(pasta,V).[-V@4]
:~ category(3), value(meat,V).[V@3]
:~ value(price,V), V > 249.[1@2]
:~ value(price,V).[3*V/1000@1, 1]
:~ not value(eggs,0), not category(1).[-1@1, 2]`)
	want := []string{
		"First, prefer recipes with more pasta",
		"Then, avoid recipes whose category is 3, the more so the more meat they have",
		"Then, avoid recipes whose Price (€) is at least 2.5",
		"Then, subtract 3 points per 10 of Price (€)",
		"Then, add 1 point for recipes whose eggs is not 0 and whose category is not 1",
	}
	if got := theory.English(); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// FuzzReadTheory checks that whatever is read can be saved, read again and
// applied, with the same costs both times.
func FuzzReadTheory(f *testing.F) {
	for _, seed := range theorySeeds {
		f.Add(seed)
	}
	items := shop(f)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "#include") {
			t.Skip("reads other files")
		}
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		theory, err := ReadTheory(ctx, "t.lp", strings.NewReader(text))
		if err != nil {
			return
		}
		again := mustRead(t, theory.String())
		first, err := theory.Apply(ctx, items)
		if err != nil {
			return
		}
		second, err := again.Apply(ctx, items)
		if ctx.Err() == nil && (err != nil || !slices.Equal(allCosts(first), allCosts(second))) {
			t.Fatalf("saving changed the costs %v (%v):\n%s", allCosts(first), err, theory)
		}
	})
}
