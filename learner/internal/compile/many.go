package compile

import (
	"context"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/learner/internal/examples"
	"github.com/loas/loas/solver"
)

// addAnswerSets fills in Many for the examples whose answer sets may differ in an
// atom that some cost can see.
func (r *Result) addAnswerSets(
	ctx context.Context, queries *ground.Queries, ordered []*examples.Example, threads int,
) error {
	var instances []*ground.Instance
	members := map[*ground.Instance][]int{}
	for i, e := range ordered {
		if e == nil || !e.Open() {
			continue
		}
		if members[e.Instance] == nil {
			instances = append(instances, e.Instance)
		}
		members[e.Instance] = append(members[e.Instance], i)
	}
	many := make(costmodel.Many, r.Examples)
	threads = parallel.Worth(threads, len(instances)*queries.Len()*queryWork)
	solvers := make([]solver.Solver, threads)
	err := parallel.For(ctx, threads, len(instances), func(worker, i int) error {
		costed, err := r.costedProgram(ctx, queries, instances[i])
		if err != nil {
			return err
		}
		p := openProgram{CostedProgram: costed, visible: costed.VisibleAtoms(), solver: &solvers[worker]}
		for _, member := range members[instances[i]] {
			many[member], err = p.answerSets(ctx, ordered[member])
			if err != nil {
				return err
			}
		}
		return nil
	})
	if slices.ContainsFunc(many, func(sets *costmodel.AnswerSets) bool { return sets != nil }) {
		r.Many = many
	}
	return err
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

// openProgram is the program of some examples with several answer sets.
type openProgram struct {
	*costmodel.CostedProgram
	visible []ground.Atom
	solver  *solver.Solver
	loaded  bool
	found   []ground.Model // the latest answer sets that the solver has given, for any of the examples
}

// keptAnswerSets limits openProgram.found, which is read for every example.
const keptAnswerSets = 16

// differ reports whether two models differ in a visible atom that both have.
func (p *openProgram) differ(a, b ground.Model) bool {
	differs := func(atom ground.Atom) bool { return int(atom) < len(a) && a[atom] != b[atom] }
	return slices.ContainsFunc(p.visible, differs)
}

// foundPair returns two answer sets found earlier that differ and meet the assumptions, or nil.
func (p *openProgram) foundPair(assumed []ground.Lit) []ground.Model {
	var first ground.Model
	for _, model := range p.found {
		switch {
		case !model.HoldsAll(assumed):
		case first == nil:
			first = model
		case p.differ(first, model):
			return []ground.Model{first, model}
		}
	}
	return nil
}

// answerSets returns nil if no cost can tell those of e apart.
func (p *openProgram) answerSets(ctx context.Context, e *examples.Example) (*costmodel.AnswerSets, error) {
	sets := &costmodel.AnswerSets{CostedProgram: p.CostedProgram, Assumed: e.Assumed, Hints: e.Hints}
	if p.differ(e.Model, e.Samples[len(e.Samples)-1]) {
		if p.Program.Atoms == e.Instance.Program.Atoms { // else they lack the atoms of aggregates in candidates
			sets.Samples = e.Samples
		}
		return sets, nil
	}
	if len(p.visible) == 0 {
		return nil, nil
	}
	sets.Samples = p.foundPair(sets.Assumed)
	if sets.Samples != nil {
		return sets, nil
	}
	if !p.loaded {
		if err := p.solver.Load(ctx, p.Program); err != nil {
			return nil, err
		}
		p.loaded = true
	}
	samples, several, err := examples.FirstTwo(p.solver, p.solver.Projections(ctx, p.visible, sets.Assumed...))
	p.found = append(p.found, samples...)
	p.found = p.found[max(0, len(p.found)-keptAnswerSets):]
	if !several {
		return nil, err
	}
	sets.Samples = samples
	return sets, nil
}
