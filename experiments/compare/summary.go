package compare

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/experiments/report"
	"github.com/loas/loas/internal/english"
)

// unsolvedFactor is the 2 of PAR-2: an unsolved task counts as so many time limits.
const unsolvedFactor = 2

// Summary is how one solver did. A figure is nil if there is nothing to take it from.
type Summary struct {
	Solver string `json:"solver"`
	Tasks  int    `json:"tasks"` // those for which it has a row that can be held against the limit
	Solved int    `json:"solved"`

	PAR2       *float64 `json:"par2"`        // in seconds, the mean over its Tasks
	CommonPAR2 *float64 `json:"common_par2"` // the mean over the tasks that all solvers have
	Common     int      `json:"common_tasks"`

	CPUSeconds *float64 `json:"cpu_seconds"` // the sum over its measured rows
	PeakBytes  *int64   `json:"peak_bytes"`  // the most of those
	Measured   int      `json:"measured_tasks"`

	Relative   *float64 `json:"relative_time"` // the geometric mean of its times over the first solver's
	BothSolved int      `json:"relative_tasks"`
	Recorded   bool     `json:"recorded"`
}

// Solved reports whether the row is a proof within the time limit that nothing contradicts.
func (r *Results) Solved(row Row) bool {
	return row.Proven() && !row.disagrees() && r.isRated(row) && !r.isLate(row)
}

// isRated is false for a record without a time, which may or may not have met the limit.
func (r *Results) isRated(row Row) bool {
	return r.LimitSeconds == 0 || row.Seconds != nil || !row.Recorded
}

// isLate reports whether the row is a proof that came after the limit.
func (r *Results) isLate(row Row) bool {
	return row.Proven() && r.LimitSeconds > 0 && row.Seconds != nil && *row.Seconds > r.LimitSeconds
}

func (r *Results) isTimedProof(row Row) bool { return r.Solved(row) && row.Seconds != nil }

func (r *Results) par2(rows []Row) *float64 {
	if r.LimitSeconds == 0 || len(rows) == 0 {
		return nil
	}
	var total float64
	for _, row := range rows {
		if r.isTimedProof(row) {
			total += *row.Seconds
		} else {
			total += unsolvedFactor * r.LimitSeconds
		}
	}
	return new(total / float64(len(rows)))
}

// Summaries returns one for each solver, in the order of their first rows.
func (r *Results) Summaries() []Summary {
	solvers := r.bySolver()
	solversOn := map[string]int{}
	for _, row := range where(r.Rows, r.isRated) {
		solversOn[row.Task]++
	}
	summaries := []Summary{}
	for _, rows := range solvers {
		rated := where(rows, r.isRated)
		common := where(rated, func(row Row) bool { return solversOn[row.Task] == len(solvers) })
		s := Summary{
			Solver:     rows[0].Solver,
			Tasks:      len(rated),
			Solved:     len(where(rated, r.Solved)),
			PAR2:       r.par2(rated),
			CommonPAR2: r.par2(common),
			Common:     len(common),
			Recorded:   slices.ContainsFunc(rows, func(row Row) bool { return row.Recorded }),
		}
		s.Relative, s.BothSolved = r.relativeTime(rows, solvers[0])
		s.addResources(rows)
		summaries = append(summaries, s)
	}
	return summaries
}

func (s *Summary) addResources(rows []Row) {
	var cpu float64
	for _, row := range rows {
		if row.CPUSeconds != nil {
			cpu += *row.CPUSeconds
			s.CPUSeconds = &cpu
			s.Measured++
		}
		if row.PeakBytes != nil && (s.PeakBytes == nil || *row.PeakBytes > *s.PeakBytes) {
			s.PeakBytes = row.PeakBytes
		}
	}
}

// relativeTime is the geometric mean of one solver's times over another's, on the tasks that both solved.
func (r *Results) relativeTime(rows, baseline []Row) (ratio *float64, tasks int) {
	base := map[string]float64{}
	for _, row := range where(baseline, r.isTimedProof) {
		base[row.Task] = *row.Seconds
	}
	var logs float64
	for _, row := range where(rows, r.isTimedProof) {
		if *row.Seconds > 0 && base[row.Task] > 0 {
			logs += math.Log(*row.Seconds / base[row.Task])
			tasks++
		}
	}
	if tasks == 0 {
		return nil, 0
	}
	return new(math.Exp(logs / float64(tasks))), tasks
}

