package compare

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/experiments/report"
	"github.com/loas/loas/internal/safefile"
)

const recordedLabel = "time from another machine"

func scoreText(score *int64) string {
	if score == nil {
		return ""
	}
	return strconv.FormatInt(*score, 10)
}

// rounded shows about three significant digits, and never an exponent.
func rounded(x float64) string {
	if x <= 0 {
		return "0"
	}
	return strconv.FormatFloat(x, 'f', max(0, 2-int(math.Floor(math.Log10(x)))), 64)
}

func numberText(x *float64) string {
	if x == nil {
		return ""
	}
	return rounded(*x)
}

func megabytesText(bytes *int64) string {
	if bytes == nil {
		return ""
	}
	return rounded(float64(*bytes) / 1e6)
}

func (r *Results) remarks(row Row) string {
	var remarks []string
	for _, disagreement := range row.Disagreements {
		remarks = append(remarks, "DISAGREES: "+disagreement)
	}
	if r.isLate(row) {
		remarks = append(remarks, "over the limit")
	}
	if row.Recorded && row.Seconds != nil {
		remarks = append(remarks, recordedLabel)
	}
	if row.Note != "" {
		remarks = append(remarks, row.Note)
	}
	return strings.Join(remarks, "; ")
}

// String describes the row in a line.
func (r Row) String() string {
	text := fmt.Sprintf("%s, %s: %s", r.Task, r.Solver, r.Status)
	if r.Score != nil {
		text += ", score " + scoreText(r.Score)
	}
	if r.Seconds != nil {
		text += ", " + numberText(r.Seconds) + " s"
	}
	return report.Printable(text)
}

// column is one of the table of rows.
type column struct {
	name string
	text func(Row) string
}

// columns are in three groups, which the text and the CSV file order differently.
func (r *Results) columns() (result, resources, note []column) {
	result = []column{
		{"task", func(row Row) string { return row.Task }},
		{"solver", func(row Row) string { return row.Solver }},
		{"status", func(row Row) string { return string(row.Status) }},
		{"score", func(row Row) string { return scoreText(row.Score) }},
		{"lower_bound", func(row Row) string { return scoreText(row.LowerBound) }},
		{"seconds", func(row Row) string { return numberText(row.Seconds) }},
	}
	resources = []column{
		{"cpu_seconds", func(row Row) string { return numberText(row.CPUSeconds) }},
		{"peak_mb", func(row Row) string { return megabytesText(row.PeakBytes) }},
	}
	return result, resources, []column{{"note", r.remarks}}
}

func (r *Results) tabulate(groups ...[]column) report.Table {
	table := report.Table{Rows: make([][]report.Cell, len(r.Rows))}
	for _, c := range slices.Concat(groups...) {
		table.Header = append(table.Header, c.name)
		for i, row := range r.Rows {
			table.Rows[i] = append(table.Rows[i], report.Cell{Text: c.text(row)})
		}
	}
	return table
}

func (r *Results) table() report.Table { return r.tabulate(r.columns()) }

// WriteText writes the rows, the table of tasks by solvers and a summary, as aligned columns.
func (r *Results) WriteText(w io.Writer) error {
	var text strings.Builder
	for _, table := range []report.Table{r.table(), r.grid(), r.summary()} {
		_ = table.WriteText(&text) // into memory, which cannot fail
		text.WriteByte('\n')
	}
	for _, line := range append([]string{r.method()}, r.Warnings()...) {
		text.WriteString(report.Printable(line) + "\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// WriteMarkdown writes the table of tasks by solvers.
func (r *Results) WriteMarkdown(w io.Writer) error { return r.gridAlone().WriteMarkdown(w) }

// WriteLaTeX writes the table of tasks by solvers, for \input.
func (r *Results) WriteLaTeX(w io.Writer) error { return r.gridAlone().WriteLaTeX(w) }

// WriteCSV writes the rows. Scripts may rely on the places of the columns, so new ones go last.
func (r *Results) WriteCSV(w io.Writer) error {
	result, resources, note := r.columns()
	rating := []column{
		{"solved", func(row Row) string { return strconv.FormatBool(r.Solved(row)) }},
		{"par2", func(row Row) string { return numberText(r.par2(where([]Row{row}, r.isRated))) }},
	}
	return r.tabulate(result, note, resources, rating).WriteCSV(w)
}

// WriteJSON writes everything, with each run's time, the theories, the curves and the summaries.
func (r *Results) WriteJSON(w io.Writer) error {
	type ratedRow struct {
		Row
		Solved bool `json:"solved"`
	}
	rows := []ratedRow{}
	for _, row := range r.Rows {
		rows = append(rows, ratedRow{row, r.Solved(row)})
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		*Results
		Rows    []ratedRow `json:"rows"`
		Summary []Summary  `json:"summary"`
	}{r, rows, r.Summaries()})
}

// SaveTables writes results.txt, results.csv, results.json, table.md and table.tex into a folder.
func (r *Results) SaveTables(ctx context.Context, folder string) error {
	return errors.Join(
		safefile.Write(ctx, filepath.Join(folder, textFile), r.WriteText),
		safefile.Write(ctx, filepath.Join(folder, csvFile), r.WriteCSV),
		safefile.Write(ctx, filepath.Join(folder, jsonFile), r.WriteJSON),
		safefile.Write(ctx, filepath.Join(folder, markdownFile), r.WriteMarkdown),
		safefile.Write(ctx, filepath.Join(folder, latexFile), r.WriteLaTeX),
	)
}
