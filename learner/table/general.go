package table

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/solver"
)

// ground applies any theory, by grounding it with the facts of each item.
func (t *Theory) ground(ctx context.Context, items *Items) (*Ranking, error) {
	r := newRanking(t, items.Len())
	features, notes, err := t.bindAll(items)
	if err != nil {
		return nil, err
	}
	r.Notes = notes
	program, contexts := *t.general, facts(features, items.Len())
	program.Weaks = t.weaks()
	if err := checkValueColumns(program, features); err != nil {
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
	for range t.Rules {
		r.ruleCosts = append(r.ruleCosts, make([]int64, items.Len()))
	}
	evaluator, costs := queries.NewEvaluator(), make([]int64, len(t.Rules))
	for item, facts := range contexts {
		instance, model, err := onlyAnswerSet(ctx, grounder, facts)
		if err == nil {
			err = evaluator.Costs(ctx, instance, model, costs)
		}
		if err != nil {
			return nil, fmt.Errorf("item %q: %w", items.ID(item), err)
		}
		for rule, cost := range costs {
			r.ruleCosts[rule][item] = cost
		}
		for _, level := range instance.Program.Levels {
			r.Costs(item)[slices.Index(r.levels, level.Priority)] = level.Cost.Of(model)
		}
	}
	return r, nil
}

func onlyAnswerSet(ctx context.Context, grounder *ground.Grounder, facts syntax.Program) (*ground.Instance, ground.Model, error) {
	instance, err := grounder.Ground(ctx, facts)
	if err != nil || instance.Decided() {
		return instance, nil, err
	}
	var models []ground.Model
	for model, err := range solver.AnswerSets(ctx, &instance.Program) {
		if err != nil {
			return nil, nil, err
		}
		if models = append(models, slices.Clone(model)); len(models) > 1 {
			return nil, nil, errors.New("the theory gives it several answer sets, and a ranking needs one")
		}
	}
	if len(models) == 0 {
		return nil, nil, errors.New("the theory gives it no answer set")
	}
	return instance, models[0], nil
}

// bindAll encodes every column, since the theory may look at any of them. Those
// that it is not known to use keep the table's own names and scales.
func (t *Theory) bindAll(items *Items) (features []*feature, notes []string, err error) {
	features = make([]*feature, len(items.columns))
	names := t.columns()
	needed := len(names)
	for _, e := range t.encodings {
		names = append(names, e.Name)
	}
	for i, name := range names {
		column, ok := items.findColumn(name)
		if !ok && i < needed {
			return nil, nil, missingColumn(name)
		} else if !ok || features[column] != nil {
			continue
		}
		categorical := items.columns[column].Categorical() || len(t.categoriesOf(name))+len(t.encodingOf(name).Categories) > 0
		f, more, err := t.encode(name, items, column, categorical)
		if err != nil {
			return nil, nil, err
		}
		features[column], notes = f, append(notes, more...)
	}
	text := t.String()
	for column, f := range items.features() {
		if features[column] != nil {
			continue
		}
		if features[column] = &f; strings.Contains(text, f.Atom) {
			notes = append(notes, f.unscaledNotes(f.Name)...)
		}
	}
	return features, notes, nil
}

// checkValueColumns catches a misspelt column, which ASP would take for false.
func checkValueColumns(program syntax.Program, features []*feature) error {
	if derivedPredicates(program)[valuePredicate] {
		return nil
	}
	check := func(pos syntax.Pos, body []syntax.Literal) error {
		for _, l := range body {
			atom, _, ok := valueLiteral(l)
			known := func(f *feature) bool { return f.Atom == atom && !f.categorical }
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
