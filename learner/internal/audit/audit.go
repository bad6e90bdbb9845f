// Package audit scores a theory from the definition, to catch a fault anywhere
// between the parser and the printed result.
//
// It adds the theory to the background, grounds that as an ordinary program
// with each example, and compares the costs of answer sets. So it relies on the
// grounder and the answer-set solver, and on no other stage of the learner.
package audit

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/internal/resolve"
)

// Report says which statements of a task hold.
type Report struct {
	Examples  []bool
	Orderings []bool
}

// Theory tests some weak constraints on a task. Their tuples merge as they do in clingo.
func Theory(ctx context.Context, task *resolve.Task, theory []syntax.Weak, threads int) (*Report, error) {
	program := task.Background
	program.Weaks = slices.Concat(program.Weaks, theory)
	examples, err := solveExamples(ctx, program, task.Examples, threads)
	if err != nil {
		return nil, err
	}
	report := &Report{Examples: make([]bool, len(examples))}
	for i, e := range examples {
		report.Examples[i] = (e != nil) != task.Examples[i].Negative
	}
	orderings := make([]Ordering, len(task.Orderings))
	for i, o := range task.Orderings {
		orderings[i] = Ordering{
			First:    examples[o.Examples[0]],
			Second:   examples[o.Examples[1]],
			Less:     o.Relation.Holds(-1),
			Equal:    o.Relation.Holds(0),
			Greater:  o.Relation.Holds(1),
			Cautious: o.Cautious,
		}
	}
	report.Orderings, err = Orderings(ctx, orderings, threads)
	return report, err
}

// exampleWork is a rough count of operations for grounding and solving one example.
const exampleWork = 2000

// solveExamples returns the answer sets of a program with each example, or nil where there are none.
func solveExamples(
	ctx context.Context, program syntax.Program, statements []*syntax.Example, threads int,
) ([]*Example, error) {
	contexts := make([]syntax.Program, len(statements))
	for i, e := range statements {
		contexts[i] = e.Context
	}
	grounder, err := ground.Compile(ctx, program, contexts...)
	if err != nil {
		return nil, err
	}
	groundings := groundingsOf(contexts)
	examples := make([]*Example, len(statements))
	threads = parallel.Worth(threads, len(statements)*exampleWork)
	finders := make([]Finder, threads)
	err = parallel.For(ctx, threads, len(statements), func(worker, i int) error {
		instance, err := groundings[i].use(ctx, grounder)
		if err != nil {
			return err
		}
		examples[i], err = solveExample(ctx, instance, statements[i], &finders[worker])
		return err
	})
	return examples, err
}

func solveExample(
	ctx context.Context, instance *ground.Instance, e *syntax.Example, finder *Finder,
) (*Example, error) {
	var assumed []ground.Lit
	possible := !instance.Inconsistent()
	for i, atom := range slices.Concat(e.Inclusions, e.Exclusions) {
		truth, literal, err := instance.Lookup(atom)
		if err != nil {
			return nil, syntax.Errorf(e.Pos, "in %v: %v", atom, err)
		}
		forbidden := ground.False
		if i >= len(e.Inclusions) {
			forbidden = ground.True
			literal = -literal
		}
		switch truth {
		case forbidden:
			possible = false
		case ground.Open:
			assumed = append(assumed, literal)
		}
	}
	if !possible {
		return nil, nil
	}
	return finder.Solve(ctx, &instance.Program, assumed)
}

// grounding is a context that is ground for its first user, and dropped after its last.
type grounding struct {
	context  *syntax.Program
	users    atomic.Int32
	once     sync.Once
	instance *ground.Instance
	err      error
}

func (g *grounding) use(ctx context.Context, grounder *ground.Grounder) (*ground.Instance, error) {
	g.once.Do(func() { g.instance, g.err = grounder.Ground(ctx, *g.context) })
	instance := g.instance
	if g.users.Add(-1) == 0 {
		g.instance = nil
	}
	return instance, g.err
}

// groundingsOf gives identical contexts one grounding.
func groundingsOf(contexts []syntax.Program) []*grounding {
	type key struct {
		facts uint64
		rules string
	}
	latest := map[key]*grounding{}
	groundings := make([]*grounding, len(contexts))
	seed := maphash.MakeSeed()
	for i := range contexts {
		c := &contexts[i]
		var k key
		for _, fact := range c.Facts {
			k.facts += maphash.Comparable(seed, fact)
		}
		if len(c.Rules) > 0 {
			k.rules = fmt.Sprint(c.Rules)
		}
		g := latest[k]
		if g == nil || !slices.Equal(g.context.Facts, c.Facts) {
			g = &grounding{context: c}
			latest[k] = g
		}
		g.users.Add(1)
		groundings[i] = g
	}
	return groundings
}
