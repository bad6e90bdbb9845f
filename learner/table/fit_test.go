package table

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/table/rule"
)

func mustFit(t testing.TB, items *Items, pairs []Pair, opts Options) *Result {
	t.Helper()
	result, err := Fit(context.Background(), items, pairs, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func allPairs(r *Ranking) (pairs []Pair) {
	for a := range r.items {
		for b := range a {
			pairs = append(pairs, Pair{First: a, Second: b, Label: r.Compare(a, b)})
		}
	}
	return pairs
}

// noisyPairs gives a share of its pairs a random label.
func noisyPairs(rng *rand.Rand, r *Ranking, n int, noise float64) []Pair {
	pairs := make([]Pair, n)
	for i := range pairs {
		p := Pair{First: rng.IntN(r.items), Second: rng.IntN(r.items)}
		p.Label = r.Compare(p.First, p.Second)
		if rng.Float64() < noise {
			p.Label = Label(rng.IntN(3) - 1)
		}
		pairs[i] = p
	}
	return pairs
}

// catalogue has a category called kind, then f1, f2 and so on, from 0 to top.
func catalogue(t testing.TB, rng *rand.Rand, n, features, top int) *Items {
	columns := []Column{{Name: "kind"}}
	for range n {
		columns[0].Categories = append(columns[0].Categories, string(rune('a'+rng.IntN(5))))
	}
	for f := 1; f <= features; f++ {
		c := Column{Name: fmt.Sprint("f", f), Numbers: make([]float64, n)}
		for i := range c.Numbers {
			c.Numbers[i] = float64(rng.IntN(top + 1))
		}
		columns = append(columns, c)
	}
	return mustItems(t, nil, columns...)
}

const (
	plantedCard = `:~ value(f1,V).[-2*V@1, 1]
:~ value(f2,V), V >= 6.[7@1, 2]
:~ kind(b), value(f3,V).[V@1, 3]
:~ kind(c), value(f4,V), V <= 3.[-9@1, 4]`
	plantedList = ":~ kind(b).[1@3]\n:~ value(f2,V).[-V@2]\n:~ value(f1,V).[V@1]"
)

func TestRecoversWeights(t *testing.T) {
	experience, recommendation := Column{Name: "experience"}, Column{Name: "recommendation"}
	for i := range 25 {
		experience.Numbers = append(experience.Numbers, float64(1+i/5))
		recommendation.Numbers = append(recommendation.Numbers, float64(1+i%5))
	}
	items := mustItems(t, nil, experience, recommendation)
	for _, weights := range [][2]int{{3, 1}, {1, 2}, {2, 3}, {4, -3}, {1, 1}} {
		planted := &Theory{Rules: []rule.Rule{
			{Times: "experience", Weight: -weights[0], Level: 1},
			{Times: "recommendation", Weight: -weights[1], Level: 1},
		}}
		got := mustFit(t, items, allPairs(mustApply(t, planted, items)), Options{Effort: 0.2}).Theory
		missed := func(r rule.Rule) bool { return !slices.ContainsFunc(got.Rules, r.Equal) }
		if len(got.Rules) != 2 || slices.ContainsFunc(planted.Rules, missed) {
			t.Errorf("for %v, got\n%s", weights, got)
		}
	}
}

func TestAutoRecoversPlantedTheoriesThroughNoise(t *testing.T) {
	for model, text := range map[Model]string{Scorecard: plantedCard, Lexicographic: plantedList} {
		for seed := range uint64(3) {
			rng := rand.New(rand.NewPCG(seed, 4))
			items := catalogue(t, rng, 300, 8, 9)
			fresh := catalogue(t, rng, 100, 8, 9)
			planted := mustRead(t, text)
			pairs := noisyPairs(rng, mustApply(t, planted, items), 3000, 0.1)
			r := mustFit(t, items, pairs, Options{Effort: 0.05, Seed: seed})
			agreement := mustApply(t, r.Theory, fresh).Confusion(allPairs(mustApply(t, planted, fresh))).Agreement()
			if r.Model != model || agreement < 0.95 {
				t.Errorf("seed %d: %s agrees on %.3f of new items' pairs, after %v:\n%s",
					seed, r.Model, agreement, r.Trials, r.Theory)
			}
		}
	}
}

func TestEmittedTaskHasTheSameOptimum(t *testing.T) {
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 5))
		items := randomItems(t, rng, 8)
		pairs := noisyPairs(rng, mustApply(t, randomTheory(t, rng, items), items), 20, 0.3)
		for i := range pairs {
			pairs[i].Penalty = rng.IntN(4)
		}
		opts := Options{Model: Lexicographic, Levels: 1 + rng.IntN(3), Effort: 0.1}
		switch seed % 6 {
		case 0:
			opts.Bias = Rich
		case 1:
			opts.Model = Scorecard
			opts.MaxRules = 2
		case 2, 3, 4: // one categorical column gives modes
			items = mustItems(t, []string{"o1", "O1", "7", "a b", "not", "item_o1", "x", "é"}, items.columns[1:]...)
		}
		r := mustFit(t, items, pairs, opts)
		var text strings.Builder
		if err := r.WriteTask(t.Context(), &text); err != nil {
			t.Fatal(err)
		}
		task, err := learner.Parse("t.las", text.String())
		if err != nil {
			t.Fatal(err)
		}
		task.MultiWC = r.Model == Scorecard
		learned, err := learner.Learn(t.Context(), task, learner.Options{Strategy: auto.Strategy{}, Work: 2e7})
		if err != nil {
			t.Fatal(err)
		}
		if learned.LowerBound > r.Score || r.Model == Lexicographic && (!r.Optimal || learned.Score != r.Score) {
			t.Fatalf("seed %d: the table scores %d (optimal: %v), its task %d", seed, r.Score, r.Optimal, learned.Score)
		}
		_, penalty := mustApply(t, mustRead(t, strings.Join(learned.Rules, "\n")), items).Uncovered(pairs)
		if penalty != learned.Penalty {
			t.Fatalf("seed %d: %q pays %d on the task, %d on the table", seed, learned.Rules, learned.Penalty, penalty)
		}
	}
}

func TestThreadsAndCurveChangeNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	items := catalogue(t, rng, 60, 6, 9)
	pairs := noisyPairs(rng, mustApply(t, mustRead(t, plantedCard), items), 400, 0.3)
	for _, model := range []Model{Auto, Lexicographic, Scorecard} {
		one := mustFit(t, items, pairs, Options{Model: model, Threads: 1, Effort: 0.1, MaxRules: 4})
		many := mustFit(t, items, pairs, Options{Model: model, Threads: 4, Effort: 0.1, MaxRules: 4, Curve: true})
		sizes := len(many.BySize)
		if one.Theory.String() != many.Theory.String() || sizes != len(many.Theory.Rules)+1 || sizes > 5 {
			t.Fatalf("%s: got\n%s\nand, in %d sizes,\n%s", model, one.Theory, len(many.BySize), many.Theory)
		}
		previous := int64(math.MaxInt64)
		for size, theory := range many.BySize {
			_, penalty := mustApply(t, theory, items).Uncovered(pairs)
			score := penalty + int64(theory.Length())
			if len(theory.Rules) > size || score > previous {
				t.Errorf("%s: size %d has %d rules and scores %d, after %d",
					model, size, len(theory.Rules), score, previous)
			}
			previous = score
		}
	}
}

func TestOnlyAProofIsOptimal(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	items := catalogue(t, rng, 80, 20, 9)
	pairs := noisyPairs(rng, mustApply(t, mustRead(t, plantedCard), items), 300, 0.3)
	full := mustFit(t, items, pairs, Options{Model: Lexicographic})
	brief := mustFit(t, items, pairs, Options{Model: Lexicographic, Effort: 1e-9, Start: full.Theory})
	if !full.Optimal || brief.Optimal || brief.Score != full.Score {
		t.Errorf("full: %d, %v; brief, from there: %d, %v", full.Score, full.Optimal, brief.Score, brief.Optimal)
	}
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	for _, model := range []Model{Auto, Lexicographic, Scorecard} {
		if r, err := Fit(stopped, items, pairs, Options{Model: model, Curve: true}); err != nil || r.Optimal {
			t.Errorf("%s, stopped: %+v, %v", model, r, err)
		}
	}
}

