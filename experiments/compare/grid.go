package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loas/loas/experiments/report"
)

// grid has a row for each task and a column for each solver, with the totals below.
func (r *Results) grid() report.Table {
	summaries := r.Summaries()
	table := report.Table{Header: []string{"task", "best score"}}
	for _, s := range summaries {
		table.Header = append(table.Header, s.Solver)
	}
	for _, rows := range r.byTask() {
		cells := report.Cells(rows[0].Task, bestScoreText(rows))
		fastest := math.Inf(1)
		for _, row := range where(rows, r.competes) {
			fastest = min(fastest, *row.Seconds)
		}
		for _, s := range summaries {
			cell := report.Cell{Text: "-"}
			if at := slices.IndexFunc(rows, func(row Row) bool { return row.Solver == s.Solver }); at >= 0 {
				cell.Text = r.outcome(rows[at])
				cell.Strong = r.competes(rows[at]) && *rows[at].Seconds == fastest
			}
			cells = append(cells, cell)
		}
		table.Rows = append(table.Rows, cells)
	}
	names, totals := r.totals(summaries)
	for i, name := range names {
		texts := []string{name, ""}
		for _, figures := range totals {
			texts = append(texts, figures[i])
		}
		table.Add(texts...)
	}
	table.Totals = len(names)
	table.Caption = "A cell gives the seconds to a proof, or else how the run ended."
	if slices.ContainsFunc(summaries, func(s Summary) bool { return s.Recorded }) {
		table.Caption += " A recorded time is from another machine."
	}
	return table
}

// competes reports whether the row's time may be marked as the best of its task.
func (r *Results) competes(row Row) bool {
	return r.isTimedProof(row) && !row.Recorded && !row.OtherSpace
}

func bestScoreText(rows []Row) string {
	var best *int64
	for _, row := range rows {
		if row.Score != nil && !row.OtherSpace && (best == nil || *row.Score < *best) {
			best = row.Score
		}
	}
	unsatisfiable := func(row Row) bool { return row.Status == Unsatisfiable && !row.disagrees() }
	if best == nil && slices.ContainsFunc(rows, unsatisfiable) {
		return "none"
	}
	return scoreText(best)
}

// outcome describes a row in a few words.
func (r *Results) outcome(row Row) string {
	var text string
	switch {
	case row.Status == Invalid:
		text = string(Invalid)
	case row.disagrees():
		text = "disagrees"
	case r.isLate(row):
		text = fmt.Sprintf("over the limit (%s)", numberText(row.Seconds))
	case row.Proven() && row.Seconds == nil:
		text = "no time"
	case row.Proven():
		text = numberText(row.Seconds)
	case row.Score != nil:
		text = fmt.Sprintf("score %d, bound %d", *row.Score, row.floor())
	default:
		text = string(row.Status)
	}
	if row.OtherSpace {
		text += fmt.Sprintf(" (other space, score %s)", scoreText(row.Score))
	}
	return text
}

// gridAlone is the grid with all that its reader must know.
func (r *Results) gridAlone() report.Table {
	table := r.grid()
	table.Caption += " The best time measured here is in bold."
	table.Caption = strings.Join(append([]string{table.Caption, r.method()}, r.Warnings()...), "\n")
	return table
}
