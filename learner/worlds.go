package learner

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/solver"
)

// world is the answer sets of an example, shared by all that say the same.
type world struct {
	example  *syntax.Example
	ordered  bool // some ordering names it, so one answer set may not be all that matters
	instance *ground.Instance

	exists  bool
	model   ground.Model // one answer set; nil if grounding decided it
	other   ground.Model // a second, if there is one
	assumed []ground.Lit // with a second: what holds in all of them
}

// groundTask is a task's examples, ground and solved. No hypothesis changes them.
type groundTask struct {
	*statements
	grounder *ground.Grounder
	worlds   []*world // by example
}

// contextWork is a rough count of operations for grounding one context.
const contextWork = 2000

func groundExamples(ctx context.Context, task *syntax.Task, threads int) (*groundTask, error) {
	resolved, err := resolve(task)
	if err != nil {
		return nil, err
	}
	g := &groundTask{statements: resolved}
	groups := g.shareWorlds()
	contexts := make([]syntax.Program, len(groups))
	for i, group := range groups {
		contexts[i] = group[0].example.Context
	}
	if g.grounder, err = ground.Compile(ctx, task.Background, contexts...); err != nil {
		return nil, err
	}
	threads = parallel.Worth(threads, len(groups)*contextWork)
	propagators := make([]solver.Propagator, threads)
	err = parallel.For(ctx, threads, len(groups), func(worker, i int) error {
		instance, err := g.grounder.Ground(ctx, contexts[i])
		if err != nil {
			return err
		}
		finder := modelFinder{instance: instance, propagator: &propagators[worker]}
		for _, w := range groups[i] {
			if err := finder.settle(ctx, w); err != nil {
				return err
			}
		}
		if !slices.ContainsFunc(groups[i], func(w *world) bool { return w.other != nil }) {
			instance.Program.Rules = nil // costs need only the models, and the rules are most of its memory
		}
		return nil
	})
	return g, err
}

// shareWorlds gives each example its world, and returns the worlds grouped by context.
func (g *groundTask) shareWorlds() [][]*world {
	type contextKey struct {
		facts uint64
		rules string
	}
	type worldKey struct {
		group int
		atoms string
	}
	var groups [][]*world
	groupsByKey, worlds := map[contextKey][]int{}, map[worldKey]*world{}
	seed := maphash.MakeSeed()
	for _, e := range g.examples {
		var key contextKey
		for _, fact := range e.Context.Facts { // the parser gives equal facts one pointer
			key.facts = key.facts*31 + maphash.Comparable(seed, fact)
		}
		if len(e.Context.Rules) > 0 {
			key.rules = fmt.Sprint(e.Context.Rules)
		}
		at := slices.IndexFunc(groupsByKey[key], func(group int) bool {
			return slices.Equal(groups[group][0].example.Context.Facts, e.Context.Facts)
		})
		if at < 0 {
			at, groupsByKey[key], groups = len(groupsByKey[key]), append(groupsByKey[key], len(groups)), append(groups, nil)
		}
		same := worldKey{group: groupsByKey[key][at]}
		if len(e.Inclusions)+len(e.Exclusions) > 0 {
			same.atoms = fmt.Sprint(e.Inclusions, e.Exclusions)
		}
		if worlds[same] == nil {
			worlds[same] = &world{example: e}
			groups[same.group] = append(groups[same.group], worlds[same])
		}
		g.worlds = append(g.worlds, worlds[same])
	}
	for _, o := range g.orderings {
		g.worlds[o.First].ordered, g.worlds[o.Second].ordered = true, true
	}
	return groups
}

// modelFinder finds answer sets of one instance, with a SAT solver only if
// grounding and propagation leave it open.
type modelFinder struct {
	instance   *ground.Instance
	propagator *solver.Propagator
	solver     *solver.Solver
	copy       *solver.Copy
}

func (f *modelFinder) settle(ctx context.Context, w *world) error {
	w.instance = f.instance
	assumed, possible, err := f.assumptions(w.example)
	if err != nil || !possible || f.instance.Inconsistent() {
		return err
	}
	if f.instance.Decided() {
		w.exists = true
		return nil
	}
	switch f.propagator.Propagate(&f.instance.Program, assumed...) {
	case solver.Conflict:
		return nil
	case solver.Unique:
		w.exists, w.model = true, slices.Clone(f.propagator.Model())
		return nil
	}
	var open []ground.Atom
	for atom := range ground.Atom(f.instance.Program.Atoms) {
		if value := f.propagator.Value((atom + 1).Pos()); value == solver.Unknown {
			open = append(open, atom+1)
		} else {
			w.assumed = append(w.assumed, (atom+1).Pos()*ground.Lit(value))
		}
	}
	return f.search(ctx, w, open)
}

func (f *modelFinder) search(ctx context.Context, w *world, open []ground.Atom) error {
	if f.solver == nil {
		f.solver = solver.New()
		f.copy = f.solver.AddProgram(&f.instance.Program, solver.True)
	}
	assumed := f.copy.Lits(w.assumed)
	var err error
	if w.exists, err = f.solver.Solve(ctx, assumed...); !w.exists {
		return err
	}
	if w.model = f.solver.Model(f.copy); !w.ordered || len(open) == 0 {
		return nil
	}
	differs := make([]solver.Lit, len(open))
	for i, atom := range open {
		if differs[i] = f.copy.Lit(atom.Pos()); w.model[atom] {
			differs[i] = differs[i].Not()
		}
	}
	// Flipping one atom usually gives a second answer set, and adds no clause.
	found, err := f.solver.Solve(ctx, append(assumed, differs[0])...)
	if !found && err == nil {
		found, err = f.solver.Solve(ctx, append(assumed, f.solver.Or(differs...))...)
	}
	if found {
		w.other = f.solver.Model(f.copy)
	}
	return err
}

// assumptions returns the inclusions and exclusions that grounding left open,
// and whether it allows the rest.
func (f *modelFinder) assumptions(e *syntax.Example) (assumed []ground.Lit, possible bool, err error) {
	possible = true
	for i, atom := range slices.Concat(e.Inclusions, e.Exclusions) {
		included := i < len(e.Inclusions)
		truth, literal, err := f.instance.Lookup(atom)
		switch {
		case err != nil:
			return nil, false, syntax.Errorf(e.Pos, "in %v: %v", atom, err)
		case truth != ground.Open:
			possible = possible && (truth == ground.True) == included
		case included:
			assumed = append(assumed, literal)
		default:
			assumed = append(assumed, -literal)
		}
	}
	return assumed, possible, nil
}
