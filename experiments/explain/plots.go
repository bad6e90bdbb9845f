package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/experiments/report"
)

// profileBlocks plots each column's effect. All the plots have one scale, so that their sizes compare.
func (x *Explanation) profileBlocks() []report.Block {
	text := "The same " + strconv.Itoa(profileItems) + " items were given each value of a column in turn. "
	effect := report.Axis{Label: "Points"}
	factor := 1.0
	if x.Scale == Order {
		text += "A plot shows how often they then beat other items, by the theory and by the model itself."
		effect.Label = "Comparisons won (%)"
		factor = 100
	} else {
		text += "A plot shows how that moves their mean points from the theory, and their mean " +
			string(x.Scale) + " from the model itself."
	}
	var all []float64
	for _, p := range x.Profiles {
		all = slices.Concat(all, p.Theory, p.Model)
	}
	margin := (slices.Max(all) - slices.Min(all)) / 20
	effect.Min = factor * (slices.Min(all) - margin)
	effect.Max = factor * (slices.Max(all) + margin)

	var plots report.Grid
	for _, p := range x.Profiles {
		plot := p.plot(effect, factor)
		var sentences []string
		for _, e := range x.Effects {
			if slices.Contains(e.Columns, p.Column.Name) {
				sentences = append(sentences, e.English+".")
			}
		}
		plot.Caption = strings.Join(sentences, " ")
		plots = append(plots, plot)
	}
	return []report.Block{report.Text(text), plots}
}

// plot lays numbers along the bottom, and lists categories down the side from the best.
func (p Profile) plot(effect report.Axis, factor float64) report.Plot {
	theory := report.Series{Name: "theory", Style: report.Curve}
	model := report.Series{Name: "model", Style: report.Marks}
	plot := report.Plot{Title: shortened(p.Column.Name, 50), Y: effect}
	for i, value := range p.Column.Numbers {
		theory.Points = append(theory.Points, report.Point{X: value, Y: factor * p.Theory[i]})
		model.Points = append(model.Points, report.Point{X: value, Y: factor * p.Model[i]})
	}
	if p.Column.Categorical() {
		order := make([]int, len(p.Theory))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p.Model[b], p.Model[a]) })
		var names []string
		for place, i := range order {
			names = append(names, p.Column.Categories[i])
			theory.Points = append(theory.Points, report.Point{X: factor * p.Theory[i], Y: -float64(place)})
			model.Points = append(model.Points, report.Point{X: factor * p.Model[i], Y: -float64(place)})
		}
		theory.Style = report.Bars
		plot.X = effect
		plot.Y = listAxis(names)
	}
	plot.Series = []report.Series{theory, model}
	return plot
}

// marginPlot shows how much each effect gives the query's first item over its second.
func (x *Explanation) marginPlot() report.Plot {
	margins := report.Series{Style: report.Bars}
	var names []string
	effects := slices.Clone(x.Effects)
	slices.SortStableFunc(effects, func(a, b Rule) int { return cmp.Compare(b.Margin, a.Margin) })
	for place, e := range effects {
		names = append(names, strings.Join(e.Columns, " with "))
		margins.Points = append(margins.Points, report.Point{X: e.Points, Y: -float64(place)})
	}
	first, second := shortened(x.Query.FirstID, 20), shortened(x.Query.SecondID, 20)
	return report.Plot{
		Caption: "Bars to the right favour " + x.Query.FirstID + ", and bars to the left " + x.Query.SecondID + ".",
		X:       report.Axis{Label: "Points for " + first + " over " + second},
		Y:       listAxis(names),
		Series:  []report.Series{margins},
	}
}

// listAxis puts the names at 0, -1, -2 and so on.
func listAxis(names []string) report.Axis {
	axis := report.Axis{Min: 0.4 - float64(len(names)), Max: 0.6}
	for place, name := range names {
		axis.Ticks = append(axis.Ticks, report.Tick{At: -float64(place), Label: shortened(name, 24)})
	}
	return axis
}

func shortened(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return text
}

func (x *Explanation) curvePlot() report.Plot {
	test, train := report.Series{Name: "test pairs"}, report.Series{Name: "training pairs", Dashed: true}
	plot := report.Plot{
		Caption: "Agreement of the best theory found with each number of rules. With no rule, every pair is a tie.",
		X:       report.Axis{Label: "Number of rules"},
		Y:       report.Axis{Label: "Agreement (%)", Min: -3, Max: 103},
	}
	const mostTicks = 12
	for i, p := range x.Curve {
		test.Points = append(test.Points, report.Point{X: float64(p.Rules), Y: 100 * p.Test})
		train.Points = append(train.Points, report.Point{X: float64(p.Rules), Y: 100 * p.Train})
		if i%(len(x.Curve)/mostTicks+1) == 0 {
			plot.X.Ticks = append(plot.X.Ticks, report.Tick{At: float64(p.Rules), Label: strconv.Itoa(p.Rules)})
		}
	}
	_, baseline := x.Confusion.Commonest()
	commonest := report.Series{Name: "commonest label", Style: report.Reference, Points: []report.Point{
		{Y: 100 * baseline}, {X: float64(len(x.Curve) - 1), Y: 100 * baseline},
	}}
	plot.Series = []report.Series{test, train, commonest}
	return plot
}
