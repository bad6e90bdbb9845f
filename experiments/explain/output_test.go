package explain

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/loas/loas/learner/table"
)

// everything is all that a user can be shown, but for the time taken.
func everything(t *testing.T, x *Explanation) string {
	t.Helper()
	x.Elapsed = 0
	var page strings.Builder
	if err := x.Page("the model").WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	return x.String() + string(must(json.Marshal(x.Summary()))) + page.String()
}

func TestResultsDependOnTheSeedAlone(t *testing.T) {
	queries := []Pair{{0, 1}, {5, 70}, {33, 2}}
	run := func(seed uint64, threads int) string {
		e := recipeExplainer(t)
		fit := table.Options{Seed: seed, Threads: threads, MaxRules: 3, Curve: true, Effort: 0.5}
		opts := Options{Fit: fit, Resamples: 2}
		out := everything(t, must(e.Global(t.Context(), GlobalOptions{Options: opts, Pairs: 150})))
		i := 0
		for x, err := range e.Locals(t.Context(), queries, LocalOptions{Options: opts}) {
			together := everything(t, must(x, err))
			alone := everything(t, must(e.Local(t.Context(), queries[i], LocalOptions{Options: opts})))
			if together != alone {
				t.Errorf("query %d is explained differently among others", i)
			}
			out, i = out+together, i+1
		}
		return out
	}
	want := run(1, 1)
	if run(1, 4) != want {
		t.Error("one thread and four differ")
	}
	if run(2, 1) == want {
		t.Error("the seed makes no difference")
	}
}

func TestNamesStayText(t *testing.T) {
	const name = "<i>x</i>\n:~ b.[1@9]\r%* "
	columns := randomItems(1, 12, 3, 9).Columns()
	ids := make([]string, 12)
	for i := range ids {
		ids[i] = name + string(rune('a'+i))
	}
	for j := range columns {
		columns[j].Name = name + columns[j].Name
	}
	e := New(must(table.NewItems(ids, columns)), weighing(2, 1))
	direct := paperOptions(Direct, 2)
	for _, x := range []*Explanation{
		must(e.Global(t.Context(), GlobalOptions{Options: paperOptions(Influential, 0)})),
		must(e.Global(t.Context(), GlobalOptions{Options: direct})),
		must(e.Local(t.Context(), Pair{0, 1}, LocalOptions{})),
	} {
		read := must(table.ReadTheory(t.Context(), "explanation", strings.NewReader(x.String())))
		if len(x.Rules) == 0 || read.String() != x.Fit.Theory.String() {
			t.Errorf("the text\n%s\nreads back as\n%s", x, read)
		}
		var pages strings.Builder
		err := x.Page(name).WriteHTML(&pages)
		if x.Query != nil && err == nil {
			err = Overview(name, []Summary{x.Summary()}).WriteHTML(&pages)
		}
		if err != nil || strings.Contains(pages.String(), "<i>") || !strings.Contains(pages.String(), "&lt;i&gt;") {
			t.Errorf("error %v with the page\n%s", err, &pages)
		}
	}
}

func TestPageListsEveryDisagreement(t *testing.T) {
	opts := GlobalOptions{Options: paperOptions(All, 0), Pairs: 100}
	opts.Fit.Curve = true
	x := must(recipeExplainer(t).Global(t.Context(), opts))
	out := everything(t, x)
	wrong := x.disagreements()
	right := x.Fit.Ranking.Confusion(x.Test).Right()
	if len(wrong) != len(x.Test)-right || len(wrong) < 2*shownRows || strings.Count(out, "<svg") != 1 {
		t.Fatalf("%d disagreements for the confusion %v", len(wrong), x.Confusion)
	}
	for _, p := range wrong {
		if !strings.Contains(out, ">"+x.Items.ID(p.First)+`</td><td class="">`+x.Items.ID(p.Second)+"<") {
			t.Errorf("the page lacks %v", p)
		}
	}
}