func TestNothingToLearn(t *testing.T) {
	pairs := []Pair{{0, 1, First, 5}, {1, 1, Tie, 0}}
	useless := []Column{
		{Name: "same", Numbers: []float64{2, 2}},
		{Name: "none", Numbers: []float64{math.NaN(), math.NaN()}},
		{Name: "blank", Categories: []string{"", ""}},
	}
	for _, columns := range [][]Column{nil, useless} {
		for _, model := range []Model{Auto, Lexicographic, Scorecard} {
			r := mustFit(t, mustItems(t, []string{"a", "b"}, columns...), pairs, Options{Model: model})
			if len(r.Theory.Rules) != 0 || r.Score != 5 {
				t.Errorf("%s: %d for\n%s", model, r.Score, r.Theory)
			}
		}
	}
}

func BenchmarkFit(b *testing.B) {
	for _, size := range []struct {
		name                   string
		items, features, pairs int
		effort                 float64
	}{{"local", 400, 14, 200, 0.01}, {"survey", 100, 24, 4000, 1}, {"million", 10_000, 200, 1_000_000, 1}} {
		for _, model := range []Model{Lexicographic, Scorecard, Auto} {
			b.Run(fmt.Sprintf("size=%s/model=%s", size.name, model), func(b *testing.B) {
				rng := rand.New(rand.NewPCG(8, 8))
				items := catalogue(b, rng, size.items, size.features, 9)
				pairs := noisyPairs(rng, mustApply(b, mustRead(b, plantedCard), items), size.pairs, 0.15)
				b.ReportAllocs()
				var r *Result
				for b.Loop() {
					unencoded := mustItems(b, items.ids, items.columns...)
					r = mustFit(b, unencoded, pairs, Options{Model: model, Effort: size.effort})
				}
				b.ReportMetric(float64(r.Score), "score")
			})
		}
	}
}

// endingContext ends when it has been asked so many times whether it has.
type endingContext struct {
	context.Context
	stop  context.CancelFunc
	polls atomic.Int64
}

func (c *endingContext) Err() error {
	if c.polls.Add(-1) < 0 {
		c.stop()
	}
	return c.Context.Err()
}

func TestFitStoppedAtAnyPointIsScoredRight(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	items := catalogue(t, rng, 40, 4, 9)
	pairs := noisyPairs(rng, mustApply(t, mustRead(t, plantedCard), items), 200, 0.2)
	for _, model := range []Model{Auto, Lexicographic, Scorecard} {
		for polls := int64(0); polls < 3000; polls += 1 + polls/3 {
			ctx := &endingContext{}
			ctx.Context, ctx.stop = context.WithCancel(t.Context())
			ctx.polls.Store(polls)
			r, err := Fit(ctx, items, pairs, Options{Model: model, Effort: 0.02, Threads: 1, Curve: true})
			ctx.stop()
			if err != nil {
				t.Fatalf("%s, after %d polls: %v", model, polls, err)
			}
			grounded := mustRead(t, r.Theory.String()+"unused.")
			_, penalty := mustApply(t, grounded, items).Uncovered(pairs)
			if r.Score != penalty+int64(grounded.Length()) || len(r.BySize) != len(r.Theory.Rules)+1 {
				t.Fatalf("%s, after %d polls: score %d in %d sizes for\n%s",
					model, polls, r.Score, len(r.BySize), r.Theory)
			}
		}
	}
}

func TestRecoversWholeWeightsThroughWrongLabels(t *testing.T) {
	for seed, weights := range [][]int{{3, 1}, {2, -5, 3}, {1, 4, -2, 0, 3}, {5, 2, -1, 3, 4, -3}} {
		rng := rand.New(rand.NewPCG(uint64(seed), 7))
		items := catalogue(t, rng, 150, len(weights), 5)
		planted := &Theory{}
		for i, weight := range weights {
			if weight != 0 {
				planted.Rules = append(planted.Rules, rule.Rule{Times: fmt.Sprint("f", i+1), Weight: weight, Level: 1})
			}
		}
		got := mustFit(t, items, noisyPairs(rng, mustApply(t, planted, items), 1000, 0.2), Options{}).Theory
		missed := func(r rule.Rule) bool { return !slices.ContainsFunc(got.Rules, r.Equal) }
		if len(got.Rules) != len(planted.Rules) || slices.ContainsFunc(planted.Rules, missed) {
			t.Errorf("for %v, got\n%s", weights, got)
		}
	}
}
