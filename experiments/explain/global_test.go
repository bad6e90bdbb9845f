package explain

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/oracle"
)

func TestEncodeKeepsUnitsAndOrder(t *testing.T) {
	columns, rows := Encode(readItems("id,price,category,colour\na,2.5,10,red\nb,,9,\nc,-1,10,blue\n"))
	wantColumns := []oracle.Column{
		{Name: "price"},
		{Name: "category", Categories: []string{"9", "10"}},
		{Name: "colour", Categories: []string{"blue", "red"}},
	}
	if !reflect.DeepEqual(columns, wantColumns) {
		t.Errorf("columns %v, want %v", columns, wantColumns)
	}
	for i, want := range []oracle.Item{{2.5, 1, 1}, {math.NaN(), 0, math.NaN()}, {-1, 1, 0}} {
		if !slices.EqualFunc(rows[i], want, sameCell) {
			t.Errorf("row %d is %v, want %v", i, rows[i], want)
		}
	}
}

func TestGlobalRecoversALinearModel(t *testing.T) {
	opts := Options{Resamples: 3, Fit: table.Options{Curve: true, Effort: 0.01}}
	x := must(New(randomItems(1, 60, 4, 6), weighing(3, -1)).Global(t.Context(), GlobalOptions{Options: opts}))
	if got := columnNames(x.Items); !slices.Equal(got, []string{"x0", "x1"}) {
		t.Errorf("the theory may speak of %v", got)
	}
	if x.Confusion.Agreement() != 1 || len(x.Rules) != 2 || len(x.Warnings()) > 0 {
		t.Fatalf("agreement %v with %v and\n%s", x.Confusion.Agreement(), x.Warnings(), x.Fit.Theory)
	}
	decided := 0
	for _, r := range x.Rules {
		decided += r.Decides
		if r.Right != r.Decides || r.Recurs != 3 || r.Without >= 1 {
			t.Errorf("rule %+v", r)
		}
	}
	if ties := x.Confusion.Count(table.Tie, table.Tie); decided+ties != len(x.Test) {
		t.Errorf("%d pairs decided and %d tied, of %d", decided, ties, len(x.Test))
	}
	if len(x.Curve) != 3 || x.Curve[1].Test <= x.Curve[0].Test || x.Curve[2].Test != 1 {
		t.Errorf("curve %v", x.Curve)
	}
}

// checkUnseen fails if a fit that answers a test pair had a cell of one of its items.
func checkUnseen(t *testing.T, x *Explanation) {
	t.Helper()
	check := func(train, test []table.Pair) {
		seen := map[string]bool{}
		for _, p := range train {
			for _, row := range x.sample.parentsOf(p) {
				seen[fmt.Sprint(x.sample.rows[row])] = true
			}
			seen[fmt.Sprint(x.sample.rows[p.First])] = true
			seen[fmt.Sprint(x.sample.rows[p.Second])] = true
		}
		for _, p := range test {
			if seen[fmt.Sprint(x.sample.rows[p.First])] || seen[fmt.Sprint(x.sample.rows[p.Second])] {
				t.Fatalf("an item of the test pair %v was trained on", p)
			}
		}
	}
	if !x.CrossValidated {
		check(x.Train, x.Test)
	}
	for _, f := range x.sample.folds {
		check(x.sample.trainingWithout(f), f.test)
	}
	if x.HeldOut == nil || len(x.Test) == 0 || x.Confusion.Total() != len(x.Test) {
		t.Errorf("measured on %d of %d test pairs, as %v", x.Confusion.Total(), len(x.Test), x.HeldOut)
	}
}

func TestNoTestItemWasTrainedOn(t *testing.T) {
	// The first table has sixty items of 27 kinds, and the last has items to spare.
	tables := []*table.Items{randomItems(1, 60, 3, 3), randomItems(2, 60, 3, 9), randomItems(3, 700, 3, 99)}
	for i, items := range tables {
		e := New(items, weighing(2, 1, -1))
		for sampling := Recombined; sampling <= ByMMD; sampling++ {
			opts := GlobalOptions{Options: paperOptions(All, 0), Sampling: sampling, Pairs: 45}
			x := must(e.Global(t.Context(), opts))
			checkUnseen(t, x)
			if len(x.Train) != 45 || i == 2 && x.CrossValidated {
				t.Errorf("sampling %d gave %d pairs; cross-validated: %v", sampling, len(x.Train), x.CrossValidated)
			}
		}
	}
}

