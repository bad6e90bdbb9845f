package recipes

import (
	"fmt"
	"math"
	"strings"

	"github.com/loas/loas/experiments/explain"
	"github.com/loas/loas/experiments/grid"
	"github.com/loas/loas/experiments/report"
)

// The parts in this file are the paper's open ends. Their findings follow from the figures of each run.

const pairedMethod = " Differences are in points of agreement, user by user, with a 95% interval over users. " +
	"The users share the seed's random draws, so another seed may fall outside it."

// gain words a difference in agreement, such as "+1.2 ± 0.8".
func gain(d grid.Difference) string {
	if math.IsInf(d.Margin, 0) {
		return fmt.Sprintf("%+.1f", 100*d.Mean)
	}
	return fmt.Sprintf("%+.1f ± %.1f", 100*d.Mean, 100*d.Margin)
}

// gains compares a variant with its baseline at each size.
func (s *survey) gains(
	o grid.Outcomes,
	sizes []int,
	variant,
	baseline func(pairs int) setting,
) (text string, all []grid.Difference) {
	var pieces []string
	for _, pairs := range sizes {
		d := o.Difference(s.row(variant(pairs)), s.row(baseline(pairs)), onHeldOut)
		pieces = append(pieces, fmt.Sprintf("%s at %d pairs", gain(d), pairs))
		all = append(all, d)
	}
	return strings.Join(pieces, ", ") + ".", all
}

// bySize makes a setting of any size.
func bySize(features explain.Features, sampling explain.Sampling) func(pairs int) setting {
	return func(pairs int) setting { return global(features, pairs).sampled(sampling) }
}

// crossed lists every variant at each size.
func crossed(sizes []int, variants ...func(pairs int) setting) []setting {
	var settings []setting
	for _, pairs := range sizes {
		for _, variant := range variants {
			settings = append(settings, variant(pairs))
		}
	}
	return settings
}

func (s *survey) samplingPart() grid.Part {
	paper := bySize(noPCA(), explain.Clique)
	random := bySize(noPCA(), explain.Random)
	balanced := bySize(noPCA(), explain.Balanced)
	byMMD := bySize(noPCA(), explain.ByMMD)
	return s.fill(grid.Part{
		Name: "sampling", Title: "MMD, and other ways to sample",
		Method: "The paper's pairs among a few recipes, against as many pairs drawn at random, balanced by the " +
			"network's label, or chosen to have the least maximum mean discrepancy (MMD) to the network's training " +
			"pairs. No PCA." + pairedMethod,
		Labels:   []string{"Pairs", "Sample"},
		Measures: []grid.Measure{discrepancy, onHeldOut, agreement, precision, recall, proven},
		Conclude: func(o grid.Outcomes) grid.Conclusion {
			against := func(what string, variant, baseline func(int) setting) string {
				text, _ := s.gains(o, paperSizes(), variant, baseline)
				return what + ": " + text
			}
			return grid.Conclusion{Findings: []string{
				against("Random pairs against the paper's", random, paper),
				against("Balanced against random", balanced, random),
				against("Chosen by MMD against random", byMMD, random),
			}}
		},
	}, crossed(paperSizes(), paper, random, balanced, byMMD)...)
}

func (s *survey) chainPart() grid.Part {
	chained := bySize(explain.Features{Choice: explain.DirectThenIndirect, Components: 10}, explain.Clique)
	plain := bySize(indirect(8), explain.Clique)
	return s.fill(grid.Part{
		Name: "chain", Title: "Direct PCA feeding indirect",
		Method: "A theory over 10 components chooses the components, and a second theory is learned over the " +
			"features that stand out in those." + pairedMethod,
		Labels:   []string{"Pairs", "Method"},
		Measures: []grid.Measure{onHeldOut, agreement, columnCount, ruleCount, proven},
		Conclude: func(o grid.Outcomes) grid.Conclusion {
			text, _ := s.gains(o, paperSizes(), chained, plain)
			finding := "Direct feeding indirect against indirect PCA with 8 components: " + text
			return grid.Conclusion{Findings: []string{finding}}
		},
	}, crossed(paperSizes(), plain, bySize(direct(10), explain.Clique), chained)...)
}

