package explain

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/loas/loas/experiments/report"
)

// Overview returns a report on many local explanations of the model of this name.
func Overview(model string, locals []Summary) report.Page {
	queries := report.Table{Header: []string{"First", "Second", "Model prefers", "Theory prefers", "Deciding rule", "Agreement nearby"}}
	deciding := map[string]int{}
	var right, weak int
	var agreement float64
	for _, s := range locals {
		q := s.Query
		row := report.Cells(q.First, q.Second, winner(q.Model, q.First, q.Second), winner(q.Theory, q.First, q.Second), "", percent(s.Agreement))
		if q.DecidedBy != nil {
			row[4].Text = s.English[*q.DecidedBy]
		}
		if q.Theory != q.Model {
			row[3].Strong, row[3].Note = true, "not the model's answer"
		} else if right++; q.DecidedBy != nil {
			for _, column := range s.Details[*q.DecidedBy].Columns {
				deciding[column]++
			}
		}
		if s.Weak {
			weak++
			row[5].Strong, row[5].Note = true, "commonest label: "+percent(s.Baseline)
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
		columns.Rows = append(columns.Rows, []report.Cell{{Text: column}, {Text: strconv.Itoa(deciding[column]), Shade: share(deciding[column], right)}})
	}
	return report.Page{
		Title:    "How " + model + " compares " + count(len(locals), "pair"),
		Subtitle: "Each pair has a theory of its own, fitted to altered copies of it.",
		Summary: []report.Block{report.Stats{
			{Label: "Agreement on the queries", Value: percent(share(right, len(locals))), Note: "no theory was fitted to its query"},
			{Label: "Agreement nearby", Value: percent(agreement), Note: "mean over each query's test pairs"},
			{Label: "Weak theories", Value: strconv.Itoa(weak), Note: "hardly better than the commonest label"},
		}},
		Sections: []report.Section{
			{Title: "What decides", Blocks: folded(columns, "column")},
			{Title: "The queries", Blocks: folded(queries, "pair")},
		},
	}
}
