package ground_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/solver"
)

func parse(t testing.TB, text string) syntax.Program {
	t.Helper()
	p, err := syntax.ParseProgram(t.Context(), "test.lp", text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return p
}

func parseTerm(t testing.TB, text string) syntax.Term {
	t.Helper()
	return *parse(t, "#show "+text+" : #true.").Shows[0].Term
}

// answer writes an answer set and its costs by level, the same way whoever found it.
func answer(atoms []string, costs map[int]int64) string {
	slices.Sort(atoms)
	text := strings.Join(slices.Compact(atoms), " ")
	for level := 9; level >= -9; level-- {
		if costs[level] != 0 {
			text += fmt.Sprintf(" %d@%d", costs[level], level)
		}
	}
	return text
}

func shown(in *ground.Instance, m ground.Model) []string {
	atoms, err := in.NewDisplay().AppendShown(context.Background(), nil, m)
	check(err)
	return atoms
}

func shownTerms(t testing.TB, in *ground.Instance, m ground.Model) (atoms []syntax.Term) {
	for _, text := range shown(in, m) {
		atoms = append(atoms, parse(t, "shown("+text+").").Facts[0].Args[0])
	}
	return atoms
}

func texts(terms []syntax.Term) (texts []string) {
	for _, t := range terms {
		texts = append(texts, t.String())
	}
	return texts
}

var errTooMany = errors.New("too many answer sets to compare")

func models(t testing.TB, p *ground.Program) (models []ground.Model, err error) {
	for m, err := range solver.AnswerSets(t.Context(), p) {
		if err != nil {
			return nil, err
		}
		models = append(models, slices.Clone(m))
		if len(models) > 128 {
			return nil, errTooMany
		}
	}
	return models, nil
}

func answers(t testing.TB, in *ground.Instance) (answers []string, err error) {
	found, err := models(t, &in.Program)
	for _, m := range found {
		costs := map[int]int64{}
		for _, level := range in.Program.Levels {
			costs[level.Priority] = level.Cost.Of(m)
		}
		answers = append(answers, answer(shown(in, m), costs))
	}
	slices.Sort(answers)
	return answers, err
}

// beyondScope reports the refusals that random programs may rightly meet.
func beyondScope(err error) bool {
	message := fmt.Sprint(err)
	return errors.Is(err, errTooMany) ||
		strings.Contains(message, "positive recursion through") ||
		strings.Contains(message, "depends on the disjunction")
}

// groundSplit moves a random share of a program into a context, and grounds it
// after another context, which must leave no trace.
func groundSplit(t testing.TB, r *rand.Rand, p syntax.Program) (*ground.Grounder, *ground.Instance, error) {
	var context, other syntax.Program
	share := r.Float64()
	p.Facts = slices.DeleteFunc(slices.Clone(p.Facts), func(fact *syntax.Term) bool {
		if r.IntN(2) == 0 {
			return false
		}
		context.Facts = append(context.Facts, fact)
		return true
	})
	p.Rules = slices.DeleteFunc(slices.Clone(p.Rules), func(rule syntax.Rule) bool {
		if r.Float64() > share*share {
			return false
		}
		context.Rules = append(context.Rules, rule)
		return true
	})
	for _, fact := range context.Facts {
		mirrored := fact.Replace(func(t syntax.Term) (syntax.Term, bool) {
			return syntax.Int(3 - t.Int), t.Kind == syntax.Integer
		})
		choice := &syntax.Aggregate{Elements: syntax.NewRule(mirrored).Head}
		other.Rules = append(other.Rules, syntax.Rule{Choice: choice})
	}
	g, err := ground.Compile(t.Context(), p, context)
	if err == nil {
		_, err = g.Ground(t.Context(), other)
	}
	if err != nil {
		return nil, nil, err
	}
	in, err := g.Ground(t.Context(), context)
	return g, in, err
}
