package rules

import (
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/learner/internal/examples"
	"github.com/loas/loas/learner/internal/resolve"
)

// New returns the problem of a task's background, examples and orderings, with no
// candidates: see WithSpace. Most callers want RuleProblem of learner.Task.
func New(task *syntax.Task) (*Problem, error) {
	resolved, err := resolve.IDs(task)
	if err != nil {
		return nil, err
	}
	merged := examples.Merge(resolved)
	p := &Problem{Examples: make([]Example, merged.Distinct), Notes: resolved.Notes, background: resolved.Background}
	for _, group := range merged.ByContext {
		p.addContext(group)
	}
	p.sample = sampleOf(p.contexts)
	p.defined = definedIn(append([]syntax.Program{p.background}, p.sample...))
	p.addRequirements(merged)
	return p.WithSpace(Space{}), nil
}

// addContext adds examples that have one context.
func (p *Problem) addContext(group []*examples.Example) {
	c := exampleContext{program: group[0].Statement.Context}
	places := map[string]int{}
	observe := func(atoms []syntax.Term) []int {
		found := make([]int, len(atoms))
		for i, atom := range atoms {
			text := atom.String()
			if _, known := places[text]; !known {
				places[text] = len(c.observed)
				c.observed = append(c.observed, atom)
			}
			found[i] = places[text]
		}
		return found
	}
	for _, e := range group {
		p.Examples[e.Number] = Example{
			Context:  len(p.contexts),
			included: observe(e.Statement.Inclusions),
			excluded: observe(e.Statement.Exclusions),
		}
	}
	p.contexts = append(p.contexts, c)
}

// sampleOf keeps a background from reading all contexts again for each hypothesis.
func sampleOf(contexts []exampleContext) []syntax.Program {
	var sample []syntax.Program
	defined := map[syntax.Signature]bool{}
	for _, c := range contexts {
		needed := len(c.program.Rules) > 0
		var last syntax.Signature
		for _, fact := range c.program.Facts {
			if predicate := fact.Signature(); predicate != last && !defined[predicate] {
				defined[predicate] = true
				needed = true
			}
			last = fact.Signature()
		}
		if needed {
			sample = append(sample, c.program)
		}
	}
	return sample
}

// addRequirements joins the statements that hold or fail together.
func (p *Problem) addRequirements(task *examples.Task) {
	type meaning struct {
		examples [2]int
		costs    costmodel.Relation
		wanted   bool
	}
	places := map[meaning]int{}
	add := func(r Requirement) {
		key := meaning{costs: r.Costs, wanted: r.Wanted}
		copy(key.examples[:], r.Examples)
		at, known := places[key]
		switch {
		case !known:
			places[key] = len(p.Requirements)
			p.Requirements = append(p.Requirements, r)
		case p.Requirements[at].Hard():
		case r.Hard():
			p.Requirements[at] = r
		default:
			p.Requirements[at].Penalty += r.Penalty
		}
	}
	for i, e := range task.Examples {
		one := []int{task.Solved[i].Number}
		add(Requirement{Examples: one, Wanted: !e.Negative, Penalty: int64(e.Penalty), Name: resolve.ExampleName(e)})
	}
	for _, o := range task.Orderings {
		costs := costmodel.RelationOf(o.Relation)
		if o.Cautious {
			costs = costs.Not()
		}
		pair := []int{task.Solved[o.Examples[0]].Number, task.Solved[o.Examples[1]].Number}
		add(Requirement{Examples: pair, Costs: costs, Wanted: !o.Cautious, Penalty: int64(o.Penalty), Name: o.Name()})
	}
}