func TestGivenTestPairsLoseTheTrainingPairs(t *testing.T) {
	e := New(randomItems(1, 6, 3, 100), weighing(1))
	train, test := []Pair{{0, 1}, {2, 3}}, []Pair{{1, 0}, {4, 5}, {2, 3}}
	x := must(e.Global(t.Context(), GlobalOptions{Options: paperOptions(All, 0), Train: train, Test: test}))
	labelled := must(e.label(t.Context(), e.rows, test))
	y := must(New(e.items, nil).Labelled(t.Context(), x.Train, labelled, paperOptions(Influential, 0)))
	for _, x := range []*Explanation{x, y} {
		if !slices.Equal(Unlabelled(x.Train), train) || !slices.Equal(Unlabelled(x.Test), []Pair{{4, 5}}) {
			t.Errorf("trained on %v and tested on %v", x.Train, x.Test)
		}
	}
}

func TestSamplerDrawsEachPairOnce(t *testing.T) {
	for n := range 25 {
		sampler := newPairSampler(originals(New(randomItems(1, n+1, 3, 1000), nil).rows), Options{}.random())
		seen, forward := map[Pair]bool{}, 0
		drawn := append(sampler.draw(t.Context(), n), sampler.draw(t.Context(), 1000)...)
		for _, p := range drawn {
			seen[sampler.canonical(p)] = p.First != p.Second
			if p.First < p.Second {
				forward++
			}
		}
		lopsided := n > 10 && (forward < len(drawn)/4 || forward > 3*len(drawn)/4)
		if len(drawn) != n*(n+1)/2 || len(seen) != len(drawn) || lopsided {
			t.Errorf("%d items: %d pairs drawn, %d different, %d forward", n+1, len(drawn), len(seen), forward)
		}
	}
}

func TestSamplings(t *testing.T) {
	e := New(randomItems(2, 80, 4, 8), weighing(1))
	sample := func(s Sampling, reference []Pair) []table.Pair {
		opts := GlobalOptions{Options: paperOptions(All, 0), Sampling: s, Pairs: 45, Reference: reference}
		return must(e.Global(t.Context(), opts)).Train
	}
	items, labels := map[int]bool{}, map[table.Label]int{}
	reference := Unlabelled(sample(Clique, nil))
	for _, p := range reference {
		items[p.First], items[p.Second] = true, true
	}
	for _, p := range sample(Balanced, nil) {
		labels[p.Label]++
	}
	if len(items) != 10 || labels[table.First] != 15 || labels[table.Tie] != 15 || labels[table.Second] != 15 {
		t.Errorf("a clique of %d items, and balanced labels %v", len(items), labels)
	}
	chosen := must(e.MMD(t.Context(), Unlabelled(sample(ByMMD, reference)), reference))
	random := must(e.MMD(t.Context(), Unlabelled(sample(Random, nil)), reference))
	if chosen > random/2 {
		t.Errorf("MMD %v when chosen by it, and %v at random", chosen, random)
	}
}

func TestWarnings(t *testing.T) {
	items := randomItems(4, 40, 3, 1000)
	for name, test := range map[string]struct {
		model oracle.Oracle
		want  []string
	}{
		"noise": {
			oracle.ByScore(oracle.ScoreFunc(func(i oracle.Item) float64 { return float64(fingerprint(i) % 2) })),
			[]string{"hardly better"},
		},
		"indifferent": {weighing(), []string{"hardly better"}},
		"always first": {
			oracle.Func(func(oracle.Pair) oracle.Label { return oracle.First }),
			[]string{"hardly better", "100.0% of the test pairs the model changes its mind"},
		},
	} {
		opts := GlobalOptions{Options: paperOptions(Influential, 0)}
		got := must(New(items, test.model).Global(t.Context(), opts)).Warnings()
		if !slices.EqualFunc(got, test.want, strings.Contains) {
			t.Errorf("%s: warnings %q, want %q", name, got, test.want)
		}
	}
}

func TestReversed(t *testing.T) {
	e := New(randomItems(1, 20, 2, 9), Reversed(weighing(1)))
	x := must(e.Global(t.Context(), GlobalOptions{Options: paperOptions(All, 0)}))
	if len(x.Rules) != 1 || x.Rules[0].English != "Prefer items with less x0" || e.scorer == nil {
		t.Errorf("rules %+v", x.Rules)
	}
}

