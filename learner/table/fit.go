package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
)

// Fit learns a theory that gives the pairs their labels. The same input and
// options give the same result.
//
// If ctx ends first, the result is the best theory so far and the error is nil.
func Fit(ctx context.Context, items *Items, pairs []Pair, opts Options) (*Result, error) {
	f, err := newFitter(items, pairs, opts)
	if err != nil {
		return nil, err
	}
	var found *search
	if f.Model == Auto {
		found, err = f.auto(ctx, pairs)
	} else {
		found, err = f.search(ctx, pairs)
	}
	if err != nil {
		return nil, err
	}
	return f.conclude(context.WithoutCancel(ctx), pairs, found)
}

// fitter holds what every search over one table shares.
type fitter struct {
	Options
	items    *Items
	features []feature
	columns  []body.Column
	start    []body.Rule
}

func (f *fitter) search(ctx context.Context, pairs []Pair) (*search, error) {
	if f.Model == Lexicographic {
		return f.lexicographic(ctx, pairs)
	}
	return f.scorecard(ctx, pairs), nil
}

// search is what a search claims to have found.
type search struct {
	model      Model
	bySize     [][]body.Rule // the last is the answer; the others may be left nil
	score      int64         // or unknownScore if the search saw only some of the pairs
	lowerBound int64
	strategy   string
	trials     []Trial
}

const unknownScore = -1

func (s *search) rules() []body.Rule { return s.bySize[len(s.bySize)-1] }

func newFitter(items *Items, pairs []Pair, opts Options) (*fitter, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	if len(pairs) == 0 {
		return nil, errors.New("there are no pairs to learn from")
	}
	if err := checkPairs(items, pairs); err != nil {
		return nil, err
	}
	opts.Model = cmp.Or(opts.Model, Auto)
	opts.MaxRules = cmp.Or(opts.MaxRules, max(DefaultMaxRules, opts.Levels))
	opts.Levels = min(cmp.Or(opts.Levels, DefaultLevels), opts.MaxRules)
	opts.Effort = cmp.Or(opts.Effort, 1)
	opts.Threads = cmp.Or(opts.Threads, runtime.GOMAXPROCS(0))
	f := &fitter{Options: opts, items: items, features: items.features()}
	for _, feature := range f.features {
		f.columns = append(f.columns, body.Column{
			Values:     feature.values,
			Categories: len(feature.Categories),
			Ignored:    feature.identifies(),
			Zero:       feature.integer(0) == 0 && feature.number(0) == 0,
		})
	}
	f.start = f.startingRules()
	return f, nil
}

func (o Options) check() error {
	switch {
	case !slices.Contains([]Model{"", Auto, Lexicographic, Scorecard}, o.Model):
		return fmt.Errorf("unknown model %q: use %s, %s or %s", o.Model, Auto, Lexicographic, Scorecard)
	case !slices.Contains([]Bias{"", Paper, Rich}, o.Bias):
		return fmt.Errorf("unknown bias %q: use %s or %s", o.Bias, Paper, Rich)
	case min(o.MaxRules, o.Levels) < 0 || max(o.MaxRules, o.Levels) > MaxFitRules:
		return fmt.Errorf("the number of rules and of levels must be from 1 to %d", MaxFitRules)
	case !(o.Effort >= 0):
		return errors.New("the effort must be above 0")
	case o.Threads < 0:
		return errors.New("the number of threads must not be negative")
	}
	return nil
}

func (f *fitter) table() *body.Table {
	rich := f.Bias == Rich || f.Bias == "" && f.Model == Scorecard
	return &body.Table{Items: f.items.Len(), Columns: f.columns, Rich: rich}
}

// conclude scores the theory afresh, by code that no search uses.
func (f *fitter) conclude(ctx context.Context, pairs []Pair, found *search) (*Result, error) {
	r := &Result{
		Model: found.model, LowerBound: found.lowerBound, Strategy: found.strategy, Trials: found.trials,
		fitter: *f, pairs: pairs, rules: found.rules(),
	}
	r.fitter.Model = found.model
	var err error
	if r.Theory, err = f.theory(found.rules()); err != nil {
		return nil, err
	}
	if r.Ranking, err = r.Theory.Apply(ctx, f.items); err != nil {
		return nil, err
	}
	r.Notes = slices.Clone(r.Ranking.Notes)
	r.Length = int64(r.Theory.Length())
	r.Uncovered, r.Penalty = r.Ranking.Uncovered(pairs)
	r.Score = r.Length + r.Penalty
	if found.score != unknownScore && found.score != r.Score || r.LowerBound > r.Score {
		return nil, fmt.Errorf("%s claimed score %d and lower bound %d for a theory that scores %d", r.Strategy, found.score, r.LowerBound, r.Score)
	}
	r.Optimal = r.LowerBound == r.Score
	if f.Curve {
		for _, rules := range found.bySize[:len(found.bySize)-1] {
			t, err := f.theory(rules)
			if err != nil {
				return nil, err
			}
			r.BySize = append(r.BySize, t)
		}
		r.BySize = append(r.BySize, r.Theory)
	}
	for _, feature := range f.features {
		if feature.identifies() {
			r.Notes = append(r.Notes, fmt.Sprintf("column %q is left out, since no two items share a value", feature.Name))
		}
	}
	return r, nil
}

// Each use of the seed has a stream of its own.
const (
	sampleStream = iota
	foldStream
	impliedStream
)

// sample returns all the pairs if there are at most limit, and otherwise that many.
func (f *fitter) sample(pairs []Pair, limit int) []Pair {
	if len(pairs) <= limit {
		return pairs
	}
	rng := rand.New(rand.NewPCG(f.Seed, sampleStream))
	kept := make([]Pair, 0, limit)
	for i, p := range pairs {
		if rng.IntN(len(pairs)-i) < limit-len(kept) {
			kept = append(kept, p)
		}
	}
	return kept
}
