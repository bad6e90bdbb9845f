package explain

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/loas/loas/learner/table"
)

// Explanation is a theory of a model, and how well it holds on test pairs. No
// test pair is a training pair or the mirror image of one.
type Explanation struct {
	Fit   *table.Result
	Rules []Rule // one for each rule of Fit.Theory

	// Items is the table that the theory speaks of: the chosen columns or
	// components, of the user's items or of the copies of a query.
	Items       *table.Items
	Train, Test []table.Pair // rows of Items, with the model's labels

	Confusion table.Confusion // on Test
	Curve     []CurvePoint    // if Fit.Curve was set

	Components []Component // of a Direct theory
	Influences []Influence // by column of the user's table, for Influential features
	Query      *Query      // nil for a global explanation

	// Inconsistent counts the test pairs of a global explanation on which the
	// model's preference changes when the two items change places.
	Inconsistent int
	// Resamples is how many theories stand behind Rule.Recurs.
	Resamples int
	// Stopped is set if the context ended before the work did.
	Stopped bool
}

// Rule is what one rule does on the test pairs.
type Rule struct {
	English string
	// Decides counts the pairs on which the rule settles the theory's answer or,
	// among several on a level, adds most to it. Right counts those of them on
	// which the model agrees.
	Decides, Right int
	// Without is the agreement of the other rules alone.
	Without float64
	// Recurs counts the resampled theories that have a rule on the same columns
	// with much the same effect.
	Recurs int
	// Margin is how much less the rule charges the query's first item than its second.
	Margin int64
}

// CurvePoint is the agreement of the best theory found with so many rules.
type CurvePoint struct {
	Rules int     `json:"rules"`
	Train float64 `json:"train_agreement"`
	Test  float64 `json:"agreement"`
}

func (e *Explainer) fit(ctx context.Context, s *sample, opts Options) (*Explanation, error) {
	v, err := e.view(ctx, s, opts)
	if err != nil {
		return nil, err
	}
	fit, err := table.Fit(ctx, v.items, s.train, opts.Fit)
	if err != nil {
		return nil, err
	}
	return &Explanation{Fit: fit, Items: v.items, Train: s.train, Test: s.test, Components: v.components, Influences: v.influences}, nil
}

// measure fills in all that follows from the theory. Only the resampling is
// slow, so only that gives way when ctx ends.
func (x *Explanation) measure(ctx context.Context, opts Options) error {
	finish := context.WithoutCancel(ctx)
	x.Confusion = x.Fit.Ranking.Confusion(x.Test)
	if x.Query != nil {
		x.Query.Theory = x.Fit.Ranking.Compare(0, 1)
	}
	if err := x.measureRules(finish); err != nil {
		return err
	}
	for size, theory := range x.Fit.BySize {
		ranking, err := theory.Apply(finish, x.Items)
		if err != nil {
			return err
		}
		x.Curve = append(x.Curve, CurvePoint{size, ranking.Confusion(x.Train).Agreement(), ranking.Confusion(x.Test).Agreement()})
	}
	err := x.resample(ctx, opts)
	if x.Stopped = ctx.Err() != nil; x.Stopped {
		return nil
	}
	return err
}

func (x *Explanation) measureRules(ctx context.Context) error {
	theory := x.Fit.Theory
	x.Rules = make([]Rule, len(theory.Rules))
	for i, sentence := range theory.English() {
		r := &x.Rules[i]
		r.English = sentence + x.translation(theory.Rules[i])
		if x.Query != nil {
			r.Margin = x.Fit.Ranking.RuleCost(i, 1) - x.Fit.Ranking.RuleCost(i, 0)
		}
		rest := *theory
		rest.Rules = slices.Delete(slices.Clone(theory.Rules), i, i+1)
		ranking, err := rest.Apply(ctx, x.Items)
		if err != nil {
			return err
		}
		r.Without = ranking.Confusion(x.Test).Agreement()
	}
	for _, p := range x.Test {
		if label, rule := x.Fit.Ranking.Decide(p.First, p.Second); rule >= 0 {
			x.Rules[rule].Decides++
			if label == p.Label {
				x.Rules[rule].Right++
			}
		}
	}
	return nil
}

// translation says what the rule's components stand for, if it has any.
func (x *Explanation) translation(r table.Rule) string {
	var parts []string
	for _, c := range x.Components {
		if slices.Contains(r.Columns(), c.Name) {
			parts = append(parts, c.English())
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, "; ") + ")"
}

// Interval is Wilson's 95% interval for the agreement.
func (x *Explanation) Interval() (low, high float64) {
	const z = 1.96
	n, p := float64(x.Confusion.Total()), x.Confusion.Agreement()
	centre, reach := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return max(0, (centre-reach)/(1+z*z/n)), min(1, (centre+reach)/(1+z*z/n))
}

// clearGain is the least lead over the commonest label that counts as explaining.
const clearGain = 0.05

// Weak reports whether the theory is hardly better than always answering with
// the commonest label: by under five points, or by no more than chance.
func (x *Explanation) Weak() bool {
	_, baseline := x.Confusion.Commonest()
	low, _ := x.Interval()
	return x.Confusion.Agreement() < baseline+clearGain || low <= baseline
}
