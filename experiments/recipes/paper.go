package recipes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loas/loas/experiments/explain"
	"github.com/loas/loas/experiments/grid"
	"github.com/loas/loas/experiments/report"
	"github.com/loas/loas/internal/english"
)

// The parts in this file are the paper's own experiments.

func paperSizes() []int { return []int{45, 105, 190} }

// fill gives a part one row for each setting.
func (s *survey) fill(part grid.Part, settings ...setting) grid.Part {
	for _, t := range settings {
		part.Rows = append(part.Rows, s.row(t, part.Labels...))
	}
	return part
}

// series is a measure along some settings, each at its place on the axis.
func (s *survey) series(
	o grid.Outcomes,
	name string,
	m grid.Measure,
	at func(setting) float64,
	settings []setting,
) report.Series {
	series := report.Series{Name: name}
	for _, t := range settings {
		series.Points = append(series.Points, report.Point{X: at(t), Y: o.Mean(s.row(t), m)})
	}
	return series
}

// withPaper returns a series and, dashed, the paper's figures for the same settings.
func withPaper(
	ours report.Series,
	m grid.Measure,
	figures func(setting) map[string]float64,
	settings []setting,
) []report.Series {
	paper := report.Series{Name: ours.Name + ", paper", Dashed: true, Twin: true}
	for i, t := range settings {
		if y, ok := figures(t)[m.Name]; ok {
			paper.Points = append(paper.Points, report.Point{X: ours.Points[i].X, Y: y})
		}
	}
	if len(paper.Points) == 0 {
		return []report.Series{ours}
	}
	return []report.Series{ours, paper}
}

func ticks(values ...int) []report.Tick {
	var ticks []report.Tick
	for _, value := range values {
		ticks = append(ticks, report.Tick{At: float64(value), Label: fmt.Sprint(value)})
	}
	return ticks
}

// provenAmong counts the fits of the paper's model.
func (s *survey) provenAmong(o grid.Outcomes, settings []setting) string {
	var done, all float64
	for _, t := range settings {
		if t.levels > 0 {
			done += o.Total(s.row(t), proven)
			all += o.Total(s.row(t), fits)
		}
	}
	return fmt.Sprintf("%.0f of the %.0f theories of the paper's kind are proven optimal.", done, all)
}

func (s *survey) networksPart() grid.Part {
	t := setting{kind: networkKind}
	return s.fill(grid.Part{
		Name: "networks", Title: "The black boxes",
		Method: "One network for each user, trained on 157 of that user's pairs and their mirror images, and " +
			"tested on the other 53. The authors' script splits after mirroring, so its test pairs can be in " +
			"training the other way round.",
		Labels:   []string{"Pairs"},
		Measures: []grid.Measure{agreement, precision, recall, commonest, onTraining},
		Conclude: func(o grid.Outcomes) grid.Conclusion {
			return grid.Conclusion{Headline: fmt.Sprintf(
				"With no leak through mirrored pairs, the networks get %s of unseen pairs right; the paper reports %s.",
				english.Percent(o.Mean(s.row(t), agreement)), english.Percent(published(t)[agreement.Name]))}
		},
	}, t)
}

func (s *survey) sweepPart() grid.Part {
	sweep := func(pairs int) (settings []setting) {
		for levels := 1; levels <= paperLevels; levels++ {
			settings = append(settings, global(indirect(8), pairs).withLevels(levels))
		}
		return settings
	}
	part := grid.Part{
		Name: "maxp", Title: "The number of levels",
		Method:   "Global theories with #maxp from 1 to 5, after indirect PCA with 8 components.",
		Labels:   []string{"Pairs", "Levels"},
		Measures: []grid.Measure{agreement, fidelity, onHeldOut, ruleCount, proven},
		Conclude: func(o grid.Outcomes) grid.Conclusion {
			plot := report.Plot{
				Title: "Fidelity against #maxp",
				X:     report.Axis{Label: "#maxp", Ticks: ticks(1, 2, 3, 4, 5)},
				Y:     report.Axis{Label: "fidelity"},
			}
			for _, pairs := range paperSizes() {
				ours := s.series(o, fmt.Sprint(pairs, " pairs"), fidelity, byLevels, sweep(pairs))
				plot.Series = append(plot.Series, withPaper(ours, fidelity, recordedSweep, sweep(pairs))...)
			}
			return grid.Conclusion{Plot: &plot}
		},
	}
	for _, pairs := range paperSizes() {
		for _, t := range sweep(pairs) {
			row := s.row(t, part.Labels...)
			row.Published = recordedSweep(t)
			part.Rows = append(part.Rows, row)
		}
	}
	return part
}

