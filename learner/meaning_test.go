package learner_test

import (
	"strings"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
)

func TestVersionDecidesWhatATaskMeans(t *testing.T) {
	// Only two rules on the one level cover both orderings.
	const text = `#pos(bare,{},{},{}). #pos(tea,{},{},{tea.}). #pos(cake,{},{},{cake.}).
		#brave_ordering(tea,bare). #brave_ordering(cake,bare).
		#modeo(1,tea,(positive)). #modeo(1,cake,(positive)). #weight(-1). #maxp(1).`
	for _, test := range []struct {
		flags, limit string
		score        int64
		ignored      bool
	}{
		{"", "", learner.Infinite, false},
		{"-mw", "#max_penalty(2).", 2, true},
		{"--version=2", "", 2, false},
		{"--version=2i", "#max_penalty(3).", 2, false},
		{"--version=2i", "#max_penalty(2).", learner.Infinite, false},
		{"--version=2i", "#max_penalty(0).", learner.Infinite, false},
	} {
		task, err := learner.ReadTask(t.Context(), strings.NewReader(text+test.limit), strings.Fields(test.flags), "-")
		if err != nil {
			t.Fatal(err)
		}
		opts := learner.Options{Strategy: auto.Strategy{}}
		result, err := learner.Learn(t.Context(), task, opts)
		if err != nil {
			t.Fatal(err)
		}
		ignored := strings.Contains(strings.Join(result.Notes, "\n"), "#max_penalty is ignored")
		if result.Score != test.score || ignored != test.ignored {
			t.Errorf("%+v: got score %d and notes %q", test, result.Score, result.Notes)
		}
		if test.limit != "" && !result.Found() {
			if diagnosis, err := learner.Diagnose(t.Context(), task, opts); err != nil || !diagnosis.ScoreLimit {
				t.Errorf("%+v: the diagnosis is %+v, %v", test, diagnosis, err)
			}
		}
	}
}

func TestUnknownVersionIsRefused(t *testing.T) {
	_, err := learner.Learn(t.Context(), &learner.Task{Version: "5"}, learner.Options{Strategy: auto.Strategy{}})
	if err == nil || !strings.Contains(err.Error(), "2, 2i, 3 or 4") {
		t.Errorf("got %v", err)
	}
}
