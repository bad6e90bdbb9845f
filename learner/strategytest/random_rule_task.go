package strategytest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner"
)

// maxCandidates keeps exhaustive search quick.
const maxCandidates = 120

// randomRuleTask draws until exhaustive search can solve a task. It keeps few of those that need no rule.
func randomRuleTask(ctx context.Context, seed uint64, n int) (*ruleTask, error) {
	random := rand.New(rand.NewPCG(seed, uint64(n)))
	for {
		t, err := newRuleGenerator(random).task(ctx, n%3 == 2)
		switch {
		case errors.Is(err, errTooLarge):
		case err != nil:
			return nil, err
		case t.solution.size > 0 || random.IntN(4) == 0:
			return t, nil
		}
	}
}

type ruleGenerator struct {
	ruleWriter
	noise    float64 // the chance that a statement is against the hidden hypothesis
	softness float64 // and that it has a penalty
	ordered  bool
}

func newRuleGenerator(random *rand.Rand) *ruleGenerator {
	sometimes := func(share, chance float64) float64 {
		if random.Float64() < share {
			return chance
		}
		return 0
	}
	return &ruleGenerator{
		ruleWriter: ruleWriter{
			Rand:         random,
			signature:    signatures[random.IntN(len(signatures))],
			recursion:    sometimes(0.6, 0.5),
			negation:     sometimes(0.8, 0.35),
			constraints:  sometimes(0.5, 0.25),
			choices:      sometimes(0.5, 0.35),
			disjunctions: sometimes(0.3, 0.3),
			aggregates:   sometimes(0.3, 0.3),
		},
		noise:    sometimes(0.4, 0.15),
		softness: sometimes(0.5, 0.7),
		ordered:  random.IntN(2) == 0,
	}
}

func (g *ruleGenerator) task(ctx context.Context, hasBias bool) (*ruleTask, error) {
	parsed, err := learner.Parse("task.las", g.text(hasBias))
	if err != nil {
		return nil, err
	}
	t := &ruleTask{
		Task:       *parsed,
		vocabulary: vocabulary{g.atomsOf(g.derived), g.values},
		seed:       g.Uint64N(4),
		work:       1 << (12 + g.IntN(9)),
	}
	t.Version = g.oneOf("", "", "4", "2i")
	t.MultiWC = g.ordered && g.chance(0.3)
	if g.chance(0.4) {
		t.MaxPenalty = new(g.IntN(12))
	}
	if hasBias {
		t.MaxBodyLength = new(1 + g.IntN(2))
		t.MaxLength = 1 + g.IntN(2)
		t.StrictTypes = g.chance(0.4)
		t.NoConstraints = g.constraints == 0
	}
	all, err := t.candidates(ctx)
	if err != nil {
		return nil, err
	}
	if len(all.rules) == 0 || len(all.rules)+len(all.weaks) > maxCandidates {
		return nil, errTooLarge
	}
	g.label(t, all, hasBias)
	return t, t.searchAmong(all)
}

// text writes all of a task but its labels. It has a #pos for each context.
func (g *ruleGenerator) text(hasBias bool) string {
	var lines []string
	for value := range g.values {
		lines = append(lines, fmt.Sprintf("d(%d).", value+1))
	}
	lines = append(lines, g.rules(g.IntN(3))...)
	if g.chance(0.35) {
		lines = append(lines, "{ "+g.atom(g.predicate(g.derived), "Z")+" : d(Z) }.")
	}
	if g.ordered {
		for i := range g.IntN(5) / 2 {
			lines = append(lines, g.weak(fmt.Sprint("b", i)))
		}
	}
	if hasBias {
		lines = append(lines, g.bias(g.ordered)...)
	}
	if !hasBias || g.chance(0.2) {
		candidates := g.rules(3 + g.IntN(6))
		for i := 0; g.ordered && i < 4 && g.chance(0.8); i++ {
			candidates = append(candidates, g.weak(fmt.Sprint("c", i)))
		}
		for _, c := range candidates {
			lines = append(lines, g.oneOf("0", "1", "1", "1", "1", "2", "2", "2", "3", "3", "4", "5")+" ~ "+c)
		}
	}
	for range 1 + g.IntN(5) {
		lines = append(lines, "#pos({}, {}, {"+g.context()+"}).")
	}
	return strings.Join(lines, "\n")
}