func globalSettings() []setting {
	var settings []setting
	for _, pairs := range paperSizes() {
		choices := []explain.Features{
			noPCA(), indirect(8), indirect(17), direct(5), direct(10), direct(15), direct(20),
		}
		for _, features := range choices {
			settings = append(settings, global(features, pairs))
		}
	}
	return append(settings, setting{kind: globalKind})
}

func (s *survey) globalPart() grid.Part {
	paper := global(indirect(8), 190)
	ours := setting{kind: globalKind}
	return s.fill(grid.Part{
		Name: "global", Title: "Global explanations",
		Method: "Theories of up to five levels, learned from the network's labels for all pairs among the paper's " +
			"10, 15 or 20 recipes. They are tested on the paper's 105 test pairs and, less noisily, on 1,000 pairs " +
			"that include those; a pair that is also in training is left out. The last row is loas explain with no " +
			"options, which learns from recombinations of all the recipes.",
		Labels:   []string{"Pairs", "Method"},
		Measures: []grid.Measure{agreement, fidelity, precision, recall, onHeldOut, ruleCount, proven},
		Conclude: func(o grid.Outcomes) grid.Conclusion {
			return grid.Conclusion{
				Headline: fmt.Sprintf("The paper's global method (190 pairs, indirect PCA with 8 components) "+
					"agrees with the networks on %s of 1,000 unseen pairs, and loas's default on %s.",
					english.Percent(o.Mean(s.row(paper), onHeldOut)), english.Percent(o.Mean(s.row(ours), onHeldOut))),
				Findings: []string{s.provenAmong(o, globalSettings())},
				More: []report.Block{
					s.theories(o, "Each user's theory by the paper's method, in plain language", paper),
					s.theories(o, "Each user's theory by loas's default", ours),
				},
			}
		},
	}, globalSettings()...)
}

func (s *survey) theories(o grid.Outcomes, summary string, t setting) report.Details {
	details := report.Details{Summary: summary}
	for _, cell := range s.row(t).Cells {
		theory := report.Code(strings.Join(o[cell.Key].Theory, "\n"))
		details.Blocks = append(details.Blocks, report.Text("User "+cell.Subject), theory)
	}
	return details
}

func classifierSettings() []setting {
	return []setting{
		{kind: classifierKind, features: indirect(8), levels: paperLevels},
		{kind: classifierKind, features: noPCA(), levels: paperLevels},
		{kind: classifierKind},
	}
}

func (s *survey) classifierPart() grid.Part {
	return s.fill(grid.Part{
		Name: "classifier", Title: "The learner as a classifier",
		Method:   "Theories learned from the users' own labels, on the same 157 and 53 pairs as the networks.",
		Labels:   []string{"Method"},
		Measures: []grid.Measure{agreement, fidelity, precision, recall, commonest, ruleCount, proven},
	}, classifierSettings()...)
}

func noiseLevels(pairs int) []setting {
	var settings []setting
	for _, sigma := range []float64{1, 0.1, 0.01, 0.001} {
		settings = append(settings, local(indirect(8), pairs, sigma))
	}
	return settings
}

func localSettings() []setting {
	var settings []setting
	for _, pairs := range paperSizes() {
		settings = append(settings, noiseLevels(pairs)...)
	}
	return append(settings, local(noPCA(), 105, 0.1), local(indirect(17), 105, 0.1), setting{kind: localKind})
}

