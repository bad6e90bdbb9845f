package resumes

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/loas/loas/experiments/grid"
	"github.com/loas/loas/experiments/report"
	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner/table"
)

const (
	mostAttributes = 10
	poolSize       = 200
	trainingPairs  = 1000
	repeats        = 5
)

func growth(seed uint64) grid.Part {
	part := grid.Part{
		Name: "growth", Title: "More attributes, and noise",
		Method: fmt.Sprintf("Each of %d repeats draws weights from 1 to 5, %d candidates and %d of their pairs, "+
			"and gives a share of the pairs a wrong label. loas fit learns a scorecard, which is tested on all "+
			"pairs of %[2]d other candidates, with their true labels. The listed space is how many rules the "+
			"thesis's method would need.",
			repeats, poolSize, trainingPairs),
		Labels:   []string{"Noise", "Attributes", "Listed space"},
		Measures: []grid.Measure{recovered, agreement, ruleCount, proven, grid.Seconds()},
	}
	var noises []string
	var sizes []float64
	for _, percent := range []int{0, 10, 20} {
		for attributes := 2; attributes <= mostAttributes; attributes += 2 {
			listedRules := fmt.Sprintf("%.0f", math.Pow(highest, float64(attributes)))
			row := grid.Row{Labels: []string{fmt.Sprint(percent, "%"), strconv.Itoa(attributes), listedRules}}
			for repeat := 1; repeat <= repeats; repeat++ {
				row.Cells = append(row.Cells, grid.Cell{
					Key:     fmt.Sprintf("growth-attributes%d-noise%d-repeat%d", attributes, percent, repeat),
					Subject: strconv.Itoa(repeat),
					Run: func(ctx context.Context) (grid.Outcome, error) {
						return grow(ctx, seed, attributes, percent, repeat)
					},
				})
			}
			part.Rows = append(part.Rows, row)
			noises = append(noises, row.Labels[0])
			sizes = append(sizes, float64(attributes))
		}
	}
	part.Conclude = func(o grid.Outcomes) grid.Conclusion {
		plot := report.Plot{
			Title: "Agreement on unseen candidates",
			X:     report.Axis{Label: "attributes"},
			Y:     report.Axis{Label: "agreement"},
		}
		for i, row := range part.Rows {
			if i == 0 || noises[i] != noises[i-1] {
				plot.Series = append(plot.Series, report.Series{Name: noises[i] + " noise"})
			}
			series := &plot.Series[len(plot.Series)-1]
			series.Points = append(series.Points, o.Point(sizes[i], row, agreement))
		}
		hardest := part.Rows[len(part.Rows)-1]
		return grid.Conclusion{
			Headline: fmt.Sprintf("With %s attributes and %s of the labels wrong, scorecards agree with the true "+
				"ranking on %s of unseen pairs, and %.0f of %d have the true weights.",
				hardest.Labels[1], hardest.Labels[0], english.Percent(o.Mean(hardest, agreement)),
				o.Total(hardest, recovered), repeats),
			Plot: &plot,
		}
	}
	return part
}

// grow uses the same weights, candidates and pairs at every level of noise.
func grow(ctx context.Context, seed uint64, attributes, percent, repeat int) (grid.Outcome, error) {
	stream := uint64(attributes<<16 | repeat) // one for each size and repeat
	random := rand.New(rand.NewPCG(seed, stream))
	draw := func() []float64 {
		values := make([]float64, attributes)
		for j := range values {
			values[j] = float64(1 + random.IntN(highest))
		}
		return values
	}
	train := pool{weights: draw()}
	for j := range attributes {
		train.attributes = append(train.attributes, fmt.Sprint("skill", j+1))
	}
	test := train
	for range poolSize {
		train.candidates = append(train.candidates, draw())
		test.candidates = append(test.candidates, draw())
	}
	pairs := train.pairs()
	random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	pairs = pairs[:trainingPairs]
	for i := range pairs[:trainingPairs*percent/100] {
		// One of the other two labels, counting round from -1 to 1.
		pairs[i].Label = (pairs[i].Label+2+table.Label(random.IntN(2)))%3 - 1
	}
	random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	return train.fit(ctx, pairs, table.Options{Model: table.Scorecard, Seed: seed}, test)
}
