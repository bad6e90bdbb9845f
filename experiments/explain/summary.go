package explain

import (
	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/table"
)

// Summary is the JSON form of an Explanation. The embedded fields describe the
// fit to the training pairs, and the measures are from the test pairs.
type Summary struct {
	Query *QuerySummary `json:"query,omitempty"`
	learner.Summary
	Model   table.Model     `json:"model"`
	Scale   Scale           `json:"scale"`
	English []string        `json:"english"`
	Effects []EffectSummary `json:"effects"`
	Details []RuleSummary   `json:"rule_details"`
	Theory  string          `json:"theory"` // as a saved file

	TrainPairs int            `json:"train_pairs"`
	TestPairs  int            `json:"test_pairs"`
	HeldOut    *table.HeldOut `json:"validation,omitempty"`
	Agreement  float64        `json:"agreement"`
	Interval   [2]float64     `json:"agreement_interval"`
	Fidelity   float64        `json:"fidelity"`
	Precision  float64        `json:"precision"`
	Recall     float64        `json:"recall"`
	Baseline   float64        `json:"baseline"` // the agreement of the commonest label
	// Confusion has a row for each label of the model and a column for each of
	// the theory, both in the order first, tie, second.
	Confusion [3][3]int `json:"confusion"`
	Weak      bool      `json:"weak"`
	Warnings  []string  `json:"warnings"`

	Resamples  int          `json:"resamples"`
	Curve      []CurvePoint `json:"curve,omitempty"`
	Influences []Influence  `json:"influences,omitempty"`
	Components []Component  `json:"components,omitempty"`
}

// RuleSummary is the JSON form of a Rule.
type RuleSummary struct {
	Columns   []string `json:"columns"`
	Decides   int      `json:"decides"`
	Right     int      `json:"right"`
	Without   float64  `json:"agreement_without"`
	Stability *float64 `json:"stability,omitempty"` // the share of the resamples in which it recurs
	Margin    *int64   `json:"margin,omitempty"`    // for a query
	Points    *float64 `json:"points,omitempty"`    // the margin in a scorecard's points
}

// EffectSummary is the JSON form of the rules of one effect.
type EffectSummary struct {
	English string `json:"english"`
	RuleSummary
}

// QuerySummary is the JSON form of a Query.
type QuerySummary struct {
	First  string      `json:"first"`
	Second string      `json:"second"`
	Model  table.Label `json:"model_label"`
	Theory table.Label `json:"theory_label"`
	// DecidedBy is the index of the rule that decides it, and null for a tie.
	DecidedBy *int `json:"decided_by"`
}

// Summary returns the explanation in the form that the command prints.
func (x *Explanation) Summary() Summary {
	c := x.Confusion
	s := Summary{
		Summary:    x.Fit.Summary(),
		Model:      x.Fit.Model,
		Scale:      x.Scale,
		English:    []string{},
		Effects:    []EffectSummary{},
		HeldOut:    x.HeldOut,
		Details:    []RuleSummary{},
		Theory:     x.Fit.Theory.String(),
		TrainPairs: len(x.Train),
		TestPairs:  len(x.Test),
		Agreement:  c.Agreement(),
		Fidelity:   c.Fidelity(),
		Precision:  c.Precision(),
		Recall:     c.Recall(),
		Weak:       x.Weak(),
		Warnings:   x.Warnings(),
		Resamples:  x.Resamples,
		Curve:      x.Curve,
		Influences: x.Influences,
		Components: x.Components,
	}
	s.Seconds = x.Elapsed.Seconds()
	s.Interval[0], s.Interval[1] = x.Interval()
	_, s.Baseline = c.Commonest()
	for i, model := range table.Labels() {
		for j, theory := range table.Labels() {
			s.Confusion[i][j] = c.Count(model, theory)
		}
	}
	// The user has no list in which to look up a training pair by its number.
	for i, index := range x.Fit.Uncovered {
		s.Uncovered[i] = x.Items.ID(x.Train[index].First) + "," + x.Items.ID(x.Train[index].Second)
	}
	for _, r := range x.Rules {
		s.English = append(s.English, r.English)
		s.Details = append(s.Details, x.ruleSummary(r))
	}
	for _, r := range x.Effects {
		s.Effects = append(s.Effects, EffectSummary{r.English, x.ruleSummary(r)})
	}
	if q := x.Query; q != nil {
		s.Query = &QuerySummary{First: q.FirstID, Second: q.SecondID, Model: q.Model, Theory: q.Theory}
		if _, rule := x.Fit.Ranking.Decide(0, 1); rule >= 0 {
			s.Query.DecidedBy = &rule
		}
	}
	return s
}

func (x *Explanation) ruleSummary(r Rule) RuleSummary {
	details := RuleSummary{Columns: r.Columns, Decides: r.Decides, Right: r.Right, Without: r.Without}
	if x.Resamples > 0 {
		details.Stability = new(english.Share(r.Recurs, x.Resamples))
	}
	if x.Query != nil {
		details.Margin = new(r.Margin)
	}
	if x.Query != nil && x.awardsPoints() {
		details.Points = new(r.Points)
	}
	return details
}
