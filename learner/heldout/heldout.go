// Package heldout measures a learned theory on examples that it was not learned from.
package heldout

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/internal/resolve"
)

// Measure is how a theory fares on held-out statements. Each counts once, whatever its penalty.
// Examples count only if the task learns rules, since weak constraints have no effect on them.
type Measure struct {
	Orderings int      `json:"orderings"`
	Covered   int      `json:"covered"`
	Agreement *float64 `json:"agreement"` // nil with no orderings

	Examples        int      `json:"examples"`
	CoveredExamples int      `json:"covered_examples"`
	Coverage        *float64 `json:"coverage"` // nil with no examples

	Uncovered []string `json:"uncovered"`
}

func (m *Measure) add(other Measure) {
	m.Orderings += other.Orderings
	m.Covered += other.Covered
	m.Examples += other.Examples
	m.CoveredExamples += other.CoveredExamples
	m.Uncovered = append(append([]string{}, m.Uncovered...), other.Uncovered...)
	m.Agreement = share(m.Covered, m.Orderings)
	m.Coverage = share(m.CoveredExamples, m.Examples)
}

func share(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

// Test is a set of held-out examples and orderings.
type Test struct {
	// Seen counts those that the task has too, perhaps under other ids or with another
	// label. They are measured like the rest, so they make a theory look better.
	Seen int

	task        *learner.Task
	learnsRules bool
}

// NewTest takes the examples and orderings of file, under the background of both tasks.
// An ordering of file may name an example of task, if file has none with that id.
func NewTest(task, file *learner.Task) (*Test, error) {
	own := *task
	own.Background = joined(task.Background, file.Background)
	own.Examples = slices.Concat(file.Examples, borrowed(task, file))
	own.Orderings = file.Orderings
	t := &Test{task: &own, learnsRules: task.LearnsRules()}
	held, err := resolve.IDs(&own.Task)
	if err != nil {
		return nil, err
	}
	if len(held.Orderings) == 0 && !t.learnsRules {
		return nil, errors.New("there is no ordering to test on")
	}
	if len(held.Examples) == 0 {
		return nil, errors.New("there is no example to test on")
	}
	learned, err := resolve.IDs(&task.Task)
	if err != nil {
		return nil, err
	}
	t.Seen = t.countSeen(learned, held)
	return t, nil
}

// joined leaves out the constants that both define alike, so that a test file may be a whole task.
func joined(first, second syntax.Program) syntax.Program {
	isRepeat := func(c syntax.Const) bool {
		return slices.ContainsFunc(first.Consts, func(earlier syntax.Const) bool {
			return earlier.Name == c.Name && syntax.Compare(earlier.Value, c.Value) == 0
		})
	}
	first.Consts = slices.Concat(first.Consts, slices.DeleteFunc(slices.Clone(second.Consts), isRepeat))
	first.Facts = slices.Concat(first.Facts, second.Facts)
	first.Rules = slices.Concat(first.Rules, second.Rules)
	first.Weaks = slices.Concat(first.Weaks, second.Weaks)
	return first
}

// borrowed returns the examples of task that only the orderings of file name.
func borrowed(task, file *learner.Task) []syntax.Example {
	missing := map[string]bool{}
	for _, o := range file.Orderings {
		missing[o.First] = true
		missing[o.Second] = true
	}
	for _, e := range file.Examples {
		delete(missing, e.ID)
	}
	return slices.DeleteFunc(slices.Clone(task.Examples), func(e syntax.Example) bool { return !missing[e.ID] })
}

func (t *Test) countSeen(learned, held *resolve.Task) (seen int) {
	numbers, distinct := numbered(slices.Concat(learned.Examples, held.Examples))
	old, fresh := numbers[:len(learned.Examples)], numbers[len(learned.Examples):]
	pair := func(of []int, o resolve.Ordering) [2]int {
		a, b := of[o.Examples[0]], of[o.Examples[1]]
		return [2]int{min(a, b), max(a, b)}
	}
	pairs := map[[2]int]bool{}
	for _, o := range learned.Orderings {
		pairs[pair(old, o)] = true
	}
	for _, o := range held.Orderings {
		if pairs[pair(fresh, o)] {
			seen++
		}
	}
	isOld := make([]bool, distinct)
	for _, number := range old {
		isOld[number] = true
	}
	for _, number := range fresh {
		if t.learnsRules && isOld[number] {
			seen++
		}
	}
	return seen
}

// Measure tests a theory, given as the Rules of a learner.Result.
func (t *Test) Measure(ctx context.Context, rules []string) (*Measure, error) {
	coverage, err := cancel.Await(ctx, func() (*learner.Coverage, error) {
		return learner.Score(ctx, t.task, strings.Join(rules, "\n"))
	})
	if err != nil {
		return nil, err
	}
	counts := Measure{Orderings: coverage.Orderings, Covered: coverage.Covered, Uncovered: coverage.Uncovered}
	if t.learnsRules {
		counts.Examples = coverage.Examples
		counts.CoveredExamples = coverage.CoveredExamples
	} else {
		counts.Uncovered = counts.Uncovered[coverage.Examples-coverage.CoveredExamples:] // the examples come first
	}
	m := &Measure{}
	m.add(counts)
	return m, nil
}
