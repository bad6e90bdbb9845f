// Package compare times loas and its peers on the same tasks, each as a whole
// process. It scores every theory itself, and flags claims that conflict.
package compare

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/internal/tasklist"
)

// Solver is a program to be compared: see [Loas], [ILASP], [RecordedILASP] and [Clingo].
type Solver interface {
	Name() string

	// file is the program that it runs on a task, or the record that it reads. It may be empty.
	file(s *subject) string

	// solve runs it once. An error is the solver's failure, and becomes a row.
	solve(ctx context.Context, s *subject, limit time.Duration) (*answer, error)
}

// errAbsent says that a solver has no row for a task.
var errAbsent = errors.New("no answer on record")

// answer is what a solver claims, before any of it is checked.
type answer struct {
	status Status
	rules  []string
	score  *int64 // if it states one
	bound  int64
	note   string

	otherSpace   bool   // see Row.OtherSpace
	fewerRules   bool   // see Row.fewerRules
	ignoredLimit *int64 // the task's #max_penalty, if the solver's setting ignores it

	seconds    *float64
	cpuSeconds *float64
	peakBytes  *int64
	recorded   bool
	curve      []Sample
	boundCurve []BoundSample
}

// Config describes a comparison.
type Config struct {
	Solvers []Solver
	Flags   []string      // task flags such as --multi-wc, added to those in index.tsv
	Limit   time.Duration // for each run; 0 means none
	Repeats int           // runs for each row, of which the median counts; one that hits the limit is the last

	// OnPlan, if set, is called once the tasks are read, before any solver runs.
	// An error from it ends the comparison.
	OnPlan func(Plan) error

	// OnRow, if set, is called with the results so far whenever a row is added.
	// An error from it ends the comparison.
	OnRow func(*Results) error
}

// Run compares the solvers on task files and folders of them, one run at a time.
// If ctx ends, it returns the finished rows and no error.
func Run(ctx context.Context, config Config, paths ...string) (*Results, error) {
	results := &Results{
		Version:      resultsVersion,
		Rows:         []Row{},
		LimitSeconds: config.Limit.Seconds(),
		Repeats:      max(config.Repeats, 1),
		Machine:      fmt.Sprintf("%s/%s, %d processors", runtime.GOOS, runtime.GOARCH, runtime.NumCPU()),
	}
	plan, err := cancel.Await(ctx, func() (Plan, error) { return makePlan(ctx, config, paths) })
	if cancel.Only(ctx, err) {
		return results, nil
	}
	if err == nil && config.OnPlan != nil {
		err = config.OnPlan(plan)
	}
	if err != nil {
		return nil, err
	}
	for _, entry := range plan.entries {
		if ctx.Err() != nil {
			break
		}
		if err := results.addTask(ctx, config, entry); err != nil {
			return results, err
		}
	}
	results.Complete = ctx.Err() == nil
	return results, nil
}

func (r *Results) addTask(ctx context.Context, config Config, entry tasklist.Entry) error {
	s, err := readSubject(ctx, entry, config.Flags)
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		return err
	}
	first := len(r.Rows)
	for _, solver := range config.Solvers {
		row, err := measure(ctx, solver, s, config.Limit, r.Repeats)
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, errAbsent):
			continue
		case err != nil:
			row = Row{Status: Failed, Note: err.Error()}
		}
		row.Task = entry.Name
		row.Solver = solver.Name()
		r.Rows = append(r.Rows, row)
		crossCheck(r.Rows[first:], s.Known)
		if config.OnRow != nil {
			if err := config.OnRow(r); err != nil {
				return err
			}
		}
	}
	return nil
}

// measure runs a solver several times and reports its median run.
func measure(ctx context.Context, solver Solver, s *subject, limit time.Duration, repeats int) (Row, error) {
	var rows []Row
	var times []float64
	var checked Row
	var previous *answer
	for len(rows) < repeats {
		a, err := solver.solve(ctx, s, limit)
		if err != nil {
			return Row{}, err
		}
		if previous == nil || !a.sameClaims(previous) {
			checked, err = s.check(ctx, a)
			if err != nil {
				return Row{}, err
			}
		}
		checked.Seconds = a.seconds
		checked.CPUSeconds = a.cpuSeconds
		checked.PeakBytes = a.peakBytes
		checked.Curve = a.curve
		checked.BoundCurve = a.boundCurve
		previous = a
		rows = append(rows, checked)
		if a.seconds == nil || a.recorded {
			return checked, nil
		}
		times = append(times, *a.seconds)
		if limit > 0 && *a.seconds >= limit.Seconds() {
			break
		}
	}
	median := slices.Sorted(slices.Values(times))[len(times)/2]
	row := rows[slices.Index(times, median)]
	row.Runs = times
	row.faults = faultsAmong(rows)
	return row, nil
}
