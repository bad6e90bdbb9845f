package table

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/internal/fit"
	"github.com/loas/loas/learner/table/rule"
)

// Fit learns a theory that gives the pairs their labels. The same input and
// options give the same result.
//
// If ctx ends first, the result is the best theory so far and the error is nil.
func Fit(ctx context.Context, items *Items, pairs []Pair, opts Options) (*Result, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	if len(pairs) == 0 {
		return nil, errors.New("there are no pairs to learn from")
	}
	if err := checkPairs(items, pairs); err != nil {
		return nil, err
	}
	// Only the end of ctx fails this. A search with no features then gives the empty theory.
	features, _ := items.encoded(ctx)
	r := &Result{items: items, pairs: pairs, opts: opts.withDefaults()}
	found, err := r.search(ctx, features)
	if err != nil {
		return nil, err
	}
	if err := r.decode(features, found); err != nil {
		return nil, err
	}
	if err := r.rescore(context.WithoutCancel(ctx), found); err != nil {
		return nil, err
	}
	for _, f := range features {
		if f.Identifies() {
			r.Notes = append(r.Notes, fmt.Sprintf("column %q is left out, since no two items share a value", f.Name))
		}
	}
	return r, nil
}

func (r *Result) search(ctx context.Context, features encoding.Features) (*fit.Result, error) {
	scorecard := fit.Model{
		Name:   string(Scorecard),
		Table:  features.Table(r.items.Len(), r.opts.rich(Scorecard)),
		Search: fit.Scorecard,
	}
	lexicographic := fit.Model{
		Name:   string(Lexicographic),
		Table:  features.Table(r.items.Len(), r.opts.rich(Lexicographic)),
		Search: fit.Lexicographic,
	}
	pairs := compact(r.pairs)
	opts := r.opts.search(features)
	switch r.opts.Model {
	case Scorecard:
		return scorecard.Fit(ctx, pairs, opts)
	case Lexicographic:
		return lexicographic.Fit(ctx, pairs, opts)
	}
	// A draw goes to the last, which is the model with proofs.
	return fit.Choose(ctx, []fit.Model{scorecard, lexicographic}, pairs, opts)
}

// decode puts what a search found into the user's names and units.
func (r *Result) decode(features encoding.Features, found *fit.Result) error {
	r.Model = Model(found.Model)
	r.Strategy = found.Strategy
	for _, t := range found.Trials {
		r.Trials = append(r.Trials, Trial{Model: Model(t.Model), Pairs: t.Pairs, Agreement: t.Agreement})
	}
	wanted := [][]body.Rule{found.Rules()}
	if r.opts.Curve {
		wanted = found.BySize
	}
	for _, encoded := range wanted {
		rules := make([]rule.Rule, len(encoded))
		for i := range rules {
			rules[i] = features.Decode(encoded[i])
		}
		theory, err := NewTheory(r.items, rules)
		if err != nil {
			return err
		}
		theory.Noun = r.opts.Noun
		r.Theory = theory // the last is the answer
		if r.opts.Curve {
			r.BySize = append(r.BySize, theory)
		}
	}
	return nil
}

// rescore applies the theory as any user of it would, to all the pairs, and
// checks the search's claims against that.
func (r *Result) rescore(ctx context.Context, found *fit.Result) error {
	ranking, err := r.Theory.Apply(ctx, r.items)
	if err != nil {
		return err
	}
	r.Ranking = ranking
	r.Notes = slices.Clone(ranking.Notes)
	r.Length = int64(r.Theory.Length())
	r.Uncovered, r.Penalty = ranking.Uncovered(r.pairs)
	r.Score = r.Length + r.Penalty
	r.LowerBound = found.LowerBound
	r.Optimal = r.LowerBound == r.Score
	misscored := found.Score != fit.UnknownScore && found.Score != r.Score
	if misscored || r.LowerBound > r.Score {
		return fmt.Errorf("%s claimed score %d and lower bound %d for a theory that scores %d",
			r.Strategy, found.Score, r.LowerBound, r.Score)
	}
	return nil
}
