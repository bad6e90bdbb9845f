package compare

import (
	"slices"

	"github.com/loas/loas/learner"
)

// Status is how a solver's run ended.
type Status string

// The first four are the solver's own claims.
const (
	Optimal       = Status(learner.Optimal)
	Feasible      = Status(learner.Feasible)
	Unsatisfiable = Status(learner.Unsatisfiable)
	Unknown       = Status(learner.Unknown)

	Timeout  Status = "timeout"  // it reached the limit with no theory
	Declined Status = "declined" // it does not take such tasks
	Invalid  Status = "invalid"  // its theory fails a hard example
	Failed   Status = "failed"   // it crashed, or its output makes no sense
)

const resultsVersion = 1

// Results are the rows of a comparison, by task and then by solver.
type Results struct {
	Version      int     `json:"version"`
	Complete     bool    `json:"complete"` // false if it was interrupted
	Machine      string  `json:"machine"`
	LimitSeconds float64 `json:"time_limit"`
	Repeats      int     `json:"repeats"`
	Rows         []Row   `json:"rows"`
}

// Row is how one solver did on one task.
type Row struct {
	Task       string    `json:"task"`
	Solver     string    `json:"solver"`
	Status     Status    `json:"status"`
	Score      *int64    `json:"score"` // as we score its theory
	LowerBound *int64    `json:"lower_bound"`
	Seconds    *float64  `json:"seconds"`  // of the median run
	Recorded   bool      `json:"recorded"` // the time is from another machine
	Runs       []float64 `json:"runs,omitempty"`
	Rules      []string  `json:"rules,omitempty"`
	Curve      []Sample  `json:"curve,omitempty"`
	Note       string    `json:"note,omitempty"`

	CPUSeconds *float64      `json:"cpu_seconds"` // of the median run, with all its processes
	PeakBytes  *int64        `json:"peak_bytes"`  // resident, of the largest process of that run
	BoundCurve []BoundSample `json:"bound_curve,omitempty"`

	// OtherSpace says that the solver's own flags admit its theory, and the task's do not.
	// Such a theory refutes no other row.
	OtherSpace bool `json:"other_space,omitempty"`

	// fewerRules says that the solver drops rules which the task's space keeps, so its bounds are not the task's.
	fewerRules bool

	Disagreements []string `json:"disagreements,omitempty"`
	faults        []string // those that need no other row to show them
}

// Sample is a score that a solver reported on its way.
type Sample struct {
	Seconds float64 `json:"seconds"`
	Score   int64   `json:"score"`
}

// BoundSample is a lower bound that a solver reported on its way.
type BoundSample struct {
	Seconds    float64 `json:"seconds"`
	LowerBound int64   `json:"lower_bound"`
}

// Proven reports whether the solver claims an optimum, or that there is no solution.
func (r Row) Proven() bool { return r.Status == Optimal || r.Status == Unsatisfiable }

func (r Row) disagrees() bool { return len(r.Disagreements) > 0 }

// Disagreements returns the number of rows that have any.
func (r *Results) Disagreements() int { return len(where(r.Rows, Row.disagrees)) }

func where(rows []Row, wanted func(Row) bool) []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return !wanted(row) })
}

// groups splits the rows by a key, in order of first appearance.
func (r *Results) groups(key func(Row) string) (groups [][]Row) {
	index := map[string]int{}
	for _, row := range r.Rows {
		at, seen := index[key(row)]
		if !seen {
			at = len(groups)
			index[key(row)] = at
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], row)
	}
	return groups
}

func (r *Results) bySolver() [][]Row { return r.groups(func(row Row) string { return row.Solver }) }
func (r *Results) byTask() [][]Row   { return r.groups(func(row Row) string { return row.Task }) }
