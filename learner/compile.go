package learner

import (
	"context"
	"maps"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/space"
)

// Problem generates the task's candidates and evaluates them on its examples.
func (t *Task) Problem(ctx context.Context) (*Problem, error) {
	compiled, err := compile(ctx, t, Options{}.threads())
	if err != nil {
		return nil, err
	}
	return compiled.problem, nil
}

type compiledTask struct {
	space    *space.Space
	examples *groundTask
	problem  *Problem
}

func compile(ctx context.Context, task *Task, threads int) (c compiledTask, err error) {
	if c.space, err = task.Space(ctx); err != nil {
		return c, err
	}
	if c.examples, err = groundExamples(ctx, &task.Task, threads); err != nil {
		return c, err
	}
	if c.problem, err = c.examples.problem(ctx, c.space.Candidates, threads); err != nil {
		return c, err
	}
	candidates, levels, background := c.space.Candidates, c.problem.Levels, task.Background.Weaks
	c.problem.MultiWC = task.SharesLevels()
	c.problem.describe = func(h Hypothesis) []string { return spell(h, candidates, levels, background) }
	return c, nil
}

// problem evaluates candidates on the examples that orderings name.
func (g *groundTask) problem(ctx context.Context, candidates []space.Candidate, threads int) (*Problem, error) {
	p := &Problem{}
	worlds := g.placeOrderings(p)
	priorities := placeLevels(p, candidates, worlds)
	weaks := make([]syntax.Weak, len(candidates))
	p.Candidates = make([]Candidate, len(candidates))
	for i, c := range candidates {
		weaks[i] = c.At(0)
		p.Candidates[i].Length = int64(c.Length)
		if len(c.Levels) == len(p.Levels) {
			continue
		}
		for _, priority := range slices.Backward(c.Levels) {
			p.Candidates[i].Levels = append(p.Candidates[i].Levels, priorities[priority])
		}
	}
	queries, err := g.grounder.Queries(ctx, weaks)
	if err != nil {
		return nil, err
	}
	if err := placeAnswerSets(ctx, p, queries, worlds, priorities); err != nil {
		return nil, err
	}
	for e, w := range worlds {
		if w == nil || p.AnswerSets(e) != nil {
			worlds[e] = nil
			continue
		}
		for _, level := range w.instance.Program.Levels {
			p.Levels[priorities[level.Priority]].Background[e] = level.Cost.Of(w.model)
		}
	}
	return p, fillMatrix(ctx, p, queries, worlds, threads)
}

// placeOrderings numbers the ordered examples that have answer sets, and
// returns their worlds. Whatever is lost or won in advance becomes an ordering
// on one more example, which has no world and costs nothing.
func (g *groundTask) placeOrderings(p *Problem) []*world {
	var worlds []*world
	numbers := map[*world]int{}
	number := func(w *world) int {
		if _, known := numbers[w]; !known {
			numbers[w], worlds = len(worlds), append(worlds, w)
		}
		return numbers[w]
	}
	p.Orderings = make([]Ordering, 0, len(g.orderings))
	for i, e := range g.examples {
		if g.worlds[i].exists == e.Negative {
			p.Orderings = append(p.Orderings, Ordering{ID: exampleID(e), First: number(nil), Second: number(nil), Penalty: int64(e.Penalty)})
		}
	}
	for _, o := range g.orderings {
		first, second := g.worlds[o.First], g.worlds[o.Second]
		if !first.exists || !second.exists {
			if first, second, o.Accept = nil, nil, 0; o.Cautious {
				o.Accept = anyRelation // there is no pair to violate it
			}
		}
		o.First, o.Second = number(first), number(second)
		p.Orderings = append(p.Orderings, o)
	}
	p.Examples = len(worlds)
	return worlds
}

// placeLevels lists the levels of the candidates and the background, and returns their indexes.
func placeLevels(p *Problem, candidates []space.Candidate, worlds []*world) map[int]int {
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
	for _, w := range worlds {
		if w != nil {
			for _, level := range w.instance.Program.Levels {
				inBackground[level.Priority] = true
			}
		}
	}
	indexes := map[int]int{}
	for _, priority := range slices.Backward(slices.Sorted(maps.Keys(inBackground))) {
		level := Level{Priority: priority}
		if inBackground[priority] {
			level.Background = make([]int64, p.Examples)
		}
		indexes[priority], p.Levels = len(p.Levels), append(p.Levels, level)
	}
	return indexes
}

// placeAnswerSets fills in p.Many for the worlds whose answer sets differ in
// an atom that some cost can see.
func placeAnswerSets(ctx context.Context, p *Problem, queries *ground.Queries, worlds []*world, priorities map[int]int) error {
	type costed struct {
		program *CostedProgram
		visible []ground.Atom
	}
	byInstance := map[*ground.Instance]costed{}
	judge := newJudge(p)
	for e, w := range worlds {
		if w == nil || w.other == nil {
			continue
		}
		shared, known := byInstance[w.instance]
		if !known {
			program, costs, err := queries.Ground(ctx, w.instance)
			if err != nil {
				return err
			}
			shared.program = &CostedProgram{&program, costs, make([]ground.Cost, len(p.Levels))}
			for _, level := range program.Levels {
				shared.program.Background[priorities[level.Priority]] = level.Cost
			}
			shared.visible = shared.program.visibleAtoms()
			byInstance[w.instance] = shared
		}
		if p.Many == nil {
			p.Many = make([]*AnswerSets, p.Examples)
		}
		p.Many[e] = &AnswerSets{shared.program, w.assumed}
		if slices.ContainsFunc(shared.visible, func(a ground.Atom) bool { return int(a) < len(w.model) && w.model[a] != w.other[a] }) {
			continue
		}
		_, single, err := judge.list(ctx, e, 1)
		if err != nil {
			return err
		}
		if single {
			p.Many[e] = nil
			clear(judge.solvers) // thousands of contexts must not each keep one
		}
	}
	return nil
}
