package ground_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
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

func (c candidateTask) ground(t testing.TB) (*ground.Guarded, error) {
	candidates, err := ground.CompileCandidates(t.Context(), c.background, c.rules, c.weaks, c.context)
	if err != nil {
		return nil, err
	}
	return candidates.Ground(t.Context(), c.context, c.observed)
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
	guarded, err := c.ground(t)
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
	for seed := range *rounds / 2 {
		g := newGenerator(*firstSeed+seed, seed%2 == 0)
		for _, c := range []candidateTask{anyCandidates(t, g), biasedCandidates(t, g)} {
			if checkContract(t, g, c) > 1 {
				telling++
			}
		}
	}
	if telling < *rounds/2 {
		t.Errorf("candidates made a difference in only %d tasks", telling)
	}
}

// TestSharedJoinsMatchOrdinaryGrounding compares each single candidate with its
// slow twin. A pool in its body has it ground as an ordinary rule with a guard.
func TestSharedJoinsMatchOrdinaryGrounding(t *testing.T) {
	t.Parallel()
	pooled := parse(t, ":- 1 = (1;2).").Rules[0].Body[0]
	for seed := range *rounds / 4 {
		c := biasedCandidates(t, newGenerator(*firstSeed+1e6+seed, true))
		twin := c
		twin.rules = slices.Clone(c.rules)
		for i, r := range c.rules {
			twin.rules[i].Body = append(slices.Clip(r.Body), pooled)
		}
		fast, err := c.ground(t)
		slow, slowErr := twin.ground(t)
		if beyondScope(err) || beyondScope(slowErr) {
			continue
		}
		check(errors.Join(err, slowErr))
		for i := range int32(len(c.rules)) {
			got, _ := guardedProjections(t, fast, []int32{i})
			if want, err := guardedProjections(t, slow, []int32{i}); err == nil && !slices.Equal(got, want) {
				t.Fatalf("%v\nwith %v\nshared: %q\nordinary: %q", c, c.rules[i], got, want)
			}
		}
	}
}

func parseCandidateTask(t testing.TB, background, context, rules, observed string) candidateTask {
	c := candidateTask{background: parse(t, background), context: parse(t, context), rules: parse(t, rules).Rules}
	for _, atom := range strings.Fields(observed) {
		c.observed = append(c.observed, parseTerm(t, atom))
	}
	return c
}

// TestCandidatesInRareSettings has cases that random tasks seldom meet. In each, the one candidate matters.
func TestCandidatesInRareSettings(t *testing.T) {
	for _, c := range []struct{ name, background, context, rule, observed string }{
		{"a late atom matches", "p(1). n(1..2). p(X+1) :- h(X).", "", "h(X) :- p(X), n(X).", "h(2)"},
		{"a late atom blocks", "n(1..2). p(X+1) :- h(X).", "", "h(X) :- n(X), not p(X).", "h(2) h(1)"},
		{"an atom allows itself", "", "", "h :- not not h.", "h"},
		{"an aggregate allows itself", "", "", "h :- #count { 1 : not h } = 0.", "h"},
		{"the background has the opposite", "n(1). -h(1).", "", "h(X) :- n(X).", ""},
		{"the context has the opposite", "n(1).", "-h(1).", "h(X) :- n(X).", ""},
		{"a rule has the opposite", "-h(X) :- n(X).", "n(1).", "h(X) :- n(X).", ""},
		{"a context's rule has the opposite", "n(1).", "-h(X) :- n(X).", "h(X) :- n(X).", ""},
		{"a disjunction has the head", "n(1). h(1); g.", "", "h(X) :- n(X).", "g"},
		{"a context's disjunction has the head", "n(1).", "h(1); g.", "h(X) :- n(X).", "g"},
	} {
		task := parseCandidateTask(t, c.background, c.context, c.rule, c.observed)
		if checkContract(t, newGenerator(1, true), task) != 2 {
			t.Errorf("%s: the candidate made no difference", c.name)
		}
	}
}

