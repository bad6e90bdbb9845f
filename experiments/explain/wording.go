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
	points := strconv.FormatFloat(math.Abs(r.Points), 'f', -1, 64)
	if points == "1" {
		return who, "by 1 point"
	}
	return who, "by " + points + " points"
}

// method says where the theory and its measures come from.
func (x *Explanation) method() string {
	pairs := english.Count(len(x.Train), "pair") + " of " + english.Count(x.trainingItems(), "item")
	switch q := x.Query; {
	case q == nil && x.recombined():
		pairs += ", the table's own and recombined ones"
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
	if x.Scale != Order {
		pairs = "the model's scores in " + pairs
	}
	text := theory + ", fitted to " + pairs + ". "
	switch tests := english.Count(len(x.Test), "pair"); {
	case x.CrossValidated:
		text += "The fit was repeated without a fifth of the table at a time, and tested on " +
			tests + " of those items."
	case x.sample.unseen:
		text += "It was tested on " + tests + " of other items."
	case x.untested():
		text += "It was measured on " + tests + " of the same items."
	default:
		text += "It was tested on " + english.Count(len(x.Test), "other pair") + "."
	}
	if x.Query != nil && x.Query.Sigma > 0 && x.Components == nil {
		text += fmt.Sprintf(" Its numbers count steps of %g above the least value.", x.Query.Sigma)
	}
	return text
}

func (x *Explanation) trainingItems() int {
	items := map[int]bool{}
	for _, p := range x.Train {
		items[p.First] = true
		items[p.Second] = true
	}
	return len(items)
}

func (x *Explanation) recombined() bool {
	return slices.ContainsFunc(x.sample.parents, func(rows [2]int) bool { return rows[0] != rows[1] })
}

// reading says how the rules work together.
func (x *Explanation) reading() string {
	if x.awardsPoints() {
		unit := map[Scale]string{
			Score:   " A point is one unit of the model's score.",
			LogOdds: " A point is one unit of the log-odds of the model's score.",
		}[x.Scale]
		return "The item with more points is preferred, and what adds most to its lead is said to decide." + unit
	}
	return "The first rule that tells two items apart decides between them."
}

func (x *Explanation) awardsPoints() bool {
	return x.Fit.Model == table.Scorecard && (len(x.Rules) > 1 || len(x.Rules) == 1 && x.Scale != Order)
}

// inconsistentShare of inconsistent answers is more than rounding near ties explains.
const inconsistentShare = 0.1

// hopefulGain over the commonest label is one that more items would probably confirm.
const hopefulGain = 0.25

// Warnings lists, in plain English, the reasons not to trust the explanation.
func (x *Explanation) Warnings() []string {
	warnings := []string{}
	label, baseline := x.Confusion.Commonest()
	if q := x.Query; q != nil && q.Theory != q.Model {
		warnings = append(warnings,
			"The theory does not give the model's answer on this pair, so its rules do not explain that answer.")
	}
	switch {
	case x.untested():
		warnings = append(warnings, "The explanation is weak: it could not be tested on unseen items.")
	case x.Weak() && x.Agreement.Share >= baseline+hopefulGain:
		warnings = append(warnings,
			"The explanation is weak: there are too few items to show that it does better than chance on new ones.")
	case x.Weak():
		warnings = append(warnings, fmt.Sprintf(
			"The explanation is weak. The theory is hardly better than the commonest label: "+
				"it agrees with the model on %s of %s, "+
				"and always answering %q agrees on %s. Do not rely on its rules.",
			english.Percent(x.Agreement.Share), english.Count(x.Confusion.Total(), "test pair"),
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

// leftOut names the columns that the model was seen to ignore, or nearly so, or is "".
func (x *Explanation) leftOut() string {
	var names []string
	for _, i := range x.Influences {
		switch {
		case !i.triedInVain():
		case i.Shift != nil && *i.Shift > 0:
			names = append(names, i.Column+" ("+english.Percent(*i.Shift)+")")
		default:
			names = append(names, i.Column)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "Left out, because exchanging them " + x.negligible() + ": " + strings.Join(names, ", ") + "."
}

// negligible says what an exchange of a column that is left out does.
func (x *Explanation) negligible() string {
	if x.sample.scores != nil {
		return "moved the score under " + english.Percent(negligibleShift) + " as far as the strongest column did"
	}
	return "changed under " + english.Percent(negligibleShare) + " of the model's answers"
}
