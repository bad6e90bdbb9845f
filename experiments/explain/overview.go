package explain

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/loas/loas/experiments/report"
	"github.com/loas/loas/internal/english"
)

// Overview returns a report on many local explanations of the model of this name.
func Overview(model string, locals []Summary) report.Page {
	queries := report.Table{
		Header: []string{"First", "Second", "Model prefers", "Theory prefers", "Deciding rule", "Agreement nearby"},
	}
	deciding := map[string]int{}
	var right, weak int
	var agreement float64
	for _, s := range locals {
		q := s.Query
		byModel := winner(q.Model, q.First, q.Second)
		byTheory := winner(q.Theory, q.First, q.Second)
		row := report.Cells(q.First, q.Second, byModel, byTheory, "", english.Percent(s.Agreement))
		if q.DecidedBy != nil {
			row[4].Text = s.English[*q.DecidedBy]
		}
		if q.Theory != q.Model {
			row[3].Strong = true
			row[3].Note = "not the model's answer"
		} else {
			right++
		}
		if q.Theory == q.Model && q.DecidedBy != nil {
			for _, column := range s.Details[*q.DecidedBy].Columns {
				deciding[column]++
			}
		}
		if s.Weak {
			weak++
			row[5].Strong = true
			row[5].Note = "commonest label: " + english.Percent(s.Baseline)
		}
		agreement += s.Agreement / float64(len(locals))
		queries.Rows = append(queries.Rows, row)
	}

	columns := report.Table{
		Header:  []string{"Column", "Queries decided"},
		Caption: "The columns of the deciding rule, where the theory gives the model's answer.",
	}
	for _, column := range slices.SortedFunc(maps.Keys(deciding), func(a, b string) int {
		return cmp.Or(cmp.Compare(deciding[b], deciding[a]), cmp.Compare(a, b))
	}) {
		decided := report.Cell{Text: strconv.Itoa(deciding[column]), Shade: english.Share(deciding[column], right)}
		columns.Rows = append(columns.Rows, []report.Cell{{Text: column}, decided})
	}
	return report.Page{
		Title:    "How " + model + " compares " + english.Count(len(locals), "pair"),
		Subtitle: "Each pair has a theory of its own, fitted to altered copies of it.",
		Summary: []report.Block{report.Stats{
			{
				Label: "Agreement on the queries",
				Value: english.Percent(english.Share(right, len(locals))),
				Note:  "no theory was fitted to its query",
			},
			{Label: "Agreement nearby", Value: english.Percent(agreement), Note: "mean over each query's test pairs"},
			{Label: "Weak theories", Value: strconv.Itoa(weak), Note: "hardly better than the commonest label"},
		}},
		Sections: []report.Section{
			{Title: "What decides", Blocks: folded(columns, "column")},
			{Title: "The queries", Blocks: folded(queries, "pair")},
		},
	}
}
