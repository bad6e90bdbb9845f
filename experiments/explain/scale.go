package explain

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/oracle"
)

// Scale is what a theory's points measure.
type Scale string

const (
	// Order is the scale of a theory that was fitted to labels. Only the ratios of its points have a meaning.
	Order Scale = "order"
	// Score makes a point one unit of the model's score.
	Score Scale = "score"
	// LogOdds makes a point one unit of the log-odds, for scores that are probabilities.
	LogOdds Scale = "log-odds"
)

// of puts a score on the scale.
func (s Scale) of(score float64) float64 {
	const nearest = 1e-7 // to 0 or 1 that a float32 reliably comes
	if s != LogOdds {
		return score
	}
	p := min(max(math.Abs(score), nearest), 1-nearest)
	if math.Signbit(score) { // a reversed model
		p = 1 - p
	}
	return math.Log(p / (1 - p))
}

// score returns the model's scores, once it has checked them.
func (e *Explainer) score(ctx context.Context, items []oracle.Item) ([]float64, error) {
	if len(items) == 0 || ctx.Err() != nil {
		return nil, ctx.Err()
	}
	scores, err := e.scorer.Score(ctx, items)
	if err == nil && len(scores) != len(items) {
		return nil, fmt.Errorf("the model gave %d scores for %d items", len(scores), len(items))
	}
	return scores, err
}

// addScores scores the items of the training pairs, if the model has scores and the theory can follow them.
func (e *Explainer) addScores(ctx context.Context, s *sample, opts table.Options) error {
	if e.scorer == nil {
		return nil
	}
	var rows []int
	for _, p := range slices.Concat(s.train, s.probes) {
		rows = append(rows, p.First, p.Second)
	}
	slices.Sort(rows)
	rows = slices.Compact(rows)
	items := make([]oracle.Item, len(rows))
	for i, row := range rows {
		items[i] = s.rows[row]
	}
	scores, err := e.score(ctx, items)
	if err != nil || slices.ContainsFunc(scores, func(x float64) bool { return math.IsInf(x, 0) }) {
		return err
	}
	s.scores = make([]float64, len(s.rows))
	for i, row := range rows {
		s.scores[row] = scores[i]
	}
	if opts.Model == table.Lexicographic || s.step > 0 {
		return nil
	}
	s.scales = []Scale{Score}
	if least, most := slices.Min(scores), slices.Max(scores); least >= 0 && most <= 1 || least >= -1 && most <= 0 {
		s.scales = append(s.scales, LogOdds)
	}
	if !s.local {
		s.scales = append(s.scales, Order)
	}
	return nil
}

// preferences are what a theory on this scale is fitted to.
func (s *sample) preferences(pairs []table.Pair, scale Scale) table.Preferences {
	p := table.Preferences{Pairs: pairs, Proportional: scale != Order}
	if p.Proportional {
		p.Scores = make([]float64, len(s.scores))
		for i, score := range s.scores {
			p.Scores[i] = scale.of(score)
		}
	}
	return p
}

// fit takes the scale on which a theory best orders held-out items, and keeps to it from then on.
func (s *sample) fit(ctx context.Context, columns []table.Column, opts table.Options) (*Explanation, error) {
	const (
		nearlyAll = 0.995
		// Points in the model's own units are worth this much agreement.
		forUnits = 0.01
	)
	items, err := table.NewItems(s.ids, columns)
	if err != nil {
		return nil, err
	}
	x := &Explanation{Items: items, Train: s.train, Test: s.test, sample: s, fitting: opts}
	var best float64
	for _, scale := range s.scales {
		if x.Fit != nil && (best >= nearlyAll || ctx.Err() != nil) {
			break
		}
		fit, err := table.FitPreferences(ctx, items, s.preferences(s.train, scale), opts)
		if err != nil {
			return nil, err
		}
		agreement := fit.Ranking.Confusion(s.train).Ordered()
		if fit.HeldOut != nil {
			agreement = fit.HeldOut.Agreement.Share
		}
		if scale == Order {
			agreement -= forUnits
		}
		if x.Fit == nil || agreement > best {
			x.Fit = fit
			x.Scale = scale
			best = agreement
		}
	}
	s.scales = []Scale{x.Scale}
	return x, nil
}
