package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/experiments/report"
	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner/table"
)

// Page returns the explanation as a report on the model of this name.
func (x *Explanation) Page(model string) report.Page {
	page := report.Page{Title: "What " + model + " prefers", Subtitle: x.method()}
	if q := x.Query; q != nil {
		page.Title = fmt.Sprintf("How %s compares %s with %s", model, q.FirstID, q.SecondID)
		page.Summary = append(page.Summary, report.Text(q.verdict()))
	}
	for _, warning := range x.Warnings() {
		page.Summary = append(page.Summary, report.Warning(warning))
	}
	page.Summary = append(page.Summary, x.headline())

	add := func(title string, blocks ...report.Block) {
		page.Sections = append(page.Sections, report.Section{Title: title, Blocks: blocks})
	}
	add("The rules", x.ruleBlocks()...)
	if len(x.Profiles) > 0 {
		add("What each column does", x.profileBlocks()...)
	}
	if x.Query != nil && x.awardsPoints() {
		add("What makes the difference", x.marginPlot())
	}
	if x.Query != nil {
		add("Where the two items differ", x.queryBlocks()...)
	}
	faithful := report.Columns{x.confusionTable()}
	if len(x.Curve) > 1 {
		faithful = report.Columns{x.curvePlot(), x.confusionTable()}
	}
	add("How faithful the theory is", faithful)
	if x.Query == nil && len(x.byInfluence()) > 0 {
		add("What the model reacts to", x.influenceBlocks()...)
	}
	if len(x.Components) > 0 {
		add("The principal components", x.componentTable())
	}
	add("Where theory and model disagree", x.disagreementBlocks()...)
	return page
}

func (x *Explanation) headline() report.Stats {
	c := x.Confusion
	label, baseline := c.Commonest()
	low, high := x.Interval()
	var unseen report.Stats
	if h := x.HeldOut; h != nil {
		unseen = report.Stats{{
			Label: "In order",
			Value: english.Percent(h.Agreement.Share),
			Note: english.Percent(h.Agreement.Low) + " to " + english.Percent(h.Agreement.High) +
				" on unseen items; chance gives 50%",
		}}
	}
	return append(unseen, report.Stats{
		{
			Label: "Agreement",
			Value: english.Percent(c.Agreement()),
			Note:  english.Percent(low) + " to " + english.Percent(high) + ", with 95% confidence",
		},
		{
			Label: "Commonest label",
			Value: english.Percent(baseline),
			Note:  "always answering “" + labelName(label) + "”",
		},
		{Label: "Fidelity", Value: english.Percent(c.Fidelity()), Note: "(1 + 2 × agreement) / 3"},
		{Label: "Precision", Value: english.Percent(c.Precision()), Note: "mean over the model's labels"},
		{Label: "Recall", Value: english.Percent(c.Recall()), Note: "mean over the model's labels"},
	}...)
}

func (x *Explanation) ruleBlocks() []report.Block {
	if len(x.Rules) == 0 {
		return []report.Block{report.Text("No rule fits the model's answers.")}
	}
	rules := report.Table{
		Header:  []string{"#", "Rule", "Pairs decided", "Decided rightly", "Agreement without it"},
		Caption: fmt.Sprintf("Counted on the %s.", english.Count(len(x.Test), "test pair")),
	}
	if x.Query != nil {
		rules.Header = slices.Insert(rules.Header, 2, "Favours")
	}
	if x.Resamples > 0 {
		rules.Header = append(rules.Header, "Stability")
		rules.Caption += " Stability is how many theories, each fitted to a part " +
			"of the training pairs, have a rule with a column in common and much the same effect."
	}
	for i, r := range x.Effects {
		row := []report.Cell{{Text: strconv.Itoa(i + 1)}, {Text: r.English, Strong: true}}
		if x.Query != nil {
			who, margin := x.favours(r)
			row = append(row, report.Cell{Text: who, Note: margin})
		}
		rightly := "–"
		if r.Decides > 0 {
			rightly = english.Percent(english.Share(r.Right, r.Decides))
		}
		row = append(row,
			report.Cell{Text: strconv.Itoa(r.Decides), Shade: english.Share(r.Decides, len(x.Test))},
			report.Cell{Text: rightly},
			report.Cell{Text: english.Percent(r.Without)},
		)
		if x.Resamples > 0 {
			row = append(row, report.Cell{Text: fmt.Sprintf("%d of %d", r.Recurs, x.Resamples)})
		}
		rules.Rows = append(rules.Rows, row)
	}
	return []report.Block{report.Text(x.reading()), rules,
		report.Details{
			Summary: "The theory as weak constraints",
			Blocks:  []report.Block{report.Code(x.Fit.Theory.String())},
		}}
}

func (x *Explanation) queryBlocks() []report.Block {
	q := x.Query
	cells := report.Table{Header: []string{"Column", q.FirstID, q.SecondID, "In rules"}}
	for _, c := range q.items.Columns() {
		if first, second := cellText(c, q.First), cellText(c, q.Second); first != second {
			cells.Add(c.Name, first, second, x.rulesOn(c.Name))
		}
	}
	blocks := []report.Block{cells}
	if len(cells.Rows) == 0 {
		blocks[0] = report.Text("They are the same in every column.")
	}
	if text := x.leftOut(); text != "" {
		blocks = append(blocks, report.Text(text))
	}
	return blocks
}

// rulesOn lists the numbers of the effects that mention a column.
func (x *Explanation) rulesOn(column string) string {
	var numbers []string
	for i, effect := range x.Effects {
		if slices.Contains(effect.Columns, column) {
			numbers = append(numbers, "#"+strconv.Itoa(i+1))
		}
	}
	return strings.Join(numbers, ", ")
}

