package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/loas/loas/learner/table"
)

// GlobalOptions steer a global explanation. The zero value gives the defaults.
type GlobalOptions struct {
	Options
	Sampling Sampling
	// Pairs is how many pairs to train on. Zero means 8,000 times the effort if
	// Sampling is Recombined or Random, and otherwise the paper's 190.
	Pairs int
	// Reference is what a sample ByMMD should resemble, such as the pairs that
	// the model was trained on. By default it is the pairs of the whole table.
	Reference []Pair
	// Train, where set, replaces the sampled pairs.
	Train []Pair
	// Test, where set, replaces the tests on unseen items. A test pair that is
	// also a training pair, in either direction, is left out.
	Test []Pair
	// Profiles asks for Explanation.Profiles.
	Profiles bool
}

// Sampling is a way to choose the training pairs of a global explanation.
type Sampling int

const (
	// Recombined draws pairs of the table's rows and of new items that each take their
	// cells from two rows. That parts the columns which go together in the table.
	Recombined Sampling = iota
	// Random draws pairs of the table's rows.
	Random
	// Clique is the paper's: all pairs among a few random items.
	Clique
	// Balanced has as many pairs of each label as the model's answers allow.
	Balanced
	// ByMMD has the least maximum mean discrepancy to the reference pairs.
	ByMMD
)

// MaxPairs is far more than a theory of readable size can make use of.
const MaxPairs = 1_000_000

const (
	paperPairs = 190
	// usualPairs is as many as a search for a scorecard looks at.
	usualPairs  = 8000
	fewestPairs = 500
	// maxMMDPairs bounds a choice whose time grows with the square of its size.
	maxMMDPairs = 5000
	// Balanced and ByMMD choose from poolFactor times as many pairs as they need.
	poolFactor = 20
	maxMMDPool = 2 * maxMMDPairs
)

// Global explains the model over the whole table. If ctx ends while a theory
// is being fitted, the explanation is of the best one so far.
func (e *Explainer) Global(ctx context.Context, opts GlobalOptions) (*Explanation, error) {
	began := time.Now()
	if err := cmp.Or(opts.check(), e.checkRows(opts.Train, opts.Test, opts.Reference)); err != nil {
		return nil, err
	}
	if opts.Pairs == 0 && (opts.Sampling == Recombined || opts.Sampling == Random) {
		opts.Pairs = int(min(max(usualPairs*cmp.Or(opts.Fit.Effort, 1), fewestPairs), MaxPairs))
	}
	s, err := e.drawSample(ctx, opts)
	if err != nil {
		return nil, err
	}
	inconsistent, err := e.inconsistent(ctx, s.test)
	if err != nil {
		return nil, err
	}
	x, err := e.fit(ctx, s, opts.Options)
	if err != nil {
		return nil, err
	}
	x.Inconsistent = inconsistent
	if opts.Profiles && x.Components == nil {
		x.Profiles, err = e.profiles(ctx, x, opts.Options)
		if err != nil && ctx.Err() == nil {
			return nil, err
		}
	}
	return x, x.measure(ctx, opts.Options, began)
}

// Labelled fits and measures a theory on pairs that have their labels already,
// such as people's own. It does not ask the model, which may be nil, so it
// takes Influential features to mean All.
func (e *Explainer) Labelled(ctx context.Context, train, test []table.Pair, opts Options) (*Explanation, error) {
	began := time.Now()
	if err := cmp.Or(opts.check(), e.checkRows(Unlabelled(train), Unlabelled(test))); err != nil {
		return nil, err
	}
	if opts.Features.Choice == Influential {
		opts.Features.Choice = All
	}
	sampler := newPairSampler(e.originals(), nil)
	sampler.remove(Unlabelled(train))
	trainedOn := func(p table.Pair) bool { return !sampler.available(Pair{p.First, p.Second}) }
	test = slices.DeleteFunc(slices.Clone(test), trainedOn)
	if len(test) == 0 {
		return nil, errNoTestPairs
	}
	x, err := e.fit(ctx, e.tableSample(train, test), opts)
	if err != nil {
		return nil, err
	}
	return x, x.measure(ctx, opts, began)
}

var errNoTestPairs = errors.New("no pair is left to test on: train on fewer")

func (o GlobalOptions) check() error {
	switch {
	case o.Sampling < Recombined || o.Sampling > ByMMD:
		return fmt.Errorf("there is no sampling %d", o.Sampling)
	case o.Sampling == ByMMD && o.Pairs > maxMMDPairs:
		return fmt.Errorf("a sample chosen by MMD has at most %d pairs, not %d", maxMMDPairs, o.Pairs)
	case o.Pairs < 0 || o.Pairs > MaxPairs:
		return fmt.Errorf("%d pairs is outside 1 to %d", o.Pairs, MaxPairs)
	}
	return o.Options.check()
}

