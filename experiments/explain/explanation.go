package explain

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/rule"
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
	Elapsed time.Duration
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
	// Recurs counts the resampled theories that have a rule with a column in
	// common and much the same effect.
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

// measure fills in all that follows from the theory. Only the resampling is
// slow, so only that gives way when ctx ends.
func (x *Explanation) measure(ctx context.Context, opts Options, began time.Time) error {
	x.Confusion = x.Fit.Ranking.Confusion(x.Test)
	if x.Query != nil {
		x.Query.Theory = x.Fit.Ranking.Compare(0, 1)
	}
	x.measureRules()
	for size, theory := range x.Fit.BySize {
		ranking, err := theory.Apply(context.WithoutCancel(ctx), x.Items)
		if err != nil {
			return err
		}
		x.Curve = append(x.Curve, CurvePoint{
			Rules: size,
			Train: ranking.Confusion(x.Train).Agreement(),
			Test:  ranking.Confusion(x.Test).Agreement(),
		})
	}
	err := x.resample(ctx, opts)
	x.Elapsed = time.Since(began)
	x.Stopped = ctx.Err() != nil
	if x.Stopped {
		return nil
	}
	return err
}

func (x *Explanation) measureRules() {
	theory := x.Fit.Theory
	x.Rules = make([]Rule, len(theory.Rules))
	for i, sentence := range theory.English() {
		r := &x.Rules[i]
		r.English = sentence + x.translation(theory.Rules[i])
		if x.Query != nil {
			r.Margin = x.Fit.Ranking.RuleCost(i, 1) - x.Fit.Ranking.RuleCost(i, 0)
		}
		r.Without = x.agreementWithout(i)
	}
	for _, p := range x.Test {
		if label, rule := x.Fit.Ranking.Decide(p.First, p.Second); rule >= 0 {
			x.Rules[rule].Decides++
			if label == p.Label {
				x.Rules[rule].Right++
			}
		}
	}
}

func (x *Explanation) agreementWithout(rule int) float64 {
	ranking := x.Fit.Ranking
	level := slices.Index(x.Fit.Theory.Levels(), x.Fit.Theory.Rules[rule].Level)
	var costs []int64
	right := 0
	for _, p := range x.Test {
		// Only the difference matters, so the second item's share can go to the first.
		costs = append(costs[:0], ranking.Costs(p.First)...)
		costs[level] += ranking.RuleCost(rule, p.Second) - ranking.RuleCost(rule, p.First)
		if table.Label(slices.Compare(ranking.Costs(p.Second), costs)) == p.Label {
			right++
		}
	}
	return english.Share(right, len(x.Test))
}

// translation says what the rule's components stand for, if it has any.
func (x *Explanation) translation(r rule.Rule) string {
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
	n := float64(x.Confusion.Total())
	p := x.Confusion.Agreement()
	centre := p + z*z/(2*n)
	reach := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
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
