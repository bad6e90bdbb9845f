package explain

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/table"
)

// LocalOptions steer a local explanation. The zero value gives the defaults,
// among them a scorecard in the paper's bias.
type LocalOptions struct {
	Options
	// Sigma, if positive, asks for the paper's copies of the query: Gaussian noise
	// of this size on every cell, and numbers counted in steps of Sigma. By default
	// the copies are blends, in which each item takes some cells from the other.
	Sigma float64
	// Pairs is how many copies to train on; 0 means DefaultLocalPairs.
	Pairs int
	// QueryOnly tests on the query alone, as the paper does, and on no other copies.
	QueryOnly bool
}

// DefaultLocalPairs is how many copies a local theory is fitted to by default.
const DefaultLocalPairs = 150

const (
	localTestPairs = 100
	// Items with fewestDifferences have over a hundred pairs of blends.
	fewestDifferences = 4
	// maxLocalPairs is lower than MaxPairs because each copy is two more items.
	maxLocalPairs = 100_000
	// maxLocalCells keeps the copies of a wide table within about a gigabyte.
	maxLocalCells = 40_000_000
	// minSigma and maxSigma keep everyday numbers, in steps of Sigma, exact in a float.
	minSigma, maxSigma = 1e-9, 1e9
)

// Query is the pair that a local explanation is about. Its items are rows 0
// and 1 of Explanation.Items.
type Query struct {
	Pair
	FirstID, SecondID string
	Model, Theory     table.Label // the two answers
	Sigma             float64     // as in LocalOptions

	items *table.Items // the user's
}

func (o LocalOptions) check() error {
	switch {
	case o.Sigma != 0 && (math.IsNaN(o.Sigma) || o.Sigma < minSigma || o.Sigma > maxSigma):
		return fmt.Errorf("a sigma of %g is outside %g to %g", o.Sigma, minSigma, maxSigma)
	case o.Pairs < 0 || o.Pairs > maxLocalPairs:
		return fmt.Errorf("%d pairs is outside 1 to %d for a local explanation", o.Pairs, maxLocalPairs)
	}
	return o.Options.check()
}

// Local explains the model around one pair. The theory is fitted to altered
// copies of the query, nearer ones weighing more, and never to the query itself.
func (e *Explainer) Local(ctx context.Context, query Pair, opts LocalOptions) (*Explanation, error) {
	began := time.Now()
	if err := cmp.Or(opts.check(), e.checkRows([]Pair{query})); err != nil {
		return nil, err
	}
	opts.Fit.Model = cmp.Or(opts.Fit.Model, table.Scorecard)
	opts.Fit.Quick = opts.Fit.Effort <= 1
	random := opts.random(forNeighbours, query.First, query.Second)
	around := neighbourhood{Explainer: e, query: query, sigma: opts.Sigma, random: random}
	// A few scores say as much as many labels, and cells from other rows would blur the proportions.
	around.blendsOnly = e.scorer != nil && around.differences() >= fewestDifferences
	if e.scorer == nil || around.blendsOnly || opts.Sigma > 0 {
		// A column of a blend has two values, so thresholds would only fit the noise.
		opts.Fit.Bias = cmp.Or(opts.Fit.Bias, table.Paper)
	}
	s, asked, err := e.localSample(ctx, around, opts)
	if err == nil {
		err = e.addScores(ctx, s, opts.Fit)
	}
	if err != nil {
		return nil, err
	}
	x, err := e.fit(ctx, s, opts.Options)
	if err != nil {
		return nil, err
	}
	x.Query = &Query{
		Pair:     query,
		FirstID:  e.items.ID(query.First),
		SecondID: e.items.ID(query.Second),
		Model:    asked.Label,
		Sigma:    opts.Sigma,
		items:    e.items,
	}
	return x, x.measure(ctx, opts.Options, began)
}

// localSample has the query in rows 0 and 1, and each copy in the next two.
func (e *Explainer) localSample(
	ctx context.Context, around neighbourhood, opts LocalOptions,
) (s *sample, asked table.Pair, err error) {
	training := cmp.Or(opts.Pairs, DefaultLocalPairs)
	testing := localTestPairs
	if opts.QueryOnly {
		testing = 0
	}
	if 2*(training+testing)*len(e.columns) > maxLocalCells {
		return nil, asked, fmt.Errorf("%d copies of a pair with %d columns are more than %d cells",
			training+testing, len(e.columns), maxLocalCells)
	}
	rows, distances, err := around.draw(ctx, training+testing)
	if err != nil {
		return nil, asked, err
	}
	if len(distances) < min(2, training+testing) {
		return nil, asked, fmt.Errorf("the table has too few different values to make copies of %q and %q",
			e.items.ID(around.query.First), e.items.ID(around.query.Second))
	}
	pairs := make([]Pair, len(rows)/2)
	for i := range pairs {
		pairs[i] = Pair{2 * i, 2*i + 1}
	}
	labelled, err := e.label(ctx, rows, pairs)
	if err != nil {
		return nil, asked, err
	}
	asked, copies := labelled[0], labelled[1:]
	order := around.random.Perm(len(copies))
	training = max(1, len(copies)*training/(training+testing))
	s = &sample{rows: rows, ids: copyIDs(len(rows)), scales: []Scale{Order}, local: true, step: opts.Sigma}
	var trainingDistances []int
	for _, i := range order[:training] {
		s.train = append(s.train, copies[i])
		trainingDistances = append(trainingDistances, distances[i])
	}
	for i, penalty := range reversedRanks(trainingDistances) {
		s.train[i].Penalty = penalty
	}
	for _, i := range order[training:] {
		s.test = append(s.test, copies[i])
	}
	if opts.QueryOnly {
		s.test = []table.Pair{asked}
	}
	return s, asked, nil
}

// copyIDs names the query a0 and b0, its first copy a1 and b1, and so on.
func copyIDs(n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = [...]string{"a", "b"}[i%2] + strconv.Itoa(i/2)
	}
	return ids
}

// reversedRanks gives the farthest of k distinct distances 1, and the nearest k.
func reversedRanks(distances []int) []int {
	distinct := slices.Compact(slices.Sorted(slices.Values(distances)))
	ranks := make([]int, len(distances))
	for i, d := range distances {
		at, _ := slices.BinarySearch(distinct, d)
		ranks[i] = len(distinct) - at
	}
	return ranks
}

// Locals explains many queries in parallel. It yields, in order, what Local
// gives for each, and ends after the first error.
func (e *Explainer) Locals(ctx context.Context, queries []Pair, opts LocalOptions) iter.Seq2[*Explanation, error] {
	const queriesPerThread = 32 // in memory at once
	threads := opts.threads()
	opts.Fit.Threads = max(1, threads/max(1, len(queries)))
	return func(yield func(*Explanation, error) bool) {
		for chunk := range slices.Chunk(queries, queriesPerThread*threads) {
			done := make([]*Explanation, len(chunk))
			failure := parallel.For(ctx, threads, len(chunk), func(_, i int) error {
				x, err := e.Local(ctx, chunk[i], opts)
				if err == nil {
					done[i] = x
				}
				return err
			})
			for _, x := range done {
				if x == nil {
					yield(nil, failure)
					return
				}
				if !yield(x, nil) {
					return
				}
			}
		}
	}
}
