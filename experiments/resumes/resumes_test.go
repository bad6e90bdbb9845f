package resumes

import (
	"strings"
	"testing"

	"github.com/loas/loas/experiments/grid"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/rule"
)

func TestThesisTasksGiveThreeToOne(t *testing.T) {
	for _, part := range New(1).Parts[:3] {
		o, err := part.Rows[0].Cells[0].Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if o.Values[recovered.Name] != 1 || o.Values[agreement.Name] != 1 {
			t.Errorf("%s gave %v", part.Name, o)
		}
		theory := strings.Join(o.Theory, " ")
		if part.Name != "unlisted" && (o.Values[proven.Name] != 1 || !strings.Contains(theory, "-3*A-1*B")) {
			t.Errorf("%s gave %v", part.Name, o)
		}
	}
}

func TestOnlyProportionalWeightsCount(t *testing.T) {
	p := everyone(highest)
	items, err := p.items()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		experience, recommendation, level int
		want                              float64
	}{{-3, -1, 1, 1}, {-6, -2, 1, 1}, {-2, -1, 1, 0}, {3, 1, 1, 0}, {-3, -1, 2, 0}} {
		theory, err := table.NewTheory(items, []rule.Rule{
			{Times: "experience", Weight: c.experience, Level: c.level},
			{Times: "recommendation", Weight: c.recommendation, Level: 1},
		})
		if err != nil {
			t.Fatal(err)
		}
		if o, err := p.measure(t.Context(), theory, false, 0); err != nil || o.Values[recovered.Name] != c.want {
			t.Errorf("%+v gave %v, %v", c, o, err)
		}
	}
}

func TestGrowthSurvivesNoise(t *testing.T) {
	o, err := grow(t.Context(), 1, 4, 10, 1)
	if err != nil || o.Values[agreement.Name] < 0.95 || o.Values[grid.Seconds().Name] <= 0 {
		t.Errorf("got %v, %v", o, err)
	}
}
