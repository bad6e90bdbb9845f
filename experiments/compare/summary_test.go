package compare

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/experiments/report"
)

func timed(task, solver string, status Status, seconds float64) Row {
	return Row{Task: task, Solver: solver, Status: status, Seconds: &seconds, Recorded: solver == "record"}
}

func checkTable(t *testing.T, table report.Table, want ...string) {
	t.Helper()
	got := []string{strings.Join(table.Header, "|")}
	for _, row := range table.Rows {
		var texts []string
		for _, cell := range row {
			if cell.Strong {
				cell.Text += "!"
			}
			texts = append(texts, cell.Text)
		}
		got = append(got, strings.Join(texts, "|"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestSummaryComparesOnlyTasksThatBothSolved(t *testing.T) {
	results := Results{Rows: []Row{
		timed("a", "base", Optimal, 1), timed("a", "peer", Optimal, 10),
		timed("b", "base", Optimal, 2), timed("b", "peer", Optimal, 2000),
		timed("c", "base", Optimal, 1), timed("c", "peer", Feasible, 9000),
	}}
	for i, bytes := range map[int]int64{0: 7e6, 2: 9e6, 4: 8e6, 1: 5e6} {
		results.Rows[i].CPUSeconds = new(1.5)
		results.Rows[i].PeakBytes = &bytes
	}
	checkTable(t, results.summary(),
		"solver|solved|total CPU seconds|peak MB|time relative to base",
		"base|3 of 3|4.50|9.00|1.00 (geometric mean of 3)",
		"peer|2 of 3|1.50 (1 task)|5.00 (1 task)|100 (geometric mean of 2)")
	if !strings.Contains(results.summary().Caption, "sets may differ") {
		t.Error("nothing says that the means are over different tasks")
	}
}

func TestOnlyAProofWithinTheLimitIsSolved(t *testing.T) {
	refuted := timed("e", "base", Unsatisfiable, 1)
	refuted.Disagreements = []string{"refuted"}
	results := Results{Complete: true, LimitSeconds: 5, Rows: []Row{
		timed("a", "base", Optimal, 1), timed("a", "record", Optimal, 45*3600),
		timed("b", "base", Unsatisfiable, 4), timed("b", "record", Unsatisfiable, 2),
		timed("c", "base", Optimal, 5.5), {Task: "c", Solver: "record", Status: Optimal, Recorded: true},
		{Task: "d", Solver: "base", Status: Declined},
		refuted,
	}}
	checkTable(t, results.grid(),
		"task|best score|base|record",
		"a||1.00!|over the limit (162000)",
		"b|none|4.00!|2.00",
		"c||over the limit (5.50)|no time",
		"d||declined|-",
		"e||disagrees|-",
		"solved||2 of 5|1 of 2",
		"PAR-2||7.00|6.00 (2 tasks)",
		"PAR-2 on 2 common tasks||2.50|6.00")
	if record := results.Summaries()[1]; *record.Relative != 0.5 || record.BothSolved != 1 {
		t.Errorf("a late proof entered the relative time: %+v", record)
	}
	if points := results.cactus().Series[1].Points; len(points) != 1 {
		t.Errorf("the cactus plot has %v", points)
	}
	if caption := results.gridAlone().Caption; !strings.Contains(caption, "sets of tasks: record has 2 of the 5.") {
		t.Errorf("got the caption %q", caption)
	}
}

func TestStoredResultsKeepEveryField(t *testing.T) {
	stored, err := os.ReadFile("testdata/results-v0.1.0.json")
	if err != nil {
		t.Fatal(err)
	}
	var results Results
	if err := json.Unmarshal(stored, &results); err != nil {
		t.Fatal(err)
	}
	var written bytes.Buffer
	if err := results.WriteJSON(&written); err != nil {
		t.Fatal(err)
	}
	var before, after struct{ Rows []map[string]json.RawMessage }
	if json.Unmarshal(stored, &before) != nil || json.Unmarshal(written.Bytes(), &after) != nil {
		t.Fatalf("cannot read %s", &written)
	}
	for i, row := range before.Rows {
		for name, value := range row {
			if !bytes.Equal(after.Rows[i][name], value) {
				t.Errorf("%s was %s, and is %s", name, value, after.Rows[i][name])
			}
		}
	}
	if s := results.Summaries(); s[0].Solved != 1 || s[1].Solved != 0 || *s[1].PAR2 != 10 {
		t.Errorf("got %+v", s)
	}
}
