package asp

import (
	"context"
	"errors"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/solver"
)

// Grounded applies any theory, by grounding it with the facts of each item.
type Grounded struct {
	contexts  []syntax.Program
	grounder  *ground.Grounder
	evaluator *ground.Evaluator
}

// Ground prepares a program for so many items with these features.
func Ground(ctx context.Context, program syntax.Program, features encoding.Features, items int) (*Grounded, error) {
	if err := checkValueColumns(program, features); err != nil {
		return nil, err
	}
	contexts, err := Facts(ctx, features, items)
	if err != nil {
		return nil, err
	}
	grounder, err := ground.Compile(ctx, program, contexts...)
	if err != nil {
		return nil, err
	}
	queries, err := grounder.Queries(ctx, program.Weaks)
	if err != nil {
		return nil, err
	}
	return &Grounded{contexts: contexts, grounder: grounder, evaluator: queries.NewEvaluator()}, nil
}

// Costs writes an item's cost under each weak constraint, and on each of the levels.
func (g *Grounded) Costs(ctx context.Context, item int, levels []int, byRule, byLevel []int64) error {
	instance, model, err := g.onlyAnswerSet(ctx, item)
	if err != nil {
		return err
	}
	for _, level := range instance.Program.Levels {
		byLevel[slices.Index(levels, level.Priority)] = level.Cost.Of(model)
	}
	return g.evaluator.Costs(ctx, instance, model, byRule)
}

func (g *Grounded) onlyAnswerSet(ctx context.Context, item int) (*ground.Instance, ground.Model, error) {
	instance, err := g.grounder.Ground(ctx, g.contexts[item])
	if err != nil || instance.Decided() {
		return instance, nil, err
	}
	var models []ground.Model
	for model, err := range solver.AnswerSets(ctx, &instance.Program) {
		if err != nil {
			return nil, nil, err
		}
		models = append(models, slices.Clone(model))
		if len(models) > 1 {
			return nil, nil, errors.New("the theory gives it several answer sets, and a ranking needs one")
		}
	}
	if len(models) == 0 {
		return nil, nil, errors.New("the theory gives it no answer set")
	}
	return instance, models[0], nil
}

// checkValueColumns catches a misspelt column, which ASP would take for false.
func checkValueColumns(program syntax.Program, features encoding.Features) error {
	if derivedPredicates(program)[ValuePredicate] {
		return nil
	}
	check := func(pos syntax.Pos, body []syntax.Literal) error {
		for _, l := range body {
			atom, _, ok := valueLiteral(l)
			known := func(f encoding.Feature) bool { return f.Atom == atom && !f.Categorical }
			if ok && !slices.ContainsFunc(features, known) {
				return syntax.Errorf(pos, "the items have no column of numbers called %s", atom)
			}
		}
		return nil
	}
	for _, w := range program.Weaks {
		if err := check(w.Pos, w.Body); err != nil {
			return err
		}
	}
	for _, r := range program.Rules {
		if err := check(r.Pos, r.Body); err != nil {
			return err
		}
	}
	return nil
}