func (s *survey) localPart() grid.Part {
	return s.fill(grid.Part{
		Name: "local", Title: "Local explanations",
		Method: fmt.Sprintf("For each of %d queries a user, ", len(s.queries)) +
			"a theory is learned from noisy copies of the query and tested on the query itself. An empty theory " +
			"predicts a tie. Our agreement counts those queries; the paper leaves them out, as do the columns " +
			"marked \"not empty\". With little noise every copy has the query's label, so agreement is high " +
			"although the theory says little about the network; and a tie then gives an empty theory, which " +
			"leaves precision and recall two of their three classes, and at most 0.667. The last row is loas " +
			"explain --local with no options, whose copies are blends of the two recipes and vary far more.",
		Labels:   []string{"Pairs", "Sample", "Method"},
		Measures: []grid.Measure{agreement, fidelityKept, precisionKept, recallKept, rulesKept, empty, proven},
		Conclude: func(o grid.Outcomes) grid.Conclusion {
			plot := report.Plot{
				Title: "Local fidelity against noise",
				X:     report.Axis{Label: "σ", Log: true},
				Y:     report.Axis{Label: "fidelity, without empty theories"},
			}
			for _, pairs := range paperSizes() {
				ours := s.series(o, fmt.Sprint(pairs, " copies"), fidelityKept, bySigma, noiseLevels(pairs))
				plot.Series = append(plot.Series, withPaper(ours, fidelityKept, published, noiseLevels(pairs))...)
			}
			hardest := s.row(local(indirect(8), 190, 1))
			return grid.Conclusion{
				Headline: fmt.Sprintf("At σ = 1 with 190 copies, which ILASP could not finish, local theories "+
					"agree on %s of the queries, and %.0f of %.0f are proven optimal.",
					english.Percent(o.Mean(hardest, agreement)),
					o.Total(hardest, proven), o.Total(hardest, fits)),
				Findings: []string{s.provenAmong(o, localSettings())},
				Plot:     &plot,
			}
		},
	}, localSettings()...)
}

func (s *survey) truthPart() grid.Part {
	settings := slices.Concat(globalSettings(), classifierSettings(), localSettings())
	return s.fill(grid.Part{
		Name: "truth", Title: "Ground-truth scores",
		Method: "Each theory against a reference built from the user's own ratings of the features that it " +
			"mentions, on the same test pairs. Components are translated back to the features that stand out in " +
			"them. Accuracy is one-against-rest, like fidelity. The category was not rated, so a theory of " +
			"categories alone has an empty reference, which calls every pair a tie.",
		Labels:   []string{"Experiment", "Pairs", "Sample", "Method"},
		Measures: []grid.Measure{truthAgreement, truthAccuracy, truthPrecision, truthRecall},
	}, settings...)
}

func (s *survey) timePart() grid.Part {
	curve := func(features explain.Features) (settings []setting) {
		for _, pairs := range paperSizes() {
			settings = append(settings, global(features, pairs))
		}
		for _, pairs := range pcaSizes()[1:] {
			settings = append(settings, global(features, pairs).sampled(explain.Random))
		}
		return settings
	}
	curves := [][]setting{curve(noPCA()), curve(indirect(8)), curve(indirect(17))}
	settings := append(slices.Concat(curves...), setting{kind: globalKind})
	settings = slices.Concat(settings, classifierSettings(), localSettings())
	return s.fill(grid.Part{
		Name: "time", Title: "Time against size",
		Method: "Seconds for one theory on one thread, with sampling, PCA and testing but without the network's " +
			"answers. The paper's times are ILASP's, on another machine. These are the only figures that differ " +
			"between runs of one seed.",
		Labels:   []string{"Experiment", "Pairs", "Sample", "Method"},
		Measures: []grid.Measure{grid.Seconds(), proven},
		Conclude: func(o grid.Outcomes) grid.Conclusion {
			sizes := slices.Concat(paperSizes(), pcaSizes()[1:])
			plot := report.Plot{
				Title:   "Time for one global theory",
				Caption: "Dashed: ILASP, as the authors recorded it on their machine.",
				X:       report.Axis{Label: "training pairs", Log: true, Ticks: ticks(sizes...)},
				Y:       report.Axis{Label: "seconds", Log: true},
			}
			for _, curve := range curves {
				ours := s.series(o, curve[0].method(), grid.Seconds(), byPairs, curve)
				plot.Series = append(plot.Series, withPaper(ours, grid.Seconds(), published, curve)...)
			}
			return grid.Conclusion{Plot: &plot}
		},
	}, settings...)
}

func byPairs(t setting) float64 { return float64(t.pairs) }

func byLevels(t setting) float64 { return float64(t.levels) }

func bySigma(t setting) float64 { return t.sigma }
