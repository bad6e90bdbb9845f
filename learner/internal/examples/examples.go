// Package examples grounds and solves the examples of a task. That is the part of
// a task which no theory changes, so it is done once, for the search and the audit.
package examples

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/learner/internal/resolve"
	"github.com/loas/loas/solver"
)

// Task is a task with the answer sets of its examples.
type Task struct {
	*resolve.Task
	Grounder  *ground.Grounder
	Solved    []*Example   // by index into Examples
	ByContext [][]*Example // the distinct ones
	Distinct  int
}

// Example stands for all statements with the same context, inclusions and exclusions.
type Example struct {
	Number   int  // below Task.Distinct
	Ordered  bool // some ordering names it, so one answer set may not be all that matters
	Instance *ground.Instance

	Satisfiable bool
	Model       ground.Model // one answer set, if it is Ordered; nil if grounding decided it

	// Only if it is Open.
	Samples []ground.Model // Model, and mostly a second one
	Assumed []ground.Lit   // the inclusions and exclusions, and all that follows with no search
	Hints   *costmodel.Hints

	Statement *syntax.Example // the first of them
}

// Open reports whether e is Ordered and may have several answer sets.
func (e *Example) Open() bool { return e.Samples != nil }

// contextWork is a rough count of operations for grounding one context.
const contextWork = 2000

// Solve grounds each distinct context, and finds up to two answer sets of each distinct example.
func Solve(ctx context.Context, task *resolve.Task, threads int) (*Task, error) {
	t := Merge(task)
	contexts := make([]syntax.Program, len(t.ByContext))
	for i, group := range t.ByContext {
		contexts[i] = group[0].Statement.Context
	}
	var err error
	t.Grounder, err = ground.Compile(ctx, task.Background, contexts...)
	if err != nil {
		return nil, err
	}
	threads = parallel.Worth(threads, len(contexts)*contextWork)
	solvers := make([]solver.Solver, threads)
	err = parallel.For(ctx, threads, len(contexts), func(worker, i int) error {
		instance, err := t.Grounder.Ground(ctx, contexts[i])
		if err != nil {
			return err
		}
		finder := modelFinder{instance: instance, solver: &solvers[worker]}
		for _, e := range t.ByContext[i] {
			if err := finder.solve(ctx, e); err != nil {
				return err
			}
		}
		if !slices.ContainsFunc(t.ByContext[i], (*Example).Open) {
			instance.Program.Rules = nil // costs need only the models, and the rules are most of its memory
		}
		return nil
	})
	return t, err
}

// Merge gives equal statements one Example, which is not solved yet.
func Merge(task *resolve.Task) *Task {
	type key struct {
		context int
		atoms   string
	}
	t := &Task{Task: task}
	distinct := map[key]*Example{}
	contexts := contextTable{seed: maphash.MakeSeed(), numbers: map[contextKey][]int{}}
	for _, statement := range task.Examples {
		k := key{context: contexts.number(&statement.Context)}
		if k.context == len(t.ByContext) {
			t.ByContext = append(t.ByContext, nil)
		}
		if len(statement.Inclusions)+len(statement.Exclusions) > 0 {
			k.atoms = fmt.Sprint(statement.Inclusions, statement.Exclusions)
		}
		if distinct[k] == nil {
			distinct[k] = &Example{Number: t.Distinct, Statement: statement}
			t.Distinct++
			t.ByContext[k.context] = append(t.ByContext[k.context], distinct[k])
		}
		t.Solved = append(t.Solved, distinct[k])
	}
	for _, o := range task.Orderings {
		for _, i := range o.Examples {
			t.Solved[i].Ordered = true
		}
	}
	return t
}

// contextTable numbers distinct contexts from 0.
type contextTable struct {
	seed     maphash.Seed
	numbers  map[contextKey][]int
	contexts []*syntax.Program
}

type contextKey struct {
	factsHash uint64
	rules     string
}

func (t *contextTable) number(context *syntax.Program) int {
	var key contextKey
	for _, fact := range context.Facts { // the parser gives equal facts one pointer
		key.factsHash = key.factsHash*31 + maphash.Comparable(t.seed, fact)
	}
	if len(context.Rules) > 0 {
		key.rules = fmt.Sprint(context.Rules)
	}
	for _, number := range t.numbers[key] {
		if slices.Equal(t.contexts[number].Facts, context.Facts) {
			return number
		}
	}
	number := len(t.contexts)
	t.contexts = append(t.contexts, context)
	t.numbers[key] = append(t.numbers[key], number)
	return number
}
