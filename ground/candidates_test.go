package ground_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
)

// candidateTask is the input of CompileCandidates and of one Ground.
type candidateTask struct {
	background, context syntax.Program
	rules               []syntax.Rule
	weaks               []syntax.Weak
	observed            []syntax.Term
}

func (c candidateTask) String() string {
	return fmt.Sprintf("background:\n%v\ncontext:\n%v\ncandidates:\n%v\nobserved: %v", c.background, c.context,
		syntax.Program{Rules: c.rules, Weaks: c.weaks}, c.observed)
}

// projections returns what the contract of Guarded compares: the distinct lists of observations and costs.
func projections(t testing.TB, p *ground.Program, costs []ground.Cost, observe func(ground.Model) []bool) (
	all []string, err error) {
	found, err := models(t, p)
	for _, m := range found {
		levels := map[int]int64{}
		for _, level := range p.Levels {
			levels[level.Priority] = level.Cost.Of(m)
		}
		text := fmt.Sprint(observe(m), answer(nil, levels))
		for _, cost := range costs {
			text += fmt.Sprint(" ", cost.Of(m))
		}
		all = append(all, text)
	}
	slices.Sort(all)
	return slices.Compact(all), err
}

// plainProjections grounds the background with just the chosen candidates.
func (c candidateTask) plainProjections(t testing.TB, chosen []int32) ([]string, error) {
	p := c.background
	for _, i := range chosen {
		p.Rules = append(slices.Clip(p.Rules), c.rules[i])
	}
	g, err := ground.Compile(t.Context(), p, c.context)
	if err != nil {
		return nil, err
	}
	in, err := g.Ground(t.Context(), c.context)
	if err != nil {
		return nil, err
	}
	queries, err := g.Queries(t.Context(), c.weaks)
	check(err)
	program, costs, err := queries.Ground(t.Context(), in)
	check(err)
	return projections(t, &program, costs, func(m ground.Model) (holds []bool) {
		for _, atom := range c.observed {
			truth, l, err := in.Lookup(atom)
			check(err)
			holds = append(holds, truth == ground.True || truth == ground.Open && m.Holds(l))
		}
		return holds
	})
}

func guardedProjections(t testing.TB, guarded *ground.Guarded, chosen []int32) ([]string, error) {
	p := guarded.Program
	for _, guard := range guarded.Guards {
		if slices.ContainsFunc(chosen, func(i int32) bool { return slices.Contains(guard.Rules, i) }) {
			p.Rules = append(slices.Clip(p.Rules), ground.Rule{Head: []ground.Atom{guard.Atom}})
		}
	}
	return projections(t, &p, guarded.Costs, func(m ground.Model) (holds []bool) {
		for _, l := range guarded.Observed {
			holds = append(holds, m.Holds(l))
		}
		return holds
	})
}

// misuseOfGuards says which promise about the form of guards is broken, if any.
func misuseOfGuards(guarded *ground.Guarded) string {
	isGuard := map[ground.Atom]bool{}
	for _, guard := range guarded.Guards {
		distinct := len(slices.Compact(slices.Clone(guard.Rules))) == len(guard.Rules)
		if len(guard.Rules) == 0 || !slices.IsSorted(guard.Rules) || !distinct || isGuard[guard.Atom] {
			return fmt.Sprint("the guard ", guard)
		}
		isGuard[guard.Atom] = true
	}
	for _, r := range guarded.Program.Rules {
		misused := func(l ground.Lit) bool { return isGuard[l.Atom()] && (l < 0 || r.Weights != nil) }
		if slices.ContainsFunc(r.Head, func(a ground.Atom) bool { return isGuard[a] }) ||
			slices.ContainsFunc(r.Body, misused) {
			return fmt.Sprint("the rule ", r)
		}
	}
	return ""
}

// anyCandidates deals the rules of a random program out to a background, a context and candidates.
func anyCandidates(t testing.TB, g *generator) candidateTask {
	text := g.program()
	for range g.IntN(4) {
		text.statements = append(text.statements, g.rule())
	}
	p := parse(t, text.text())
	c := candidateTask{background: syntax.Program{Consts: p.Consts, Weaks: p.Weaks, Shows: p.Shows}}
	for _, fact := range p.Facts {
		part := []*syntax.Program{&c.background, &c.context}[g.IntN(2)]
		part.Facts = append(part.Facts, fact)
	}
	for _, r := range p.Rules {
		part := []*[]syntax.Rule{&c.background.Rules, &c.background.Rules, &c.context.Rules, &c.rules, &c.rules,
			&c.rules}[g.IntN(6)]
		*part = append(*part, r)
	}
	for range g.IntN(3) {
		c.weaks = append(c.weaks, parse(t, generated{statements: []generatedStatement{g.weak()}}.text()).Weaks...)
	}
	for _, atom := range strings.Fields("a b -a c p(1) p(1+1) q(1) q(2) r(1,2) -p(1) t(1) p(1/0)") {
		if g.IntN(3) == 0 {
			c.observed = append(c.observed, parseTerm(t, atom))
		}
	}
	return c
}

// checkContract compares some subsets of the candidates, and returns how many distinct outcomes they had.
func checkContract(t *testing.T, g *generator, c candidateTask) int {
	candidates, err := ground.CompileCandidates(t.Context(), c.background, c.rules, c.weaks, c.context)
	var guarded *ground.Guarded
	if err == nil {
		guarded, err = candidates.Ground(t.Context(), c.context, c.observed)
	}
	if beyondScope(err) {
		return 0
	} else if err != nil {
		t.Fatalf("%v in\n%v", err, c)
	}
	if misuse := misuseOfGuards(guarded); misuse != "" {
		t.Fatalf("%s is not as promised in\n%v", misuse, c)
	}
	outcomes := map[string]bool{}
	for _, size := range []int{0, 1, 1, 1, 2, 3, 5, 8} {
		var chosen []int32
		for _, i := range g.Perm(len(c.rules))[:min(size, len(c.rules))] {
			chosen = append(chosen, int32(i))
		}
		want, err := c.plainProjections(t, chosen)
		if beyondScope(err) {
			continue
		}
		check(err)
		got, err := guardedProjections(t, guarded, chosen)
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("%v\nchosen: %v\nguarded: %q (%v)\nplain: %q\n%+v", c, chosen, got, err, want, guarded)
		}
		outcomes[fmt.Sprint(want)] = true
	}
	return len(outcomes)
}

func TestGuardedProgramsMatchEachSubset(t *testing.T) {
	t.Parallel()
	telling := uint64(0)
	for seed := range *rounds {
		g := newGenerator(*firstSeed+seed, seed%2 == 0)
		for _, c := range []candidateTask{anyCandidates(t, g), biasedCandidates(t, g)} {
			if checkContract(t, g, c) > 1 {
				telling++
			}
		}
	}
	if telling < *rounds {
		t.Errorf("candidates made a difference in only %d tasks", telling)
	}
}
