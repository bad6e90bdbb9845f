// Package generate makes fresh learning tasks, of any size, in the shapes that
// published ones have. The same family, size and seed give the same task.
//
// A hidden theory labels each task. Its score is worked out here, with no help
// from the learner, so it is an independent upper bound on the optimum.
package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loas/loas/learner"
)

// Task is a generated task.
type Task struct {
	Name string
	Text string // the .las file

	MultiWC   bool
	MaxLength int // most literals in a rule; 0 leaves the default

	MaxBodyLength int // of a rule that is no weak constraint; 0 leaves the default
	NoConstraints bool

	Hidden      string // the hidden theory, as ASP
	HiddenScore int64  // learner.Infinite with no Hidden, if the bias does not allow the one that labels
}

// Flags returns the command-line flags that the task needs.
func (t *Task) Flags() []string {
	var flags []string
	if t.MultiWC {
		flags = append(flags, "--multi-wc")
	}
	if t.MaxLength > 0 {
		flags = append(flags, fmt.Sprint("--max-wc-length=", t.MaxLength))
	}
	if t.MaxBodyLength > 0 {
		flags = append(flags, fmt.Sprint("-ml=", t.MaxBodyLength))
	}
	if t.NoConstraints {
		flags = append(flags, "-nc")
	}
	return flags
}

// Parse returns the task as the learner takes it, with its flags applied.
func (t *Task) Parse() (*learner.Task, error) {
	task, err := learner.Parse(t.Name+".las", t.Text)
	if err != nil {
		return nil, err
	}
	return task, task.SetFlags(t.Flags()...)
}

// Family is a kind of task.
type Family struct {
	Name  string
	About string
	Sizes []int // usual numbers of orderings or, with none, of examples; rising

	write func(b *builder, size int)
}

// Families returns the families that learn only weak constraints.
func Families() []Family {
	return []Family{
		{
			Name:  "features",
			About: "a table of features, labelled by a decision list with 10% noise",
			Sizes: []int{200, 5000},
			write: features,
		},
		{
			Name:  "tastes",
			About: "the same table, labelled by a weighted sum that no decision list fits",
			Sizes: []int{200, 1000},
			write: tastes,
		},
		{
			Name:  "scorecard",
			About: "the same table, with several rules on one level and 5% noise",
			Sizes: []int{50, 500},
			write: scorecard,
		},
		{
			Name:  "timetable",
			About: "many answer sets per example; brave and cautious orderings",
			Sizes: []int{12, 40},
			write: timetable,
		},
		{
			Name:  "journeys",
			About: "variable weights, comparisons, ties and noise",
			Sizes: []int{100, 1000},
			write: journeys,
		},
		{
			Name:  "noughts",
			About: "game states pinned by choice rules; long bodies, several rules per level",
			Sizes: []int{30, 1000},
			write: noughts,
		},
		{
			Name:  "nim",
			About: "game states; arithmetic in the mode declarations",
			Sizes: []int{40, 600},
			write: nim,
		},
		{
			Name:  "agent",
			About: "#bias with #count; eight to twelve levels",
			Sizes: []int{20, 300},
			write: agent,
		},
		{
			Name:  "resumes",
			About: "an explicit space with arithmetic weights; cautious orderings",
			Sizes: []int{300, 3000},
			write: resumes,
		},
		{
			Name:  "options",
			About: "products with on-or-off options, labelled by a sum of small integer weights",
			Sizes: []int{30, 60, 300},
			write: options,
		},
		{
			Name:  "sparse",
			About: "products with one to three of many options; several rules on each of two or three levels",
			Sizes: []int{30, 60},
			write: sparse,
		},
		{
			Name:  "votes",
			About: "votes that split both ways on each pair of routes",
			Sizes: []int{10, 28},
			write: votes,
		},
		{
			Name:  "coarse",
			About: "hard orderings that need finer weights than the bias allows",
			Sizes: []int{60, 230},
			write: coarse,
		},
		{
			Name:  "assign",
			About: "nearly open assignments of workers to jobs; brave and cautious orderings",
			Sizes: []int{12, 30},
			write: assign,
		},
		{
			Name:  "tour",
			About: "round trips, with a recursive background; hard brave orderings",
			Sizes: []int{4, 10},
			write: tour,
		},
		{
			Name:  "machines",
			About: "jobs on machines of limited capacity; cautious orderings that must be refuted",
			Sizes: []int{6, 12},
			write: machines,
		},
		{
			Name:  "basket",
			About: "a total that an aggregate assigns",
			Sizes: []int{1, 5},
			write: basket,
		},
		{
			Name:  "cascade",
			About: "a tile game with few answer sets and a large ground program",
			Sizes: []int{1, 10},
			write: cascade,
		},
		{
			Name:  "roster",
			About: "rosters with a few days open; three levels and 3% noise",
			Sizes: []int{60, 200},
			write: roster,
		},
	}
}

// Lookup returns the family with that name.
func Lookup(name string) (Family, error) {
	var names []string
	for _, f := range slices.Concat(Families(), RuleFamilies()) {
		if f.Name == name {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return Family{}, fmt.Errorf("there is no family %q; choose from %s", name, strings.Join(names, ", "))
}

// Task makes a task with that many orderings or, if the family has none, examples. Other dimensions
// may grow with them: 100,000 orderings of "features" have 10,000 examples and 200 features.
func (f Family) Task(size int, seed uint64) *Task {
	b := newBuilder(fmt.Sprintf("%s-%d-s%d", f.Name, size, seed), seed)
	b.line("%% %s: %s.\n", f.Name, f.About)
	f.write(b, size)
	return b.finish()
}