func TestGlobalRefuses(t *testing.T) {
	e := New(randomItems(1, 10, 3, 100), weighing(1))
	for want, opts := range map[string]GlobalOptions{
		"no pair is left to test":   {Sampling: Clique, Test: []Pair{{0, 1}}},
		"rows 0 and 10":             {Train: []Pair{{0, 10}}},
		"-1 pairs":                  {Pairs: -1},
		"at most 5000":              {Sampling: ByMMD, Pairs: 5001},
		"-2 resamples":              {Options: Options{Resamples: -2}},
		"at least one component":    {Options: paperOptions(Direct, 0)},
		"but the table has 3":       {Options: paperOptions(Direct, 4)},
		"no column stands out":      {Options: paperOptions(Indirect, 2)},
		"no pair is left to train":  {Train: []Pair{}},
		"there is no sampling 9":    {Sampling: 9},
		"no choice of features 9":   {Options: paperOptions(9, 1)},
		"unknown model \"network\"": {Options: Options{Fit: table.Options{Model: "network"}}},
	} {
		if _, err := e.Global(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	for want, e := range map[string]*Explainer{
		"the table has 2": New(readItems("id,x\na,1\nb,2\nc,2\n"), weighing(1)),
		"answered 7":      New(e.items, oracle.Func(func(oracle.Pair) oracle.Label { return 7 })),
	} {
		if _, err := e.Global(t.Context(), GlobalOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func TestStopping(t *testing.T) {
	e := New(randomItems(1, 30, 3, 9), weighing(1))
	opts := GlobalOptions{Options: paperOptions(All, 0)}
	x := must(e.Global(t.Context(), opts))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Global(ended, opts); !errors.Is(err, context.Canceled) {
		t.Errorf("before any answer: %v", err)
	}
	opts.Resamples = 5
	err := x.measure(ended, opts.Options, time.Now())
	if err != nil || !x.Stopped || x.Resamples != 0 || x.Confusion.Agreement() != 1 {
		t.Errorf("after the fit: %v, %+v", err, x)
	}
}

// stopper ends a context during one of the batches of questions, and ignores that context itself.
type stopper struct {
	oracle.Oracle
	batches, stopAt int
	stop            context.CancelFunc
}

func (s *stopper) Compare(ctx context.Context, pairs []oracle.Pair) ([]oracle.Label, error) {
	s.batches++
	if s.batches == s.stopAt {
		s.stop()
	}
	return s.Oracle.Compare(context.WithoutCancel(ctx), pairs)
}

func TestNoPhaseAsksTheModelAfterAStop(t *testing.T) {
	items := randomItems(1, 200, 4, 9)
	opts := Options{Fit: table.Options{Effort: 0.001}}
	global := func(opts GlobalOptions) func(context.Context, *Explainer) (*Explanation, error) {
		return func(ctx context.Context, e *Explainer) (*Explanation, error) { return e.Global(ctx, opts) }
	}
	for name, explain := range map[string]func(context.Context, *Explainer) (*Explanation, error){
		"random":   global(GlobalOptions{Options: opts}),
		"balanced": global(GlobalOptions{Options: opts, Sampling: Balanced}),
		"mmd":      global(GlobalOptions{Options: paperOptions(Direct, 2), Sampling: ByMMD, Pairs: 20}),
		"local": func(ctx context.Context, e *Explainer) (*Explanation, error) {
			return e.Local(ctx, Pair{0, 1}, LocalOptions{Options: opts})
		},
	} {
		for stopAt := 1; ; stopAt++ {
			ctx, stop := context.WithCancel(t.Context())
			model := &stopper{Oracle: weighing(3, -1), stopAt: stopAt, stop: stop}
			x, err := explain(ctx, New(items, model))
			stop()
			if model.batches < stopAt {
				break
			}
			if model.batches > stopAt || !errors.Is(err, context.Canceled) && (err != nil || !x.Stopped) {
				t.Errorf("%s, stopped in batch %d: %d batches, %v", name, stopAt, model.batches, err)
			}
		}
	}
}

func TestAgreementWithoutARuleMatchesTheShorterTheory(t *testing.T) {
	e := recipeExplainer(t)
	for _, model := range []table.Model{table.Lexicographic, table.Scorecard} {
		opts := Options{Fit: table.Options{Model: model, Effort: 0.01, MaxRules: 5}}
		x := must(e.Global(t.Context(), GlobalOptions{Options: opts, Pairs: 150}))
		if len(x.Rules) < 3 {
			t.Fatalf("only %d rules", len(x.Rules))
		}
		for i, r := range x.Rules {
			shorter := must(table.NewTheory(x.Items, slices.Delete(slices.Clone(x.Fit.Theory.Rules), i, i+1)))
			if want := must(shorter.Apply(t.Context(), x.Items)).Confusion(x.Test).Agreement(); r.Without != want {
				t.Errorf("%s, rule %d: %v, want %v", model, i, r.Without, want)
			}
		}
	}
}
