package ground_test

import (
	"flag"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
)

var rounds = flag.Uint64("rounds", 400, "how many random programs to compare with the twin")

func TestAnswerSetsMatchTwin(t *testing.T) {
	t.Parallel()
	var atoms atomSet
	for _, fact := range parse(t, strings.Join(tinyAtoms, ". ")+".").Facts {
		atoms = append(atoms, *fact)
	}
	compared := uint64(0)
	for seed := range *rounds {
		g := newGenerator(*firstSeed+seed, true)
		text := g.program()
		got, ok := randomAnswers(t, g, text)
		if !ok {
			continue
		}
		compared++
		p := parse(t, text.text())
		var want []string
		for _, set := range twinAnswerSets(p, atoms) {
			want = append(want, answer(texts(set), twinCosts(set, p.Weaks...)))
		}
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Fatalf("program:\n%s\nloas: %q\ntwin: %q", text.text(), got, want)
		}
	}
	if compared < *rounds*3/4 {
		t.Errorf("only %d programs were compared", compared)
	}
}

// randomQueries returns weak constraints of every form, and many in the form
// that a bias generates: these share literals, and bodies, with several weights.
func randomQueries(t *testing.T, g *generator) []syntax.Weak {
	var text generated
	for range 6 {
		text.statements = append(text.statements, g.weak())
	}
	for range 10 {
		var bound []string
		body := g.several(1, 4, ", ", func() string {
			if len(bound) > 0 && g.IntN(4) == 0 {
				return g.test(bound)
			}
			return g.binder(ordinary, &bound)
		})
		weights := []string{"-2", g.simple(bound), "-" + g.simple(bound), g.simple(bound) + "*3-" + g.simple(bound)}
		for _, weight := range weights {
			tuple := strings.Join(append([]string{weight}, bound...), ", ")
			text.statements = append(text.statements, generatedStatement{":~ ", []string{body}, ".[" + tuple + "]"})
		}
	}
	queries := parse(t, text.text()).Weaks
	for i := range queries {
		queries[i].Level = syntax.Int(0)
		if i > 6 && (i-6)%4 != 0 { // after the first six, four in a row share a body
			queries[i].Body = queries[i-1].Body
		}
	}
	return queries
}

func TestQueriesMatchTwin(t *testing.T) {
	t.Parallel()
	nonzero := 0
	for seed := range *rounds {
		g := newGenerator(*firstSeed+seed, seed%2 == 0)
		p := parse(t, g.program().text())
		p.Shows = nil
		g.tiny = true
		weaks := randomQueries(t, g)
		grounder, in, err := groundSplit(t, g.Rand, p)
		if beyondScope(err) {
			continue
		}
		check(err)
		queries, err := grounder.Queries(t.Context(), weaks)
		check(err)
		extended, functions, err := queries.Ground(t.Context(), in)
		check(err)
		plain, err := models(t, &in.Program)
		if beyondScope(err) {
			continue
		}
		found, err := models(t, &extended)
		if err != nil || len(found) != len(plain) {
			t.Fatalf("%d answer sets became %d (%v) in\n%v", len(plain), len(found), err, p)
		}
		evaluator := queries.NewEvaluator()
		costs := make([]int64, len(weaks))
		for _, m := range found[:min(len(found), 3)] {
			check(evaluator.Costs(t.Context(), in, m, costs))
			for i, w := range weaks {
				want := twinCosts(shownTerms(t, in, m), w)[0]
				if costs[i] != want || functions[i].Of(m) != want {
					t.Fatalf("%v on %v: evaluated %d, grounded %d, want %d", w, shown(in, m), costs[i],
						functions[i].Of(m), want)
				}
				if want != 0 {
					nonzero++
				}
			}
		}
	}
	if nonzero < int(*rounds) {
		t.Errorf("only %d costs were not 0", nonzero)
	}
}

// TestGoroutinesChangeNothing also gives the race detector new terms, shapes
// and plans from several goroutines at once.
func TestGoroutinesChangeNothing(t *testing.T) {
	background := parse(t, `
		n(1..3). { pick(X) : n(X) } 2.
		reach(f(X,S)) :- start(X), seed(S). reach(f(Y,S)) :- reach(f(X,S)), edge(X,Y), pick(X).
		:~ reach(R).[1@1, R]`)
	weaks := parse(t, ":~ reach(f(X,S)).[S, X, S]\n:~ 2 #count { R : reach(R) }.[1]").Weaks
	contexts := make([]syntax.Program, 300)
	for i := range contexts {
		contexts[i] = parse(t, "start(1). edge(1,2). edge(2,3). edge(Y,X) :- edge(X,Y), X > 1.")
		contexts[i].Facts = append(contexts[i].Facts, new(syntax.Fun("seed", syntax.Int(i))))
	}
	type result struct {
		program ground.Program
		costs   []ground.Cost
	}
	run := func(goroutines int) []result {
		g, err := ground.Compile(t.Context(), background, contexts...)
		check(err)
		queries, err := g.Queries(t.Context(), weaks)
		check(err)
		results := make([]result, len(contexts))
		var wg sync.WaitGroup
		for first := range goroutines {
			wg.Go(func() {
				evaluator := queries.NewEvaluator()
				for i := first; i < len(contexts); i += goroutines {
					in, err := g.Ground(t.Context(), contexts[i])
					check(err)
					check(evaluator.Costs(t.Context(), in, nil, make([]int64, 2)))
					results[i].program, results[i].costs, err = queries.Ground(t.Context(), in)
					check(err)
				}
			})
		}
		wg.Wait()
		return results
	}
	if !reflect.DeepEqual(run(1), run(4)) {
		t.Error("four goroutines gave other programs than one")
	}
}