func (g *ruleGenerator) context() string {
	var statements []string
	for _, atom := range g.atomsOf(given) {
		if g.chance(0.55) {
			statements = append(statements, atom.String()+".")
		}
	}
	if g.chance(0.25) {
		statements = append(statements, g.atom(g.predicate(g.derived), "1")+".")
	}
	if g.chance(0.2) {
		statements = append(statements, g.rule()...)
	}
	return strings.Join(statements, " ")
}

// label replaces a task's examples with some that a hidden hypothesis covers, but for noise.
func (g *ruleGenerator) label(t *ruleTask, all candidates, hasBias bool) {
	s := newRuleScorer(t)
	contexts := t.Examples
	t.Examples = nil

	// What holds on the way to the hidden hypothesis makes telling negative examples.
	rivals := make([]worlds, len(contexts))
	size := 2 + g.IntN(4)
	if hasBias {
		size = 2 + g.IntN(2)
	}
	for _, o := range g.hidden(s, all, size) {
		for i, e := range s.examples {
			rivals[i] |= e.sets
		}
		if s.fits(o) {
			s.put(o)
		}
	}
	observed := g.Uint64() | g.Uint64() | g.Uint64()
	for range 3 + g.IntN(9) {
		i := g.IntN(len(contexts))
		sets := s.examples[i].sets
		if wrong := rivals[i] &^ sets; wrong != 0 && g.chance(0.4) {
			sets = wrong
		}
		e := g.example(t, contexts[i].Context, sets, observed)
		isNoise := g.chance(g.noise)
		e.Negative = (s.observe(e).answerSets() == 0) != isNoise
		e.Penalty = g.penalty(isNoise)
		t.Examples = append(t.Examples, e)
	}
	if g.ordered {
		g.order(t, s)
	}
}

// hidden returns some rules, and then some weak constraints.
func (g *ruleGenerator) hidden(s *ruleScorer, all candidates, size int) []*option {
	var picked candidates
	for range size {
		picked.rules = append(picked.rules, all.rules[g.IntN(len(all.rules))])
	}
	for range min(len(all.weaks), (size+1)/2) {
		picked.weaks = append(picked.weaks, all.weaks[g.IntN(len(all.weaks))])
	}
	return s.options(picked)
}

// example shows part of one of some sets of atoms. It names only atoms that have a bit in observed.
func (g *ruleGenerator) example(t *ruleTask, context syntax.Program, sets worlds, observed uint64) syntax.Example {
	world := g.IntN(worldCount)
	for sets != 0 && !sets.has(world) {
		world = g.IntN(worldCount)
	}
	e := syntax.Example{ID: fmt.Sprint("e", len(t.Examples)), Context: context}
	share := 0.2 + g.Float64()
	for a, atom := range t.open {
		switch {
		case observed>>a&1 == 0 || !g.chance(share):
		case world>>a&1 == 1:
			e.Inclusions = append(e.Inclusions, atom)
		default:
			e.Exclusions = append(e.Exclusions, atom)
		}
	}
	return e
}

func (g *ruleGenerator) penalty(isNoise bool) int {
	if g.chance(g.softness) || isNoise && g.chance(0.7) {
		return 1 + g.IntN(6)
	}
	return 0
}

func (g *ruleGenerator) order(t *ruleTask, s *ruleScorer) {
	positive := slices.DeleteFunc(slices.Clone(t.Examples), func(e syntax.Example) bool { return e.Negative })
	for tries := 30; len(positive) > 0 && len(t.Orderings) < 6 && tries > 0; tries -= 1 + g.IntN(5) {
		first, second := positive[g.IntN(len(positive))], positive[g.IntN(len(positive))]
		o := syntax.Ordering{
			ID:       fmt.Sprint("o", len(t.Orderings)),
			First:    first.ID,
			Second:   second.ID,
			Relation: syntax.Relation(max(g.IntN(8)-2, 0)),
			Cautious: g.chance(0.5),
		}
		holds := ordered(o, s.observe(first), s.observe(second))
		if holds || g.chance(g.noise) {
			o.Penalty = g.penalty(!holds)
			t.Orderings = append(t.Orderings, o)
		}
	}
}
