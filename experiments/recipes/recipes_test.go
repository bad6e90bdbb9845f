package recipes

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/experiments/explain"
	"github.com/loas/loas/experiments/grid"
	"github.com/loas/loas/learner/table/rule"
)

func testSurvey(t *testing.T, users ...int) *survey {
	t.Helper()
	s, err := readSurvey(t.Context(), Options{Seed: 1, Users: users, Queries: 3})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestNoPairIsSeenTwice(t *testing.T) {
	distinct := func(pairs []explain.Pair) int {
		seen := map[[2]int]bool{}
		for _, p := range pairs {
			seen[[2]int{min(p.First, p.Second), max(p.First, p.Second)}] = true
		}
		return len(seen)
	}
	s := testSurvey(t, Users()...)
	for _, u := range s.users {
		if n := distinct(explain.Unlabelled(slices.Concat(u.train, u.test))); n != 210 || len(u.test) != 53 {
			t.Errorf("user %d has %d different pairs, and %d to test on", u.id, n, len(u.test))
		}
		for _, column := range s.items.Columns()[1:] {
			if rating := u.ratings[column.Name]; rating < 1 || rating > 10 {
				t.Errorf("user %d rates %s %d", u.id, column.Name, rating)
			}
		}
	}
	if n := distinct(s.heldOut); n != heldOutPairs {
		t.Errorf("%d different pairs are held out", n)
	}
}

func TestReferenceRules(t *testing.T) {
	ratings := map[string]int{"a": 3, "b": 7, "c": 5, "d": 4, "difficulty": 10}
	got := referenceRules([]string{"a", "b", "c", "d", "category", "difficulty"}, ratings)
	want := []rule.Rule{
		{Times: "a", Weight: 1, Level: 2},
		{Times: "b", Weight: -1, Level: 3},
		{Times: "c", Weight: -1, Level: 1},
		{Times: "d", Weight: 1, Level: 1},
		{Times: "difficulty", Weight: 1, Level: 4},
	}
	if !slices.EqualFunc(got, want, rule.Rule.Equal) {
		t.Errorf("got %+v", got)
	}
}

func TestEveryPublishedSettingIsInTheGrid(t *testing.T) {
	settings := slices.Concat(globalSettings(), classifierSettings(), localSettings())
	for _, f := range recorded() {
		if !slices.Contains(settings, f.setting) {
			t.Errorf("%s is not run", f.setting.key())
		}
	}
}

// One cell of each kind: the same from a fresh start, and with sound figures.
func TestCellsRepeat(t *testing.T) {
	first, second := testSurvey(t, 4), testSurvey(t, 3, 4)
	for _, setting := range []setting{
		{kind: networkKind}, classifierSettings()[0], global(direct(5), 45), global(noPCA(), 45).sampled(explain.ByMMD),
		local(indirect(8), 45, 1), local(indirect(8), 45, 0.01).startedFromGlobal(),
	} {
		a, err := first.run(t.Context(), setting, first.users[0])
		if err != nil {
			t.Fatal(err)
		}
		b, err := second.run(t.Context(), setting, second.users[1])
		if err != nil {
			t.Fatal(err)
		}
		delete(a.Values, grid.Seconds().Name)
		delete(b.Values, grid.Seconds().Name)
		if !reflect.DeepEqual(a, b) {
			t.Errorf("%s gave\n%v and then\n%v", setting.key(), a, b)
		}
		if v := a.Values; v[agreement.Name] <= 0 || v[proven.Name] != v[fits.Name] {
			t.Errorf("%s gave %v", setting.key(), v)
		}
	}
}

// The report of the whole grid, from made-up cells in which only indirect PCA with 8 components does well.
func TestFindingsFollowTheFigures(t *testing.T) {
	e, err := New(t.Context(), Options{Users: []int{3, 4}})
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range e.Parts {
		for _, row := range part.Rows {
			for i, cell := range row.Cells {
				row.Cells[i].Run = madeUp(cell.Key)
			}
		}
	}
	result, err := e.Run(t.Context(), grid.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	findings := strings.Join(result.Findings, "\n")
	want := "indirect 8 helps (+25.0 ± 0.0 points); indirect 17 makes no clear difference"
	if !strings.Contains(findings, want) || strings.Contains(findings, "NaN") {
		t.Errorf("the findings are\n%s", findings)
	}
}

func madeUp(key string) func(context.Context) (grid.Outcome, error) {
	return func(context.Context) (o grid.Outcome, _ error) {
		for _, m := range []grid.Measure{agreement, onHeldOut, score} {
			o.Set(m, 0.5)
			if strings.Contains(key, "indirect-8") {
				o.Add(m, 0.25)
			}
		}
		return o, nil
	}
}