// tasksDiffer reports whether some solver lacks one of the tasks.
func (r *Results) tasksDiffer(summaries []Summary) bool {
	return len(summaries) > 0 && summaries[0].Common < len(r.byTask())
}

// totals are the figures of each solver that every table shows, under their names.
func (r *Results) totals(summaries []Summary) (names []string, bySolver [][]string) {
	limited := r.LimitSeconds > 0
	showCommon := limited && r.tasksDiffer(summaries) && summaries[0].Common > 0
	names = []string{"solved"}
	if limited {
		names = append(names, "PAR-2")
	}
	if showCommon {
		names = append(names, "PAR-2 on "+english.Count(summaries[0].Common, "common task"))
	}
	for _, s := range summaries {
		figures := []string{fmt.Sprintf("%d of %d", s.Solved, s.Tasks)}
		if limited {
			figures = append(figures, r.overTasks(numberText(s.PAR2), s.Tasks))
		}
		if showCommon {
			figures = append(figures, numberText(s.CommonPAR2))
		}
		bySolver = append(bySolver, figures)
	}
	return names, bySolver
}

// overTasks marks a figure that leaves out some of the tasks.
func (r *Results) overTasks(figure string, tasks int) string {
	if figure == "" || tasks == len(r.byTask()) {
		return figure
	}
	return fmt.Sprintf("%s (%s)", figure, english.Count(tasks, "task"))
}

func (r *Results) summary() report.Table {
	summaries := r.Summaries()
	if len(summaries) == 0 {
		return report.Table{}
	}
	names, totals := r.totals(summaries)
	relativeName := "time relative to " + summaries[0].Solver
	table := report.Table{
		Header: slices.Concat([]string{"solver"}, names, []string{"total CPU seconds", "peak MB", relativeName}),
	}
	var differ bool
	for i, s := range summaries {
		relative := numberText(s.Relative)
		if s.Relative != nil {
			relative += " (geometric mean of " + strconv.Itoa(s.BothSolved) + ")"
			if s.Recorded {
				relative += ", " + recordedLabel
			}
			differ = differ || s.BothSolved < len(r.byTask())
		}
		cpu := r.overTasks(numberText(s.CPUSeconds), s.Measured)
		peak := r.overTasks(megabytesText(s.PeakBytes), s.Measured)
		table.Add(slices.Concat([]string{s.Solver}, totals[i], []string{cpu, peak, relative})...)
	}
	if differ {
		table.Caption = "Each relative time is over only the tasks that both solvers solved, so the sets may differ."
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
	method := fmt.Sprintf("Whole processes, %s, with %s, on %s.", runs, limit, r.Machine)
	if r.LimitSeconds > 0 {
		method += fmt.Sprintf(" PAR-2 is the mean time, with %g s for each task that is not solved within the limit.",
			unsolvedFactor*r.LimitSeconds)
	}
	return method
}

// Warnings returns what a reader of the rows must not miss.
func (r *Results) Warnings() (warnings []string) {
	count := func(what string, is func(Row) bool) {
		if n := len(where(r.Rows, is)); n > 0 {
			warnings = append(warnings, fmt.Sprintf("%s: %d.", what, n))
		}
	}
	count("Rows with a disagreement", Row.disagrees)
	count("Proofs that came after the limit, and do not count as solved", r.isLate)
	count("Recorded rows without a time, which the summary leaves out", func(row Row) bool { return !r.isRated(row) })
	count("Rows whose setting admits a theory that the task does not", func(row Row) bool { return row.OtherSpace })
	if summaries := r.Summaries(); r.tasksDiffer(summaries) {
		tasks := len(r.byTask())
		var fewer []string
		for _, s := range summaries {
			if s.Tasks < tasks {
				fewer = append(fewer, fmt.Sprintf("%s has %d of the %d", s.Solver, s.Tasks, tasks))
			}
		}
		warnings = append(warnings, "The totals are over different sets of tasks: "+strings.Join(fewer, "; ")+".")
	}
	if !r.Complete {
		warnings = append(warnings, "The comparison is unfinished: only finished rows are shown.")
	}
	return warnings
}
