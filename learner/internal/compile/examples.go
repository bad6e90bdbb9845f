package compile

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/internal/resolve"
	"github.com/loas/loas/solver"
)

// example is what no hypothesis changes of an example: its answer sets. All
// statements with the same context, inclusions and exclusions share one.
type example struct {
	statement *syntax.Example
	ordered   bool // some ordering names it, so one answer set may not be all that matters
	instance  *ground.Instance

	satisfiable bool
	model       ground.Model // one answer set; nil if grounding decided it
	other       ground.Model // a second, if there is one
	assumed     []ground.Lit // with a second: what holds in all of them
}

func (e *example) modelsDifferIn(atoms []ground.Atom) bool {
	return slices.ContainsFunc(atoms, func(a ground.Atom) bool {
		return int(a) < len(e.model) && e.model[a] != e.other[a]
	})
}

// contextWork is a rough count of operations for grounding one context.
const contextWork = 2000

// solveExamples returns the example of each statement, with up to two answer sets.
func solveExamples(ctx context.Context, task *resolve.Task, threads int) (*ground.Grounder, []*example, error) {
	examples, groups := mergeExamples(task)
	contexts := make([]syntax.Program, len(groups))
	for i, group := range groups {
		contexts[i] = group[0].statement.Context
	}
	grounder, err := ground.Compile(ctx, task.Background, contexts...)
	if err != nil {
		return nil, nil, err
	}
	threads = parallel.Worth(threads, len(groups)*contextWork)
	solvers := make([]solver.Solver, threads)
	err = parallel.For(ctx, threads, len(groups), func(worker, i int) error {
		instance, err := grounder.Ground(ctx, contexts[i])
		if err != nil {
			return err
		}
		finder := modelFinder{instance: instance, solver: &solvers[worker]}
		for _, e := range groups[i] {
			if err := finder.solve(ctx, e); err != nil {
				return err
			}
		}
		if !slices.ContainsFunc(groups[i], func(e *example) bool { return e.other != nil }) {
			instance.Program.Rules = nil // costs need only the models, and the rules are most of its memory
		}
		return nil
	})
	return grounder, examples, err
}

// mergeExamples returns the example of each statement, and the distinct ones grouped by context.
func mergeExamples(task *resolve.Task) (examples []*example, groups [][]*example) {
	type key struct {
		group int
		atoms string
	}
	distinct := map[key]*example{}
	contexts := contextTable{seed: maphash.MakeSeed(), numbers: map[contextKey][]int{}}
	for _, statement := range task.Examples {
		k := key{group: contexts.number(&statement.Context)}
		if k.group == len(groups) {
			groups = append(groups, nil)
		}
		if len(statement.Inclusions)+len(statement.Exclusions) > 0 {
			k.atoms = fmt.Sprint(statement.Inclusions, statement.Exclusions)
		}
		if distinct[k] == nil {
			distinct[k] = &example{statement: statement}
			groups[k.group] = append(groups[k.group], distinct[k])
		}
		examples = append(examples, distinct[k])
	}
	for _, o := range task.Orderings {
		for _, i := range o.Examples {
			examples[i].ordered = true
		}
	}
	return examples, groups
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