func (x *Explanation) confusionTable() report.Table {
	confusion := report.Table{
		Header:  []string{""},
		Caption: "The test pairs, by the answers of the model and of the theory. The two agree on the diagonal.",
	}
	for _, model := range table.Labels() {
		confusion.Header = append(confusion.Header, "Theory: "+labelName(model))
		row := report.Cells("Model:\u00a0" + labelName(model))
		for _, theory := range table.Labels() {
			n := x.Confusion.Count(model, theory)
			share := english.Share(n, x.Confusion.Total())
			row = append(row, report.Cell{
				Text:   strconv.Itoa(n),
				Note:   english.Percent(share),
				Strong: model == theory,
				Shade:  min(1, 2*share),
			})
		}
		confusion.Rows = append(confusion.Rows, row)
	}
	return confusion
}

func (x *Explanation) influenceBlocks() []report.Block {
	influences := report.Table{Header: []string{"Column", "Answers changed", "Pairs tried", "In rules"}}
	if x.sample.scores != nil {
		influences.Header = slices.Insert(influences.Header, 2, "Score moved, beside the strongest")
	}
	for _, i := range x.byInfluence() {
		rules := x.rulesOn(i.Column)
		if i.Negligible() {
			rules = "left out"
		}
		row := []report.Cell{
			{Text: i.Column},
			{Text: english.Percent(i.Share()), Shade: i.Share()},
			{Text: strconv.Itoa(i.Pairs)},
			{Text: rules},
		}
		if i.Shift != nil {
			row = slices.Insert(row, 2, report.Cell{Text: english.Percent(*i.Shift), Shade: *i.Shift})
		}
		influences.Rows = append(influences.Rows, row)
	}
	return append([]report.Block{report.Text(
		"For pairs whose items differ in a column, the two cells were exchanged and the model was asked again. " +
			"This shows what the model itself reads, even where columns are correlated. " +
			"A column is left out of the theory if that " + x.negligible() + ".")},
		folded(influences, "column")...)
}

// shownRows of a long table are in view, and the rest are a click away.
const shownRows = 12

func folded(t report.Table, noun string) []report.Block {
	if len(t.Rows) <= shownRows+shownRows/4 {
		return []report.Block{t}
	}
	rest := t
	t.Rows, rest.Rows = t.Rows[:shownRows], t.Rows[shownRows:]
	summary := english.Count(len(rest.Rows), "more "+noun)
	return []report.Block{t, report.Details{Summary: summary, Blocks: []report.Block{rest}}}
}

func (x *Explanation) componentTable() report.Table {
	components := report.Table{
		Header: []string{"Component", "Share of variance", "Stands for (loading)", "In rules"},
		Caption: "A component stands for the features whose absolute loading is at least " +
			"its mean plus two standard deviations, or else for the largest.",
	}
	for _, c := range x.Components {
		var features []string
		for _, f := range c.Features {
			features = append(features, fmt.Sprintf("%s (%+.2f)", f.Feature, f.Weight))
		}
		components.Add(c.Name, english.Percent(c.Variance), strings.Join(features, ", "), x.rulesOn(c.Name))
	}
	return components
}

// disagreements returns the test pairs that the theory gets wrong. Those where
// it says the opposite of the model come before those where one says tie.
func (x *Explanation) disagreements() []table.Pair {
	var opposite, tied []table.Pair
	for _, p := range x.Test {
		switch x.Fit.Ranking.Compare(p.First, p.Second) {
		case p.Label:
		case -p.Label:
			opposite = append(opposite, p)
		default:
			tied = append(tied, p)
		}
	}
	return append(opposite, tied...)
}

func (x *Explanation) disagreementBlocks() []report.Block {
	wrong := x.disagreements()
	if len(wrong) == 0 {
		return []report.Block{report.Text("They agree on every test pair.")}
	}
	pairs := report.Table{Header: []string{
		"First", "Second", "Model prefers", "Theory prefers", "Deciding rule, and its cells (first, second)",
	}}
	effects := byEffect(x.Fit.Theory)
	for _, p := range wrong {
		first, second := x.Items.ID(p.First), x.Items.ID(p.Second)
		label, effect := x.decide(effects, p)
		why := "the rules give both the same"
		if effect >= 0 {
			why = fmt.Sprintf("#%d: %s", effect+1, x.cellsOf(x.Effects[effect], p))
		}
		pairs.Add(first, second, winner(p.Label, first, second), winner(label, first, second), why)
	}
	text := fmt.Sprintf("They disagree on %d of the %s.", len(wrong), english.Count(len(x.Test), "test pair"))
	if x.CrossValidated {
		text += " This is the theory shown above, which was fitted to the whole table."
	}
	if q := x.Query; q != nil {
		text += fmt.Sprintf(" Items a1, a2… are copies of %s, and b1, b2… of %s.", q.FirstID, q.SecondID)
	}
	return append([]report.Block{report.Text(text)}, folded(pairs, "pair")...)
}

// cellsOf gives the cells of a pair that a rule reads.
func (x *Explanation) cellsOf(r Rule, p table.Pair) string {
	var parts []string
	for _, c := range x.Items.Columns() {
		if slices.Contains(r.Columns, c.Name) {
			parts = append(parts, fmt.Sprintf("%s (%s, %s)", c.Name, cellText(c, p.First), cellText(c, p.Second)))
		}
	}
	return strings.Join(parts, ", ")
}
