// Package grid runs an experiment that is a grid of independent cells: on all cores, keeping each
// finished cell so that an interrupted run resumes, and ending in CSV files and an HTML report.
package grid

import (
	"context"

	"github.com/loas/loas/experiments/report"
)

// Experiment is a list of tables to fill in.
type Experiment struct {
	Name, Title string
	// Subject says what the cells of a row differ in, such as "user".
	Subject string
	Seed    uint64
	// Preface opens the report and Closing ends it.
	Preface []report.Block
	Closing []report.Section
	Parts   []Part
}

// Part is one table, which can be run alone.
type Part struct {
	Name, Title string
	Method      string
	Labels      []string // the headings of Row.Labels
	Measures    []Measure
	Rows        []Row
	// Conclude, if set, is called once every cell of the part has an outcome.
	Conclude func(Outcomes) Conclusion
}

// Row is one setting, measured once for each subject.
type Row struct {
	Labels []string
	Cells  []Cell
	// Published has the figures of the original authors, by Measure.Name.
	Published map[string]float64
}

// Cell is the unit of work. Rows may share one.
type Cell struct {
	// Key is a file name that, with the seed, determines the outcome.
	Key     string
	Subject string
	// Run should use one thread. What it returns after ctx has ended is thrown away.
	Run func(ctx context.Context) (Outcome, error)
}

// Outcome is what a cell found.
type Outcome struct {
	Values map[string]float64 `json:"values"` // by Measure.Name; one that does not apply is left out
	Theory []string           `json:"theory,omitempty"`
}

// Set records a measure.
func (o *Outcome) Set(m Measure, value float64) {
	if o.Values == nil {
		o.Values = map[string]float64{}
	}
	o.Values[m.Name] = value
}

// Add adds to a measure.
func (o *Outcome) Add(m Measure, value float64) { o.Set(m, o.Values[m.Name]+value) }

// Count adds one to a measure if the condition holds, and zero otherwise.
func (o *Outcome) Count(m Measure, condition bool) {
	o.Add(m, 0) // so that the measure applies, even if it is never counted
	if condition {
		o.Add(m, 1)
	}
}

// Measure is a column of figures.
type Measure struct {
	Name, Title string
	Format      string // for fmt
	// OutOf, if set, makes this a count, shown as its total out of that of another measure.
	OutOf *Measure
}

// Seconds is the only measure that differs between runs of one seed. It is kept out of summary.csv,
// so that two runs can be compared by that file.
func Seconds() Measure { return Measure{Name: "seconds", Title: "Seconds", Format: "%.2g"} }

// Conclusion is what a part says beyond its table.
type Conclusion struct {
	// Headline also goes to the top of the report.
	Headline string
	Findings []string
	Plot     *report.Plot // also written to a file with the part's name; may be nil
	More     []report.Block
}