func (s *survey) startPart() grid.Part {
	easy := local(indirect(8), 105, 0.1)
	hard := local(indirect(8), 190, 1)
	return s.fill(grid.Part{
		Name: "start", Title: "A global theory as the start for local ones",
		Method: "Each local search starts from the user's global theory for as many pairs. A search that ends in a " +
			"proof finds the same score from any start, so the start can only choose among equally good theories, " +
			"or help where the budget runs out." + pairedMethod,
		Labels:   []string{"Pairs", "Sample", "Start"},
		Measures: []grid.Measure{agreement, globalAlone, score, ruleCount, proven},
		Conclude: func(o grid.Outcomes) grid.Conclusion {
			var c grid.Conclusion
			for _, t := range []setting{easy, hard} {
				started := s.row(t.startedFromGlobal())
				plain := s.row(t)
				c.Findings = append(c.Findings, fmt.Sprintf(
					"At σ = %g with %d copies, the start changes agreement by %s, and the mean training score by "+
						"%+.2f.",
					t.sigma, t.pairs,
					gain(o.Difference(started, plain, agreement)), o.Difference(started, plain, score).Mean))
			}
			return c
		},
	}, easy, easy.startedFromGlobal(), hard, hard.startedFromGlobal())
}

func pcaSizes() []int { return []int{190, 1000, 4000} }

func (s *survey) pcaPart() grid.Part {
	var variants []func(int) setting
	for _, features := range []explain.Features{noPCA(), indirect(8), indirect(17), direct(10)} {
		variants = append(variants, bySize(features, explain.Random))
	}
	ours := setting{kind: globalKind}
	return s.fill(grid.Part{
		Name: "pca", Title: "Does PCA still help once time is no constraint?",
		Method: "The paper's model on random pairs, at its largest size and at sizes that ILASP cannot reach. The " +
			"networks' own inputs are principal components, which favours direct PCA; its rules speak of " +
			"components, not of features." + pairedMethod,
		Labels:   []string{"Pairs", "Method"},
		Measures: []grid.Measure{onHeldOut, agreement, columnCount, ruleCount, proven},
		Conclude: func(o grid.Outcomes) grid.Conclusion {
			sizes := pcaSizes()
			most := sizes[len(sizes)-1]
			plot := report.Plot{
				Title:   "Agreement against training pairs",
				Caption: "Means over users, on 1,000 unseen pairs.",
				X:       report.Axis{Label: "training pairs", Log: true, Ticks: ticks(sizes...)},
				Y:       report.Axis{Label: "agreement with the network"},
			}
			var c grid.Conclusion
			var verdicts []string
			for i, variant := range variants {
				name := variant(most).method()
				plot.Series = append(plot.Series, s.series(o, name, onHeldOut, byPairs, crossed(sizes, variant)))
				if i > 0 {
					text, all := s.gains(o, sizes, variant, variants[0])
					c.Findings = append(c.Findings, "PCA, "+name+", against none: "+text)
					largest := all[len(all)-1]
					verdicts = append(verdicts, fmt.Sprintf("%s %s (%s points)", name, verdict(largest), gain(largest)))
				}
			}
			level := o.Mean(s.row(ours), onHeldOut)
			plot.Series = append(plot.Series, report.Series{
				Name:   "loas default",
				Style:  report.Reference,
				Points: []report.Point{{X: float64(sizes[0]), Y: level}, {X: float64(most), Y: level}},
			})
			c.Headline = fmt.Sprintf("With %d pairs, against no PCA: %s.", most, strings.Join(verdicts, "; "))
			c.Plot = &plot
			return c
		},
	}, append(crossed(pcaSizes(), variants...), ours)...)
}

func verdict(d grid.Difference) string {
	switch {
	case !d.Clear():
		return "makes no clear difference"
	case d.Mean > 0:
		return "helps"
	}
	return "hurts"
}
