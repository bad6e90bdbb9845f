package ground_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/solver"
)

// implicationRule is "head :- plain, conclusion : conditions", over atoms that are bits.
type implicationRule struct{ head, plain, conclusion, conditions uint }

// holdsIn reports whether the reduct of the rule by a model holds in a subset of it.
func (r implicationRule) holdsIn(subset, model uint) bool {
	body := func(set uint) bool {
		return set&r.plain == r.plain && (set&r.conditions != r.conditions || set&r.conclusion != 0)
	}
	return !body(model) || !body(subset) || subset&r.head != 0
}

const implicationAtoms = 4

func atomsIn(set uint) (names []string) {
	for a := range implicationAtoms {
		if set>>a&1 == 1 {
			names = append(names, fmt.Sprint("a", a))
		}
	}
	return names
}

func stableModels(rules []implicationRule) (models []string) {
	for model := range uint(1 << implicationAtoms) {
		var satisfying []uint
		for subset := range model + 1 {
			fails := func(r implicationRule) bool { return !r.holdsIn(subset, model) }
			if subset&^model == 0 && !slices.ContainsFunc(rules, fails) {
				satisfying = append(satisfying, subset)
			}
		}
		if slices.Equal(satisfying, []uint{model}) {
			models = append(models, strings.Join(atomsIn(model), " "))
		}
	}
	slices.Sort(models)
	return models
}

func TestLoopsThroughConditionalLiteralsMatchTheDefinition(t *testing.T) {
	for seed := range uint64(2000) {
		rng := rand.New(rand.NewPCG(seed, 0))
		atom := func() uint { return 1 << rng.IntN(implicationAtoms) }
		var rules []implicationRule
		var text string
		for range 2 + rng.IntN(5) {
			r := implicationRule{head: atom(), plain: atom(), conclusion: atom(), conditions: atom()}
			r.plain &= atom()
			r.conditions |= atom()
			if rng.IntN(2) == 0 {
				r.conditions = 0
			}
			rules = append(rules, r)
			conditional := atomsIn(r.conclusion)[0]
			if r.conditions != 0 {
				conditional += " : " + strings.Join(atomsIn(r.conditions), ", ")
			}
			body := append(atomsIn(r.plain), conditional)
			text += fmt.Sprintf("%s :- %s.\n", atomsIn(r.head)[0], strings.Join(body, ", "))
		}
		instance := mustGround(t, text)
		var got []string
		display := instance.NewDisplay()
		for model := range solver.AnswerSets(t.Context(), &instance.Program) {
			shown, _ := display.AppendShown(t.Context(), nil, model)
			got = append(got, strings.Join(shown, " "))
		}
		slices.Sort(got)
		if want := stableModels(rules); !slices.Equal(got, want) {
			t.Fatalf("%sgot %q, want %q", text, got, want)
		}
	}
}
