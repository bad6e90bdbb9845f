package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner/table"
)

func labelName(l table.Label) string { return [...]string{"second", "tie", "first"}[l+1] }

// winner is the id that a label prefers, or "neither".
func winner(l table.Label, first, second string) string {
	return [...]string{second, "neither", first}[l+1]
}

func cellText(c table.Column, row int) string {
	switch {
	case c.Categorical():
		return cmp.Or(c.Categories[row], "empty")
	case math.IsNaN(c.Numbers[row]):
		return "empty"
	}
	return strconv.FormatFloat(c.Numbers[row], 'f', -1, 64)
}

// verdict gives the two answers to the query.
func (q *Query) verdict() string {
	model := fmt.Sprintf("The model prefers %s to %s",
		winner(q.Model, q.FirstID, q.SecondID), winner(-q.Model, q.FirstID, q.SecondID))
	if q.Model == table.Tie {
		model = fmt.Sprintf("The model prefers neither of %s and %s", q.FirstID, q.SecondID)
	}
	if q.Theory == q.Model {
		return model + ", and the theory agrees."
	}
	return fmt.Sprintf("%s, but the theory prefers %s.", model, winner(q.Theory, q.FirstID, q.SecondID))
}

// favours says which of the query's items a rule helps, and in a scorecard by how much.
func (x *Explanation) favours(r Rule) (who, margin string) {
	who = winner(table.Label(cmp.Compare(r.Margin, 0)), x.Query.FirstID, x.Query.SecondID)
	if r.Margin == 0 || !x.awardsPoints() {
		return who, ""
	}
	return who, "by " + english.Count(int(max(r.Margin, -r.Margin)), "point")
}

// method says where the theory and its measures come from.
func (x *Explanation) method() string {
	pairs := english.Count(len(x.Train), "pair") + " of " + english.Count(x.Items.Len(), "item")
	switch q := x.Query; {
	case q == nil:
	case q.Sigma > 0:
		pairs = fmt.Sprintf("%s made by adding noise of %g to the query", english.Count(len(x.Train), "pair"), q.Sigma)
	default:
		pairs = english.Count(len(x.Train), "pair") + " made by blending the two items"
	}
	theory := fmt.Sprintf("A %s theory of %s", x.Fit.Model, english.Count(len(x.Rules), "rule"))
	if len(x.Rules) == 0 {
		theory = "An empty theory, which calls every pair a tie"
	}
	text := fmt.Sprintf("%s, fitted to %s and tested on %s.", theory, pairs, english.Count(len(x.Test), "other pair"))
	if x.Query != nil && x.Query.Sigma > 0 && x.Components == nil {
		text += fmt.Sprintf(" Its numbers count steps of %g above the least value.", x.Query.Sigma)
	}
	return text
}

// reading says how the rules work together.
func (x *Explanation) reading() string {
	if x.awardsPoints() {
		return "The item with more points is preferred, and the rule that adds most to its lead is said to decide."
	}
	return "The first rule that tells two items apart decides between them."
}

func (x *Explanation) awardsPoints() bool { return x.Fit.Model == table.Scorecard && len(x.Rules) > 1 }

// inconsistentShare of inconsistent answers is more than rounding near ties explains.
const inconsistentShare = 0.1

// Warnings lists, in plain English, the reasons not to trust the explanation.
func (x *Explanation) Warnings() []string {
	warnings := []string{}
	label, baseline := x.Confusion.Commonest()
	if q := x.Query; q != nil && q.Theory != q.Model {
		warnings = append(warnings,
			"The theory does not give the model's answer on this pair, so its rules do not explain that answer.")
	}
	if x.Weak() {
		warnings = append(warnings, fmt.Sprintf(
			"The theory is hardly better than the commonest label: it agrees with the model on %s of %s, "+
				"and always answering %q agrees on %s. Do not rely on its rules.",
			english.Percent(x.Confusion.Agreement()), english.Count(len(x.Test), "test pair"),
			labelName(label), english.Percent(baseline)))
	}
	if inconsistent := english.Share(x.Inconsistent, len(x.Test)); inconsistent >= inconsistentShare {
		warnings = append(warnings, fmt.Sprintf(
			"On %s of the test pairs the model changes its mind when the two items change places. "+
				"No theory can follow it there in both directions.", english.Percent(inconsistent)))
	}
	if x.Stopped {
		warnings = append(warnings,
			"The run was stopped early: this is the best theory found by then, and it may not repeat.")
	}
	return warnings
}

// byInfluence returns the columns that were tried, the most influential first.
func (x *Explanation) byInfluence() []Influence {
	tried := slices.DeleteFunc(slices.Clone(x.Influences), func(i Influence) bool { return i.Pairs == 0 })
	slices.SortStableFunc(tried, func(a, b Influence) int { return cmp.Compare(b.Share(), a.Share()) })
	return tried
}

// leftOut names the columns that the model was seen to ignore, or is "".
func (x *Explanation) leftOut() string {
	var names []string
	for _, i := range x.Influences {
		if i.triedInVain() {
			names = append(names, i.Column)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("Left out, because exchanging them changed under %s of the model's answers: %s.",
		english.Percent(negligibleShare), strings.Join(names, ", "))
}
