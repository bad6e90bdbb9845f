package recipes

import (
	"context"
	"slices"

	"github.com/loas/loas/experiments/explain"
	"github.com/loas/loas/experiments/grid"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/rule"
)

// The formats of measures.
const (
	share  = "%.3f"
	amount = "%.1f"
)

var (
	agreement = grid.Measure{Name: "agreement", Title: "Agreement", Format: share}
	fidelity  = grid.Measure{Name: "fidelity", Title: "Fidelity", Format: share}
	precision = grid.Measure{Name: "precision", Title: "Precision", Format: share}
	recall    = grid.Measure{Name: "recall", Title: "Recall", Format: share}
	commonest = grid.Measure{Name: "commonest_label", Title: "Commonest label", Format: share}

	onTraining = grid.Measure{Name: "agreement_on_training", Title: "On training pairs", Format: share}
	onHeldOut  = grid.Measure{Name: "agreement_on_1000", Title: "On 1,000 pairs", Format: share}
	// The paper leaves out the queries whose theory is empty.
	fidelityKept  = grid.Measure{Name: "fidelity_not_empty", Title: "Fidelity, not empty", Format: share}
	precisionKept = grid.Measure{Name: "precision_not_empty", Title: "Precision, not empty", Format: share}
	recallKept    = grid.Measure{Name: "recall_not_empty", Title: "Recall, not empty", Format: share}
	rulesKept     = grid.Measure{Name: "rules_not_empty", Title: "Rules, not empty", Format: amount}
	globalAlone   = grid.Measure{Name: "agreement_of_global", Title: "Global theory alone", Format: share}

	truthAgreement = grid.Measure{Name: "truth_agreement", Title: "Agreement", Format: share}
	truthAccuracy  = grid.Measure{Name: "truth_accuracy", Title: "Accuracy", Format: share}
	truthPrecision = grid.Measure{Name: "truth_precision", Title: "Precision", Format: share}
	truthRecall    = grid.Measure{Name: "truth_recall", Title: "Recall", Format: share}

	fits        = grid.Measure{Name: "fits"}
	proven      = grid.Measure{Name: "proven", Title: "Proven", OutOf: &fits}
	empty       = grid.Measure{Name: "empty", Title: "Empty", OutOf: &fits}
	ruleCount   = grid.Measure{Name: "rules", Title: "Rules", Format: amount}
	columnCount = grid.Measure{Name: "columns", Title: "Columns", Format: "%.0f"}
	score       = grid.Measure{Name: "score", Title: "Training score", Format: amount}
	discrepancy = grid.Measure{Name: "mmd", Title: "MMD", Format: share}
)

func record(o *grid.Outcome, c table.Confusion) {
	recordAs(o, c, fidelity, precision, recall)
	_, baseline := c.Commonest()
	o.Set(agreement, c.Agreement())
	o.Set(commonest, baseline)
}

// recordAs records the paper's three measures under the given names.
func recordAs(o *grid.Outcome, c table.Confusion, fidelity, precision, recall grid.Measure) {
	if c.Total() > 0 {
		o.Set(fidelity, c.Fidelity())
		o.Set(precision, c.PaperPrecision())
		o.Set(recall, c.PaperRecall())
	}
}

func recordTruth(o *grid.Outcome, c table.Confusion) {
	recordAs(o, c, truthAccuracy, truthPrecision, truthRecall)
	o.Set(truthAgreement, c.Agreement())
}

// recordFit adds one of a cell's n theories to its counts and means.
func recordFit(o *grid.Outcome, x *explain.Explanation, n int) {
	o.Add(fits, 1)
	o.Count(proven, x.Fit.Optimal)
	o.Count(empty, len(x.Rules) == 0)
	o.Add(ruleCount, float64(len(x.Rules))/float64(n))
	o.Add(columnCount, float64(len(x.Items.Columns()))/float64(n))
	o.Add(score, float64(x.Fit.Score)/float64(n))
}

// featuresOf lists the columns that a theory speaks of, with each component translated back.
func featuresOf(x *explain.Explanation) []string {
	var features []string
	for _, rule := range x.Fit.Theory.Rules {
		features = append(features, rule.Columns()...)
	}
	for _, component := range x.Components {
		if slices.Contains(features, component.Name) {
			for _, loading := range component.Features {
				features = append(features, loading.Column)
			}
		}
	}
	slices.Sort(features)
	return slices.Compact(features)
}

// referenceRules builds the paper's ground truth from a user's ratings, 1 to 10, of some features:
// the further a rating is from the middle, the higher its level. Nobody rated the category.
func referenceRules(features []string, ratings map[string]int) []rule.Rule {
	var rules []rule.Rule
	for _, feature := range features {
		rating, rated := ratings[feature]
		if !rated {
			continue
		}
		if feature == "difficulty" { // the question was "do you prefer simple cooking?"
			rating = 11 - rating
		}
		rule := rule.Rule{Times: feature, Weight: 1, Level: 5 - rating}
		if rating >= 5 {
			rule.Weight = -1
			rule.Level = rating - 4
		}
		rules = append(rules, rule)
	}
	return rules
}

// reference ranks the recipes as a user's ratings of a theory's features do.
func (s *survey) reference(ctx context.Context, u *user, x *explain.Explanation) (*table.Ranking, error) {
	theory, err := table.NewTheory(s.items, referenceRules(featuresOf(x), u.ratings))
	if err != nil {
		return nil, err
	}
	return theory.Apply(ctx, s.items)
}
