// Package compile turns a task and its candidates into numbers. It grounds and
// solves each distinct example once, and evaluates every candidate on it.
//
// An example with one answer set becomes a row of the cost matrix. One whose
// answer sets differ in cost keeps its ground program.
package compile

import (
	"context"
	"maps"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/internal/check"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/learner/internal/resolve"
	"github.com/loas/loas/learner/space"
)

// Options bound the resources of a compilation.
type Options struct {
	Threads        int
	MaxMatrixBytes int64
}

// Result is a compiled task. Its examples are the distinct ones that orderings name.
type Result struct {
	Examples   int
	Orderings  []costmodel.Ordering
	Priorities []int     // by level, falling
	Background [][]int64 // by level, then by example; nil for a level with no background costs
	Costs      [][]int64 // by candidate, then by example
	Levels     [][]int   // by candidate, where it may stand; nil means anywhere
	Many       costmodel.Many

	levelOf map[int]int // by priority
}

// Task evaluates candidates on the examples of a task.
func Task(ctx context.Context, task *resolve.Task, candidates []space.Candidate, opts Options) (*Result, error) {
	grounder, all, err := solveExamples(ctx, task, opts.Threads)
	if err != nil {
		return nil, err
	}
	r := &Result{}
	examples := r.addOrderings(task, all)
	r.addLevels(candidates, examples)
	weaks := make([]syntax.Weak, len(candidates))
	for i, c := range candidates {
		weaks[i] = c.At(c.Levels[0]) // the level shows only in messages
	}
	queries, err := grounder.Queries(ctx, weaks)
	if err != nil {
		return nil, err
	}
	if err := r.addAnswerSets(ctx, queries, examples); err != nil {
		return nil, err
	}
	for i, e := range examples {
		if e == nil || r.Many.Of(i) != nil {
			examples[i] = nil
			continue
		}
		for _, level := range e.instance.Program.Levels {
			r.Background[r.levelOf[level.Priority]][i] = level.Cost.Of(e.model)
		}
	}
	r.Costs, err = costMatrix(ctx, queries, examples, opts)
	return r, err
}

var relations = [...]costmodel.Relation{
	syntax.Less:         costmodel.Less,
	syntax.LessEqual:    costmodel.Less | costmodel.Equal,
	syntax.Equal:        costmodel.Equal,
	syntax.Greater:      costmodel.Greater,
	syntax.GreaterEqual: costmodel.Greater | costmodel.Equal,
	syntax.NotEqual:     costmodel.Less | costmodel.Greater,
}

// addOrderings numbers the ordered examples that have answer sets, and returns
// them. Whatever is lost or won in advance becomes an ordering on one more
// example, which is nil and costs nothing.
func (r *Result) addOrderings(task *resolve.Task, all []*example) []*example {
	var numbered []*example
	numbers := map[*example]int{}
	add := func(o costmodel.Ordering, first, second *example) {
		for _, e := range [2]*example{first, second} {
			if _, known := numbers[e]; !known {
				numbers[e] = len(numbered)
				numbered = append(numbered, e)
			}
		}
		o.First = numbers[first]
		o.Second = numbers[second]
		r.Orderings = append(r.Orderings, o)
	}
	r.Orderings = make([]costmodel.Ordering, 0, len(task.Orderings))
	for i, e := range task.Examples {
		if all[i].satisfiable == e.Negative {
			add(costmodel.Ordering{ID: resolve.ExampleName(e), Penalty: int64(e.Penalty)}, nil, nil)
		}
	}
	for _, written := range task.Orderings {
		o := costmodel.Ordering{ID: written.Name(), Cautious: written.Cautious, Penalty: int64(written.Penalty)}
		first, second := all[written.Examples[0]], all[written.Examples[1]]
		if first.satisfiable && second.satisfiable {
			o.Accept = relations[written.Relation]
			add(o, first, second)
			continue
		}
		if o.Cautious {
			o.Accept = costmodel.Always // there is no pair to violate it
		}
		add(o, nil, nil)
	}
	r.Examples = len(numbered)
	return numbered
}

// addLevels lists the levels of the candidates and of the background.
func (r *Result) addLevels(candidates []space.Candidate, examples []*example) {
	inBackground := map[int]bool{}
	var previous []int
	for _, c := range candidates {
		if !slices.Equal(c.Levels, previous) {
			for _, priority := range c.Levels {
				inBackground[priority] = false
			}
		}
		previous = c.Levels
	}
	for _, e := range examples {
		if e != nil {
			for _, level := range e.instance.Program.Levels {
				inBackground[level.Priority] = true
			}
		}
	}
	r.Priorities = slices.Sorted(maps.Keys(inBackground))
	slices.Reverse(r.Priorities)
	r.levelOf = map[int]int{}
	r.Background = make([][]int64, len(r.Priorities))
	for level, priority := range r.Priorities {
		r.levelOf[priority] = level
		if inBackground[priority] {
			r.Background[level] = make([]int64, r.Examples)
		}
	}
	r.Levels = make([][]int, len(candidates))
	for i, c := range candidates {
		if len(c.Levels) == len(r.Priorities) {
			continue
		}
		for _, priority := range slices.Backward(c.Levels) {
			r.Levels[i] = append(r.Levels[i], r.levelOf[priority])
		}
	}
}

// addAnswerSets fills in Many for the examples whose answer sets differ in an
// atom that some cost can see.
func (r *Result) addAnswerSets(ctx context.Context, queries *ground.Queries, examples []*example) error {
	programs := map[*ground.Instance]*costmodel.CostedProgram{}
	visible := map[*ground.Instance][]ground.Atom{}
	for i, e := range examples {
		if e == nil || e.other == nil {
			continue
		}
		if programs[e.instance] == nil {
			program, err := r.costedProgram(ctx, queries, e.instance)
			if err != nil {
				return err
			}
			programs[e.instance] = program
			visible[e.instance] = check.VisibleAtoms(program)
		}
		sets := &costmodel.AnswerSets{CostedProgram: programs[e.instance], Assumed: e.assumed}
		if !e.modelsDifferIn(visible[e.instance]) {
			_, single, err := check.NewSolvers().List(ctx, sets, 1)
			if err != nil {
				return err
			}
			if single {
				continue
			}
		}
		if r.Many == nil {
			r.Many = make(costmodel.Many, r.Examples)
		}
		r.Many[i] = sets
	}
	return nil
}

func (r *Result) costedProgram(
	ctx context.Context, queries *ground.Queries, instance *ground.Instance,
) (*costmodel.CostedProgram, error) {
	program, costs, err := queries.Ground(ctx, instance)
	if err != nil {
		return nil, err
	}
	background := make([]ground.Cost, len(r.Priorities))
	for _, level := range program.Levels {
		background[r.levelOf[level.Priority]] = level.Cost
	}
	return &costmodel.CostedProgram{Program: &program, Candidates: costs, Background: background}, nil
}
