// Package explain describes a black-box preference model with weak constraints.
//
// An [Explainer] asks the model about pairs of items, fits a theory to its
// answers or scores, and measures the theory on items that it was not fitted to.
// [Explainer.Global] describes the model over a whole table, and
// [Explainer.Local] around one pair. The sampling and the uses of PCA in
// Fossemò et al. (arXiv:2604.06838) are options. Results depend on the seed,
// and never on the number of threads.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"

	"github.com/loas/loas/internal/pca"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/oracle"
)

// Explainer explains one model on one table. It is safe for concurrent use.
type Explainer struct {
	items   *table.Items
	model   oracle.Oracle
	scorer  oracle.Scorer // nil for a model that gives only labels
	columns []oracle.Column
	rows    []oracle.Item

	// Each of these is built on first use.
	originals  func() []int // by row: the first row with the same cells
	standard   func() pca.Standardiser
	components func() (*components, error)
	similarity func() func(a, b int) float64
}

// New returns an explainer of a model that takes items as [Encode] gives them.
func New(items *table.Items, model oracle.Oracle) *Explainer {
	e := &Explainer{items: items, model: model, scorer: oracle.ScorerOf(model)}
	e.columns, e.rows = Encode(items)
	e.originals = sync.OnceValue(func() []int { return originals(e.rows) })
	e.standard = sync.OnceValue(func() pca.Standardiser { return newStandardiser(e.columns, e.rows) })
	e.components = sync.OnceValues(func() (*components, error) { return newComponents(e.standard(), e.rows) })
	e.similarity = sync.OnceValue(func() func(a, b int) float64 { return newSimilarity(e.standard(), e.rows) })
	return e
}

// Pair is two rows of the table.
type Pair struct{ First, Second int }

// Options are what global and local explanations share. The zero value gives
// the defaults.
type Options struct {
	// Fit steers the learner. Its Seed and Threads serve the whole explanation,
	// its Curve asks for Explanation.Curve, and its Start may be a global theory
	// from which to start a local one.
	Fit      table.Options
	Features Features
	// Resamples is how many more theories to fit, each to a part of the training
	// pairs, in order to see which rules recur.
	Resamples int
}

// MaxResamples already gives a rule's stability to within three points.
const MaxResamples = 1000

func (o Options) check() error {
	if o.Resamples < 0 || o.Resamples > MaxResamples {
		return fmt.Errorf("%d resamples is outside 0 to %d", o.Resamples, MaxResamples)
	}
	return o.Features.check()
}

func (o Options) threads() int { return cmp.Or(o.Fit.Threads, runtime.GOMAXPROCS(0)) }

// random gives the generator for one purpose, so that no draw shifts another.
func (o Options) random(purpose ...int) *rand.Rand {
	var stream uint64
	for _, p := range purpose {
		stream = mix(stream, uint64(p))
	}
	return rand.New(rand.NewPCG(mix(0, o.Fit.Seed), stream))
}

// The purposes of random numbers.
const (
	forSampling = iota
	forNeighbours
	forResampling
	forTesting
	forProfiles
)

// mix folds a word into a hash, with the finaliser of SplitMix64.
func mix(hash, word uint64) uint64 {
	z := (hash + 0x9e3779b97f4a7c15) ^ word
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// fingerprint is the same for items with the same cells.
func fingerprint(item oracle.Item) uint64 {
	var hash uint64
	for _, x := range item {
		hash = mix(hash, math.Float64bits(x+0)) // adding zero clears the sign of -0
	}
	return hash
}

func originals(rows []oracle.Item) []int {
	first := make(map[uint64]int, len(rows))
	result := make([]int, len(rows))
	for i, row := range rows {
		key := fingerprint(row)
		if _, seen := first[key]; !seen {
			first[key] = i
		}
		result[i] = first[key]
	}
	return result
}

func (e *Explainer) checkRows(lists ...[]Pair) error {
	for _, pairs := range lists {
		for _, p := range pairs {
			if min(p.First, p.Second) < 0 || max(p.First, p.Second) >= len(e.rows) {
				return fmt.Errorf("a pair names rows %d and %d, but there are %d items", p.First, p.Second, len(e.rows))
			}
		}
	}
	return nil
}

// ask returns the model's answers, once it has checked them.
func (e *Explainer) ask(ctx context.Context, questions []oracle.Pair) ([]oracle.Label, error) {
	if len(questions) == 0 || ctx.Err() != nil {
		return nil, ctx.Err()
	}
	answers, err := e.model.Compare(ctx, questions)
	if err != nil {
		return nil, err
	}
	if len(answers) != len(questions) {
		return nil, fmt.Errorf("the model gave %d answers for %d pairs", len(answers), len(questions))
	}
	for _, answer := range answers {
		if answer < oracle.Second || answer > oracle.First {
			return nil, fmt.Errorf("the model answered %d, which is not 1, 0 or -1", answer)
		}
	}
	return answers, nil
}

// label asks the model about pairs of the given rows.
func (e *Explainer) label(ctx context.Context, rows []oracle.Item, pairs []Pair) ([]table.Pair, error) {
	questions := make([]oracle.Pair, len(pairs))
	for i, p := range pairs {
		questions[i] = oracle.Pair{First: rows[p.First], Second: rows[p.Second]}
	}
	answers, err := e.ask(ctx, questions)
	if err != nil {
		return nil, err
	}
	labelled := make([]table.Pair, len(pairs))
	for i, p := range pairs {
		labelled[i] = table.Pair{First: p.First, Second: p.Second, Label: answers[i]}
	}
	return labelled, nil
}

// Unlabelled returns the rows of each pair.
func Unlabelled(pairs []table.Pair) []Pair {
	result := make([]Pair, len(pairs))
	for i, p := range pairs {
		result[i] = Pair{p.First, p.Second}
	}
	return result
}