func (e *Explainer) tableSample(train, test []table.Pair) *sample {
	s := &sample{rows: slices.Clip(e.rows), train: train, test: test, scales: []Scale{Order}}
	for row, original := range e.originals() {
		s.ids = append(s.ids, e.items.ID(row))
		s.parents = append(s.parents, [2]int{original, original})
	}
	return s
}

func (e *Explainer) drawSample(ctx context.Context, opts GlobalOptions) (s *sample, err error) {
	const fewestItems = 3
	sampler := newPairSampler(e.originals(), opts.random(forSampling))
	if len(sampler.distinct) < fewestItems {
		return nil, fmt.Errorf("an explanation needs at least %d different items, and the table has %d",
			fewestItems, len(sampler.distinct))
	}
	if n := len(sampler.distinct); n >= manyItems && opts.Test == nil {
		sampler = sampler.among(sampler.shuffled()[min(n/3, maxTestItems):])
	}
	fixed := opts.Train
	if fixed == nil && opts.Sampling == Clique {
		fixed = sampler.clique(cmp.Or(opts.Pairs, paperPairs))
	}
	s = e.tableSample(nil, nil)
	if opts.Test != nil {
		s.test, err = e.labelGiven(ctx, sampler, fixed, opts.Test)
		if err != nil {
			return nil, err
		}
	}
	if fixed != nil {
		s.train, err = e.label(ctx, e.rows, fixed)
	} else {
		s.train, err = e.drawTraining(ctx, s, sampler, opts)
	}
	if err == nil && len(s.train) == 0 {
		err = errors.New("no pair is left to train on")
	}
	if err == nil && opts.Test == nil {
		err = e.planTests(ctx, s, opts.Options)
	}
	if err != nil {
		return nil, err
	}
	return s, e.addScores(ctx, s, opts.Fit)
}

// labelGiven labels the test pairs that are not training pairs, and keeps the sampler from drawing them.
func (e *Explainer) labelGiven(ctx context.Context, sampler *pairSampler, train, test []Pair) ([]table.Pair, error) {
	for some := range slices.Chunk(train, usualPairs) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		sampler.remove(some)
	}
	held := slices.DeleteFunc(slices.Clone(test), func(p Pair) bool { return !sampler.available(p) })
	if len(held) == 0 {
		return nil, errNoTestPairs
	}
	sampler.remove(held)
	return e.label(ctx, e.rows, held)
}

func (e *Explainer) drawTraining(
	ctx context.Context, s *sample, sampler *pairSampler, opts GlobalOptions,
) ([]table.Pair, error) {
	n := cmp.Or(opts.Pairs, paperPairs)
	switch opts.Sampling {
	case Recombined:
		pairs := e.recombine(ctx, s, sampler, n)
		if e.scorer != nil {
			// Recombined items share cells, so a column that only breaks ties would seem to matter often.
			own := newPairSampler(e.originals(), sampler.random).among(sampler.distinct)
			var err error
			s.probes, err = e.label(ctx, e.rows, own.draw(ctx, maxTestPairs))
			if err != nil {
				return nil, err
			}
		}
		return e.label(ctx, s.rows, pairs)
	case Balanced:
		pool, err := e.label(ctx, e.rows, sampler.draw(ctx, min(n*poolFactor, MaxPairs)))
		return balance(pool, n), err
	case ByMMD:
		pool := sampler.draw(ctx, min(n*poolFactor, maxMMDPool))
		reference := opts.Reference
		if len(reference) == 0 {
			reference = pool
		}
		chosen, err := e.herd(ctx, pool, reference, n)
		if err != nil {
			return nil, err
		}
		return e.label(ctx, e.rows, chosen)
	}
	return e.label(ctx, e.rows, sampler.draw(ctx, n))
}

// balance takes n pairs from the pool, one of each label in turn.
func balance(pool []table.Pair, n int) []table.Pair {
	byLabel := map[table.Label][]table.Pair{}
	for _, p := range pool {
		byLabel[p.Label] = append(byLabel[p.Label], p)
	}
	var taken []table.Pair
	for turn := 0; len(taken) < min(n, len(pool)); turn++ {
		for _, label := range table.Labels() {
			if turn < len(byLabel[label]) && len(taken) < n {
				taken = append(taken, byLabel[label][turn])
			}
		}
	}
	return taken
}

// inconsistent counts the pairs on which the model prefers something else when
// the two items change places.
func (e *Explainer) inconsistent(ctx context.Context, pairs []table.Pair) (int, error) {
	if e.scorer != nil {
		return 0, nil
	}
	mirrors := make([]Pair, len(pairs))
	for i, p := range pairs {
		mirrors[i] = Pair{p.Second, p.First}
	}
	answers, err := e.label(ctx, e.rows, mirrors)
	count := 0
	for i, answer := range answers {
		if answer.Label != -pairs[i].Label {
			count++
		}
	}
	return count, err
}
