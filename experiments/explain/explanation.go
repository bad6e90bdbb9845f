package explain

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/rule"
)

// Explanation is a theory of a model, and how well it holds on unseen items.
type Explanation struct {
	Fit     *table.Result
	Scale   Scale
	Rules   []Rule // one for each rule of Fit.Theory
	Effects []Rule // one for each of Fit.Theory.Effects

	// Items is the table that the theory speaks of: the chosen columns or components
	// of the user's items and then the recombined ones, or of the copies of a query.
	Items       *table.Items
	Train, Test []table.Pair // rows of Items, with the model's labels

	// CrossValidated is set if the table had no items to spare. In the next four fields, each
	// test pair is then answered by a theory that was fitted in the same way without its items.
	CrossValidated bool
	Confusion      table.Confusion
	Agreement      table.Estimate
	Curve          []CurvePoint // if Fit.Curve was set
	// HeldOut is nil for a query, for given test pairs, and if no unseen items could be tested.
	HeldOut *table.HeldOut

	Profiles   []Profile   // if they were asked for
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

	sample  *sample
	fitting table.Options // that gave Fit
}

// Rule is what one rule, or the rules of one effect, do on the test pairs.
type Rule struct {
	English string
	Columns []string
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
	// Points is the Margin in the points of a scorecard.
	Points float64
}

// CurvePoint is the agreement of the best theory found with so many rules.
type CurvePoint struct {
	Rules int     `json:"rules"`
	Train float64 `json:"train_agreement"`
	Test  float64 `json:"agreement"`
}

// measure fills in all that follows from the theory. Only the further fits are
// slow, so only they give way when ctx ends.
func (x *Explanation) measure(ctx context.Context, opts Options, began time.Time) error {
	if x.Query != nil {
		x.Query.Theory = x.Fit.Ranking.Compare(0, 1)
	}
	refits, err := x.refit(ctx, opts)
	if err != nil && ctx.Err() == nil {
		return err
	}
	trials, crossed := x.trials(refits)
	x.measureAgreement(trials, crossed)
	resamples := slices.DeleteFunc(refits[:opts.Resamples], func(fit *table.Result) bool { return fit == nil })
	x.Resamples = len(resamples)
	theory := x.Fit.Theory
	x.Rules = x.measureRules(byRule(theory), resamples)
	for i, sentence := range theory.English() {
		x.Rules[i].English = sentence + x.translation(theory.Rules[i])
	}
	x.Effects = x.measureRules(byEffect(theory), resamples)
	for i, effect := range theory.Effects() {
		x.Effects[i].English = effect.English + x.translation(theory.Rules[effect.Rules[0]])
	}
	err = x.measureCurve(context.WithoutCancel(ctx), trials)
	x.Elapsed = time.Since(began)
	x.Stopped = ctx.Err() != nil
	return err
}

// measureRules measures each group of rules, which share a level, as one.
func (x *Explanation) measureRules(groups [][]int, resamples []*table.Result) []Rule {
	measured := make([]Rule, len(groups))
	for i, rules := range groups {
		r := &measured[i]
		r.Columns = x.Fit.Theory.Rules[rules[0]].Columns()
		r.Without = english.Share(x.rightWithout(rules, x.Test), len(x.Test))
		r.Recurs = x.recurrences(rules, resamples)
		if x.Query != nil {
			r.Margin = x.margin(rules, table.Pair{First: 0, Second: 1})
			r.Points = x.Fit.Theory.Points(-r.Margin)
		}
	}
	for _, p := range x.Test {
		if label, i := x.decide(groups, p); i >= 0 {
			measured[i].Decides++
			if label == p.Label {
				measured[i].Right++
			}
		}
	}
	return measured
}

// margin is how much less some rules charge the first item than the second.
func (x *Explanation) margin(rules []int, p table.Pair) (margin int64) {
	for _, rule := range rules {
		margin += x.Fit.Ranking.RuleCost(rule, p.Second) - x.Fit.Ranking.RuleCost(rule, p.First)
	}
	return margin
}

// decide returns the theory's label, and the group on the deciding level that adds most to it, or -1 for a tie.
func (x *Explanation) decide(groups [][]int, p table.Pair) (label table.Label, group int) {
	label, rule := x.Fit.Ranking.Decide(p.First, p.Second)
	group = slices.IndexFunc(groups, func(rules []int) bool { return slices.Contains(rules, rule) })
	for i, rules := range groups {
		sameLevel := group >= 0 && x.Fit.Theory.Rules[rules[0]].Level == x.Fit.Theory.Rules[rule].Level
		if sameLevel && int64(label)*(x.margin(rules, p)-x.margin(groups[group], p)) > 0 {
			group = i
		}
	}
	return label, group
}

// rightWithout counts the pairs that the other rules give their label.
func (x *Explanation) rightWithout(rules []int, pairs []table.Pair) (right int) {
	ranking := x.Fit.Ranking
	levels := x.Fit.Theory.Levels()
	var costs []int64
	for _, p := range pairs {
		// Only the difference matters, so the second item's share can go to the first.
		costs = append(costs[:0], ranking.Costs(p.First)...)
		for i, rule := range rules {
			costs[slices.Index(levels, x.Fit.Theory.Rules[rule].Level)] += x.margin(rules[i:i+1], p)
		}
		if table.Label(slices.Compare(ranking.Costs(p.Second), costs)) == p.Label {
			right++
		}
	}
	return right
}

func (x *Explanation) mentions(column string) bool {
	reads := func(r rule.Rule) bool { return slices.Contains(r.Columns(), column) }
	return slices.ContainsFunc(x.Fit.Theory.Rules, reads)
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

// Interval is the 95% interval for the agreement. It allows for pairs that share items.
func (x *Explanation) Interval() (low, high float64) { return x.Agreement.Low, x.Agreement.High }

// clearGain is the least lead over the commonest label that counts as explaining.
const clearGain = 0.05

// Weak reports whether the theory is hardly better than always answering with
// the commonest label: by under five points, or by no more than chance.
// So is one that should have been tested on unseen items, and could not be.
func (x *Explanation) Weak() bool {
	_, baseline := x.Confusion.Commonest()
	return x.untested() || x.Agreement.Share < baseline+clearGain || x.Agreement.Low <= baseline
}

func (x *Explanation) untested() bool {
	return x.sample.folds != nil && !x.sample.unseen && !x.CrossValidated
}
