package learner

import (
	"time"
)

// Status says what a search established.
type Status string

// Optimal and Unsatisfiable are proven. The other two mean that the search
// stopped early, with a hypothesis or without.
const (
	Optimal       Status = "optimal"
	Feasible      Status = "feasible"
	Unsatisfiable Status = "unsatisfiable"
	Unknown       Status = "unknown"
)

// Result is the outcome of a search, re-scored by code that the search does
// not share.
type Result struct {
	Status     Status
	Hypothesis Hypothesis // highest level first; nil for a task that learns rules
	Rules      []string   // the hypothesis as text, if it came from a Task
	Score      int64      // Length + Penalty, or Infinite with no hypothesis
	LowerBound int64
	Length     int64
	Penalty    int64
	Uncovered  []string // ids of the examples and orderings that were paid for
	Notes      []string // remarks on the task, such as a mode that generates nothing
	Strategy   string
	Elapsed    time.Duration

	// Tied says that Learn met another optimal theory. Without Options.Theories
	// it looks only briefly, so there may be one all the same.
	Tied bool

	Listing *Listing // nil without Options.Theories

	workLeft int64 // of Options.Work
}

// Found reports whether the result holds a hypothesis.
func (r *Result) Found() bool { return r.Status == Optimal || r.Status == Feasible }

// Summary is the JSON form of a Result. Embed it to add fields.
type Summary struct {
	Version    int      `json:"version"`
	Status     Status   `json:"status"`
	Score      *int64   `json:"score"`       // null with no hypothesis
	LowerBound *int64   `json:"lower_bound"` // null if unsatisfiable
	Length     int64    `json:"length"`
	Penalty    int64    `json:"penalty"`
	Rules      []string `json:"rules"`
	Uncovered  []string `json:"uncovered"`
	Strategy   string   `json:"strategy"`
	Seconds    float64  `json:"seconds"`

	*Listing
}

const summaryVersion = 1

// Summary returns the result in the form that commands print.
func (r *Result) Summary() Summary {
	s := Summary{
		Version:   summaryVersion,
		Status:    r.Status,
		Length:    r.Length,
		Penalty:   r.Penalty,
		Rules:     append([]string{}, r.Rules...),
		Uncovered: append([]string{}, r.Uncovered...),
		Strategy:  r.Strategy,
		Seconds:   r.Elapsed.Seconds(),
		Listing:   r.Listing,
	}
	if r.Found() {
		s.Score = new(r.Score)
	}
	if r.Status != Unsatisfiable {
		s.LowerBound = new(r.LowerBound)
	}
	return s
}
