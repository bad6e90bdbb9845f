// Package compile turns a task and its candidates into numbers. It evaluates
// every candidate on each distinct example.
//
// An example with one answer set becomes a row of the cost matrix. One whose
// answer sets differ in cost keeps its ground program.
package compile

import (
	"context"
	"maps"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/learner/internal/examples"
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
func Task(ctx context.Context, task *examples.Task, candidates []space.Candidate, opts Options) (*Result, error) {
	r := &Result{}
	ordered := r.addOrderings(task)
	r.addLevels(candidates, ordered)
	weaks := make([]syntax.Weak, len(candidates))
	for i, c := range candidates {
		weaks[i] = c.At(c.Levels[0]) // the level shows only in messages
	}
	queries, err := task.Grounder.Queries(ctx, weaks)
	if err != nil {
		return nil, err
	}
	if err := r.addAnswerSets(ctx, queries, ordered, opts.Threads); err != nil {
		return nil, err
	}
	for i, e := range ordered {
		if e == nil || r.Many.Of(i) != nil {
			ordered[i] = nil
			continue
		}
		for _, level := range e.Instance.Program.Levels {
			r.Background[r.levelOf[level.Priority]][i] = level.Cost.Of(e.Model)
		}
	}
	r.Costs, err = costMatrix(ctx, queries, ordered, opts)
	return r, err
}

// addOrderings numbers the ordered examples that have answer sets, and returns
// them. Whatever is lost or won in advance becomes an ordering on one more
// example, which is nil and costs nothing.
func (r *Result) addOrderings(task *examples.Task) []*examples.Example {
	var numbered []*examples.Example
	numbers := map[*examples.Example]int{}
	add := func(o costmodel.Ordering, first, second *examples.Example) {
		for _, e := range [2]*examples.Example{first, second} {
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
		if task.Solved[i].Satisfiable == e.Negative {
			add(costmodel.Ordering{ID: resolve.ExampleName(e), Penalty: int64(e.Penalty)}, nil, nil)
		}
	}
	for _, written := range task.Orderings {
		o := costmodel.Ordering{ID: written.Name(), Cautious: written.Cautious, Penalty: int64(written.Penalty)}
		first, second := task.Solved[written.Examples[0]], task.Solved[written.Examples[1]]
		if first.Satisfiable && second.Satisfiable {
			o.Accept = costmodel.RelationOf(written.Relation)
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
func (r *Result) addLevels(candidates []space.Candidate, ordered []*examples.Example) {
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
	for _, e := range ordered {
		if e != nil {
			for _, level := range e.Instance.Program.Levels {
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