func TestGuardedProgramsAreCompact(t *testing.T) {
	for _, c := range []struct {
		name, background, rules, observed string
		groundRules                       int
		guards                            string
	}{
		{"equal rules are one", "p(1..2). q(1).", "h(X) :- p(X). h(X) :- q(X). h(1) :- p(2).",
			"h(1) h(2)", 2, "[[0] [0 1 2]]"},
		{"equal sets are one", "p(1..3).", "h(X) :- p(X). h(X) :- p(X), X > 0.", "h(1) h(2) h(3)", 3, "[[0 1]]"},
		{"an exotic rule merges", "p(1).", "h(X) :- p(X). h(1;2).", "h(1)", 1, "[[0 1]]"},
		{"nothing reads the top", "p(1). { a }. g(X) :- h(X), not a.", "h(X) :- p(X). k :- h(1).", "h(1)", 1, "[[0]]"},
		{"an odd loop stays", "p. z :- h, not z.", "h :- p. k :- p.", "", 2, "[[0]]"},
		{"parts are not multiplied", "{ p(1..9); q(1..9); r(1..9) }.", ":- p(X), q(Y), r(Z).", "", 27 + 27, "[[0]]"},
		{"a fact is witness enough", "{ e(1,1..9) }. e(2,1). e(2,2).", "h(X) :- e(X,Y).", "h(2)", 1, "[[0]]"},
		{"bounds share their rules", "", "0 { a; b } 1. 1 { a; b } 1. 1 { a; b } 2.", "", 4, "[[0 1] [0 1 2] [1 2]]"},
		{"only observed heads are joined", "n(1..999).", "h(A,B,C) :- n(A), n(B), n(C).", "h(1,2,3)", 1, "[[0]]"},
		{"only heads that are read are joined", "n(1..999). step(1,2,3). :- step(A,B,C), not h(A,B,C+1).",
			"h(A,B,C) :- n(A), n(B), n(C).", "", 2, "[[0]]"},
		{"a long chain", "n(0). e(X,X+1) :- X = 0..29999.", "n(Y) :- n(X), e(X,Y).", "n(9)", 9, "[[0]]"},
	} {
		guarded, err := parseCandidateTask(t, c.background, "", c.rules, c.observed).ground(t)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		var guards [][]int32
		for _, guard := range guarded.Guards {
			guards = append(guards, guard.Rules)
		}
		slices.SortFunc(guards, slices.Compare)
		if len(guarded.Program.Rules) != c.groundRules || fmt.Sprint(guards) != c.guards {
			t.Errorf("%s: got %d rules and the guards %v", c.name, len(guarded.Program.Rules), guards)
		}
	}
}

func TestFaultyCandidates(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ rules, observed, want string }{
		{"h(1).\nh(X) :- not n(X).", "h(1)", "test.lp:2:1: unsafe variable X"},
		{"h(1).\nh(Y) :- n(X).", "h(1)", "test.lp:2:1: unsafe variable Y"},
		{"h(1).\n{ h(Y) : not n(Y) } :- n(X).", "", "test.lp:2:1: unsafe variable Y"},
		{"h(1).\n:- n(X), n(Y) : X < Y.", "", "test.lp:2:1: unsafe variable Y"},
		{"h(1).\nn(f(X)) :- n(X).", "", "test.lp:2:1: this builds a term of more than"},
		{"h(1).\nn(X+1) :- n(X).", "", "test.lp:2:1: the ground program outgrows the limit"},
		{"h(1).", "h(X)", "h(X) must be one value"},
	} {
		_, err := parseCandidateTask(t, "n(1).", "", c.rules, c.observed).ground(t)
		if !strings.HasPrefix(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %s", c.rules, err, c.want)
		}
	}
	generated := []syntax.Rule{syntax.NewRule(syntax.Fun("h", syntax.Var("X")))}
	_, err := ground.CompileCandidates(t.Context(), syntax.Program{}, generated, nil)
	if want := `in the candidate "h(X).": unsafe variable X`; !strings.HasPrefix(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

// TestGuardedProgramsAreRepeatable grounds contexts one by one, and then all at once on a fresh compilation.
func TestGuardedProgramsAreRepeatable(t *testing.T) {
	t.Parallel()
	for seed := range *rounds / 8 {
		g := newGenerator(*firstSeed+seed, true)
		c := biasedCandidates(t, g)
		contexts := []syntax.Program{c.context}
		for range 5 {
			contexts = append(contexts, biasedCandidates(t, g).context)
		}
		run := func(concurrently bool) []*ground.Guarded {
			candidates, err := ground.CompileCandidates(t.Context(), c.background, c.rules, c.weaks, contexts...)
			check(err)
			results := make([]*ground.Guarded, len(contexts))
			var wg sync.WaitGroup
			for i := range contexts {
				wg.Go(func() { results[i], _ = candidates.Ground(t.Context(), contexts[i], c.observed) })
				if !concurrently {
					wg.Wait()
				}
			}
			wg.Wait()
			return results
		}
		if !reflect.DeepEqual(run(false), run(true)) {
			t.Fatalf("the order of contexts changed a program in\n%v", c)
		}
	}
}
