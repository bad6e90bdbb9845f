package learner

import (
	"context"
	"fmt"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/internal/english"
)

// Diagnosis says why a task has no solution. What could not be established in
// time is left at its zero value.
type Diagnosis struct {
	EmptySpace string   // why the space has no candidate
	Impossible []string // hard examples and orderings that fail whatever is learned

	// Conflict is a small set of hard orderings that no hypothesis covers together. If the task
	// learns rules, it may hold examples too.
	Conflict []string

	ScoreLimit bool // there are solutions, but none below Options.ScoreBelow
	MultiWC    bool // several rules on a level would give a solution
	MaxP       int  // so would this #maxp

	// Settings are other changes, such as "-ml=4", that would each give a solution to a task that learns rules.
	Settings []string

	learnsRules bool
}

// Lines returns the diagnosis as sentences.
func (d *Diagnosis) Lines() []string {
	var lines []string
	add := func(when bool, line string) {
		if when {
			lines = append(lines, line)
		}
	}
	add(d.EmptySpace != "", "the hypothesis space is empty: "+d.EmptySpace)
	const impossible = "no weak constraint can cover these, as a #pos has no answer set or a #neg has one: "
	add(len(d.Impossible) > 0, impossible+english.List(d.Impossible))
	one, several := "the ordering ", "these orderings together: "
	if d.learnsRules {
		one, several = "", "these together: "
	}
	add(len(d.Conflict) == 1, "no hypothesis covers "+one+english.List(d.Conflict))
	add(len(d.Conflict) > 1, "no hypothesis covers "+several+english.List(d.Conflict))
	add(d.ScoreLimit, "there are solutions, but none with a score below #max_penalty")
	add(d.MultiWC, "--multi-wc would allow a solution")
	add(d.MaxP > 0, fmt.Sprintf("#maxp(%d) would allow a solution", d.MaxP))
	for _, setting := range d.Settings {
		lines = append(lines, setting+" would allow a solution")
	}
	return lines
}

// Diagnose explains an unsatisfiable result of Learn with the same options. It
// solves several variants of the task; when ctx ends it returns what it has.
func Diagnose(ctx context.Context, task *Task, opts Options) (*Diagnosis, error) {
	if opts.Strategy == nil {
		return nil, errNoStrategy
	}
	d := &Diagnosis{learnsRules: task.LearnsRules()}
	fill := d.fillForWeaks
	if d.learnsRules {
		fill = d.fillForRules
	}
	if err := fill(ctx, task, task.withScoreLimit(opts)); err != nil && !cancel.Only(ctx, err) {
		return nil, err
	}
	return d, nil
}
