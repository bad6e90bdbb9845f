// Package resumes repeats the experiment in Isasa Martín's thesis "Symbolic XAI: automatic
// programming II" (2021), which learns the weights behind a ranking of résumés, and takes it further.
package resumes

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/loas/loas/experiments/grid"
	"github.com/loas/loas/experiments/report"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/table"
)

var (
	fits      = grid.Measure{Name: "fits"}
	proven    = grid.Measure{Name: "proven", Title: "Proven", OutOf: &fits}
	recovered = grid.Measure{Name: "recovered", Title: "True weights", OutOf: &fits}
	agreement = grid.Measure{Name: "agreement", Title: "Agreement", Format: "%.3f"}
	ruleCount = grid.Measure{Name: "rules", Title: "Rules", Format: "%.1f"}
)

// New lays out the experiment.
func New(seed uint64) *grid.Experiment {
	thesis := everyone(5)
	four := everyone(2)
	return &grid.Experiment{
		Name:    "resumes",
		Title:   "Learning the weights behind a ranking of résumés",
		Subject: "repeat",
		Seed:    seed,
		Preface: []report.Block{report.Text(
			"After Isasa Martín, Symbolic XAI: automatic programming II (2021). Candidates have experience and " +
				"recommendation, and are ranked by 3 × experience + recommendation. A theory has the true weights " +
				"if its own are in the same proportion.")},
		Parts: []grid.Part{
			single("listed", "The thesis's task",
				"All 25 candidates with values from 1 to 5, a cautious ordering for each of their 300 pairs, and "+
					"25 listed rules, one for each choice of two weights from 1 to 5.",
				variant{"25 listed rules", listed(thesis.task(thesis.orderings()))}),
			single("unlisted", "The same without a listed space",
				"The same candidates and pairs as a table, given to loas fit with no options. It searches for the "+
					"weights.",
				variant{"loas fit", unlisted(thesis, seed)}),
			single("metagol", "The task that stalled Metagol",
				"Four candidates with values 1 and 2, and their scores. The thesis reports that Metagol had no "+
					"answer after three hours. Each score is an example whose cost is fixed by the background, and "+
					"a candidate must tie with it. The order of the four alone shows only that experience counts "+
					"for more, so other weights fit it as well as the true ones. Agreement is on the 25 candidates "+
					"above.",
				variant{"scores, 25 listed rules", listed(four.task(four.scores()))},
				variant{"order alone, 25 listed rules", listed(four.task(four.orderings()))},
				variant{"order alone, loas fit", unlisted(four, seed)}),
			growth(seed),
		},
	}
}

// variant is a row of one cell.
type variant struct {
	name string
	run  func(context.Context) (grid.Outcome, error)
}

func single(name, title, method string, variants ...variant) grid.Part {
	part := grid.Part{
		Name:     name,
		Title:    title,
		Method:   method,
		Labels:   []string{"Task"},
		Measures: []grid.Measure{recovered, agreement, proven, grid.Seconds()},
	}
	for i, v := range variants {
		part.Rows = append(part.Rows, grid.Row{
			Labels: []string{v.name},
			Cells:  []grid.Cell{{Key: fmt.Sprint(name, i+1), Subject: "1", Run: v.run}},
		})
	}
	part.Conclude = func(o grid.Outcomes) grid.Conclusion {
		var c grid.Conclusion
		for _, row := range part.Rows {
			theory := strings.Join(o[row.Cells[0].Key].Theory, " ")
			c.Findings = append(c.Findings, fmt.Sprintf("From %s: %s", row.Labels[0], theory))
		}
		verb := "does not recover"
		if o.Total(part.Rows[0], recovered) > 0 {
			verb = "recovers"
		}
		c.Headline = fmt.Sprintf("%s: loas %s the weights 3:1.", title, verb)
		return c
	}
	return part
}

// listed solves a task in ILASP's language.
func listed(text string) func(context.Context) (grid.Outcome, error) {
	return func(ctx context.Context) (grid.Outcome, error) {
		began := time.Now()
		task, err := learner.Parse("resumes.las", text)
		if err != nil {
			return grid.Outcome{}, err
		}
		result, err := learner.Learn(ctx, task, learner.Options{Strategy: auto.Strategy{}, Threads: 1})
		if err != nil {
			return grid.Outcome{}, err
		}
		elapsed := time.Since(began)
		// The rules speak of exp/1 and rec/1, and a table of value/2.
		const bridge = "exp(V) :- value(experience,V).\nrec(V) :- value(recommendation,V).\n"
		theory, err := table.ReadTheory(ctx, "theory", strings.NewReader(bridge+strings.Join(result.Rules, "\n")))
		if err != nil {
			return grid.Outcome{}, err
		}
		return everyone(5).measure(ctx, theory, result.Status == learner.Optimal, elapsed)
	}
}

func unlisted(p pool, seed uint64) func(context.Context) (grid.Outcome, error) {
	return func(ctx context.Context) (grid.Outcome, error) {
		return p.fit(ctx, p.pairs(), table.Options{Seed: seed}, everyone(5))
	}
}
