package table

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/internal/fit"
	"github.com/loas/loas/learner/table/rule"
)

// Fit learns a theory that orders new items as the pairs order theirs. The same
// input and options give the same result.
//
// If ctx ends first, the result is the best theory so far and the error is nil.
func Fit(ctx context.Context, items *Items, pairs []Pair, opts Options) (*Result, error) {
	return FitPreferences(ctx, items, Preferences{Pairs: pairs}, opts)
}

// FitScores is Fit for a score of each item, higher being better. A scorecard's
// points follow the scores, in their units, but for a constant.
func FitScores(ctx context.Context, items *Items, scores []float64, opts Options) (*Result, error) {
	pairs, _ := PairsOf([][]Scored{ByScore(scores)}, opts.Seed)
	return FitPreferences(ctx, items, Preferences{Pairs: pairs, Scores: scores, Proportional: true}, opts)
}

// FitPreferences is Fit for preferences of any form.
func FitPreferences(ctx context.Context, items *Items, preferences Preferences, opts Options) (*Result, error) {
	if err := cmp.Or(opts.check(), preferences.check(items), opts.checkMonotone(items)); err != nil {
		return nil, err
	}
	// Only the end of ctx fails this. A search with no features then gives the empty theory.
	features, _ := items.encoded(ctx)
	r := &Result{items: items, pairs: preferences.Pairs, opts: opts.withDefaults()}
	found, err := fit.Fit(ctx, preferences.data(), r.opts.search(items, features))
	if err != nil {
		return nil, err
	}
	r.HeldOut = newHeldOut(found.HeldOut, preferences.Choices)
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

func modelOf(lexicographic bool) Model {
	if lexicographic {
		return Lexicographic
	}
	return Scorecard
}

// decode puts what a search found into the user's names and units.
func (r *Result) decode(features encoding.Features, found *fit.Result) error {
	r.Model = modelOf(found.Lexicographic)
	r.Strategy = found.Strategy
	r.opts.Levels = cmp.Or(found.Levels, r.opts.Levels)
	for _, t := range found.Trials {
		trial := Trial{Model: modelOf(t.Lexicographic), Pairs: t.Pairs, Agreement: t.Agreement.Share}
		r.Trials = append(r.Trials, trial)
	}
	wanted := []body.Theory{found.Theory()}
	if r.opts.Curve {
		wanted = found.BySize
	}
	for _, encoded := range wanted {
		rules := make([]rule.Rule, len(encoded.Rules))
		for i := range rules {
			rules[i] = features.Decode(encoded.Rules[i])
		}
		theory, err := NewTheory(r.items, rules)
		if err != nil {
			return err
		}
		theory.Noun = r.opts.Noun
		theory.decimals = encoded.Decimals
		theory.recordTypicalValues(features, r.items.Len())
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
	audited := 200
	if r.opts.Quick {
		audited = 20
	}
	if err := r.Theory.audit(ctx, r.items, ranking, audited); err != nil {
		return fmt.Errorf("checking the printed theory: %w", err)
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
