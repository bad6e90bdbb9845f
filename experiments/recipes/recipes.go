// Package recipes repeats the experiments of Fossemò et al., "Explaining Neural Networks in
// Preference Learning" (arXiv:2604.06838), on the survey that they published, and tries the open
// ends of that paper. Every theory comes from package explain.
package recipes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	dataset "github.com/loas/loas/examples/recipes"
	"github.com/loas/loas/experiments/grid"
	"github.com/loas/loas/experiments/report"
)

// Options choose how much of the grid to run. The zero value is all of it.
type Options struct {
	Seed uint64
	// Users are some of [Users].
	Users []int
	// Queries is how many pairs to explain locally for each user; 0 means DefaultQueries.
	Queries int
}

const (
	// DefaultQueries is the paper's number.
	DefaultQueries = 100
	maxQueries     = paperRecipes * (paperRecipes - 1) / 2
)

// New lays out the grid. Nothing is trained or fitted until it is run.
func New(ctx context.Context, opts Options) (*grid.Experiment, error) {
	opts.Queries = cmp.Or(opts.Queries, DefaultQueries)
	if opts.Queries < 1 || opts.Queries > maxQueries {
		return nil, fmt.Errorf("%d queries is outside 1 to %d", opts.Queries, maxQueries)
	}
	opts.Users = slices.Compact(slices.Sorted(slices.Values(opts.Users)))
	if len(opts.Users) == 0 {
		opts.Users = Users()
	}
	for _, id := range opts.Users {
		if !slices.Contains(Users(), id) {
			return nil, fmt.Errorf("there is no user %d; choose from %s", id, listed(Users()))
		}
	}
	s, err := readSurvey(ctx, opts)
	if err != nil {
		return nil, err
	}
	return &grid.Experiment{
		Name:    "recipes",
		Title:   "Explaining networks of recipe preferences",
		Subject: "user",
		Seed:    opts.Seed,
		Preface: []report.Block{report.Text(fmt.Sprintf(preface, listed(opts.Users)))},
		Parts: []grid.Part{
			s.networksPart(), s.sweepPart(), s.globalPart(), s.classifierPart(), s.localPart(), s.truthPart(),
			s.samplingPart(), s.chainPart(), s.startPart(), s.pcaPart(), s.timePart(),
		},
		Closing: []report.Section{
			{Title: "Where ours cannot be the same", Blocks: []report.Block{differences()}},
			{Title: "Credit", Blocks: []report.Block{report.Text(dataset.Credit), report.Text(figuresCredit)}},
		},
	}, nil
}

func listed(numbers []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
}

const preface = "Each figure is a mean ± its standard deviation over users %s; the paper's mean over all ten is " +
	"below it. Agreement is the share of test pairs that get the black box's label. The paper's fidelity is (1 + 2 " +
	"× agreement) / 3, and the agreement shown for the paper follows from that. Precision and recall are " +
	"unweighted means over the three labels. A theory is proven if no other of its bias has a lower score; each " +
	"search has a fixed budget of work, and the default's scorecards are searched without a proof."

const figuresCredit = "The paper's figures are from Fossemò, Mignosi, Placidi, Raggioli, Spezialetti and D'Asaro: " +
	"the networks' from the text of arXiv:2604.06838, and the rest from the statistics files in " +
	"github.com/DanieleF198/2GigOfGialloZafferano."

func differences() report.List {
	return report.List{
		"The networks are other networks: the same layers, but trained with Adam for 50 epochs, on 157 pairs that " +
			"were split off before mirroring, and on the components of our columns. Every label that a theory " +
			"learns from differs accordingly.",
		"The paper's PCA ran on 47 columns, with ingredient classes that are not in the published table. Ours runs " +
			"on its 23 numbers and 5 categories, so indirect PCA keeps other features, and whole columns only.",
		"The global samples and test pairs are the paper's own. The split of each user's pairs and the local " +
			"queries are ours, drawn from the seed.",
		"Our local noise moves every column that the network sees, including those that PCA hides from the theory. " +
			"In the authors' samples, dropped features stay 0. The code of their Gaussian sampler was not " +
			"available, so the same σ may not be the same amount of noise.",
		"Equally good theories are common, and ILASP may return another than loas does.",
		"The paper's times are ILASP's on the authors' machine. Ours are from this run, on one thread for each theory.",
		"The authors' ground-truth scores, MMD values and ten-user means for direct PCA were not available to " +
			"compare with.",
	}
}
