package compare

import (
	"bytes"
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
	"text/tabwriter"

	"github.com/loas/loas/experiments/report"
	"github.com/loas/loas/internal/safefile"
)

const (
	recordedLabel   = "time from another machine"
	interruptedNote = "The comparison is unfinished: only finished rows are shown."
)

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

func (r Row) secondsText() string {
	if r.Seconds == nil {
		return ""
	}
	return rounded(*r.Seconds)
}

func (r Row) remarks() string {
	var remarks []string
	for _, disagreement := range r.Disagreements {
		remarks = append(remarks, "DISAGREES: "+disagreement)
	}
	if r.Recorded && r.Seconds != nil {
		remarks = append(remarks, recordedLabel)
	}
	if r.Note != "" {
		remarks = append(remarks, r.Note)
	}
	return strings.Join(remarks, "; ")
}

// String describes the row in a line.
func (r Row) String() string {
	text := fmt.Sprintf("%s, %s: %s", printable(r.Task), r.Solver, r.Status)
	if r.Score != nil {
		text += ", score " + scoreText(r.Score)
	}
	if r.Seconds != nil {
		text += ", " + r.secondsText() + " s"
	}
	return text
}

func (r *Results) table() report.Table {
	table := report.Table{Header: []string{"task", "solver", "status", "score", "lower_bound", "seconds", "note"}}
	for _, row := range r.Rows {
		table.Add(row.Task, row.Solver, string(row.Status),
			scoreText(row.Score), scoreText(row.LowerBound), row.secondsText(), row.remarks())
	}
	return table
}

func (r *Results) summary() report.Table {
	solvers := r.bySolver()
	if len(solvers) == 0 {
		return report.Table{}
	}
	table := report.Table{Header: []string{"solver", "proven", "time relative to " + solvers[0][0].Solver}}
	for _, rows := range solvers {
		var relative string
		if ratio, tasks := slowdown(rows, solvers[0]); tasks > 0 {
			relative = fmt.Sprintf("%s (geometric mean of %d)", rounded(ratio), tasks)
			if rows[0].Recorded {
				relative += ", " + recordedLabel
			}
		}
		proven := slices.DeleteFunc(slices.Clone(rows), func(row Row) bool {
			return !row.Proven() || len(row.Disagreements) > 0
		})
		table.Add(rows[0].Solver, fmt.Sprintf("%d of %d", len(proven), len(rows)), relative)
	}
	return table
}

func (r *Results) method() string {
	limit := "no limit"
	if r.LimitSeconds > 0 {
		limit = fmt.Sprintf("a limit of %g s", r.LimitSeconds)
	}
	runs := "one run each"
	if r.Repeats > 1 {
		runs = fmt.Sprintf("median of up to %d runs", r.Repeats)
	}
	return fmt.Sprintf("Whole processes, %s, with %s, on %s.", runs, limit, r.Machine)
}

// Warnings returns what a reader of the rows must not miss.
func (r *Results) Warnings() (warnings []string) {
	if n := r.Disagreements(); n > 0 {
		warnings = append(warnings, fmt.Sprintf("Rows with a disagreement: %d.", n))
	}
	if !r.Complete {
		warnings = append(warnings, interruptedNote)
	}
	return warnings
}

// WriteText writes the rows and a summary as aligned columns.
func (r *Results) WriteText(w io.Writer) error {
	var aligned bytes.Buffer
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, table := range []report.Table{r.table(), r.summary()} {
		for _, row := range slices.Insert(table.Rows, 0, report.Cells(table.Header...)) {
			for _, cell := range row {
				fmt.Fprint(columns, printable(cell.Text), "\t")
			}
			fmt.Fprintln(columns)
		}
		fmt.Fprintln(columns)
	}
	columns.Flush() // into memory, which cannot fail
	var text strings.Builder
	for line := range strings.Lines(aligned.String()) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	_, err := fmt.Fprintln(w, text.String()+strings.Join(append([]string{r.method()}, r.Warnings()...), "\n"))
	return err
}

// printable keeps a peer's message or a file's name from breaking the table or
// steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if strconv.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}

// WriteCSV writes the rows.
func (r *Results) WriteCSV(w io.Writer) error { return r.table().WriteCSV(w) }

// WriteJSON writes everything, with each run's time, the theories and the curves.
func (r *Results) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// SaveTables writes results.txt, results.csv and results.json into a folder.
func (r *Results) SaveTables(ctx context.Context, folder string) error {
	return errors.Join(
		safefile.Write(ctx, filepath.Join(folder, textFile), r.WriteText),
		safefile.Write(ctx, filepath.Join(folder, csvFile), r.WriteCSV),
		safefile.Write(ctx, filepath.Join(folder, jsonFile), r.WriteJSON),
	)
}
