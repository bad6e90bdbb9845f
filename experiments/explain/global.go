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
	// Pairs is how many pairs to train on. Zero means as many as help if
	// Sampling is Random, and otherwise the paper's 190.
	Pairs int
	// Reference is what a sample ByMMD should resemble, such as the pairs that
	// the model was trained on. By default it is the pairs of the whole table.
	Reference []Pair
	// Train and Test, where set, replace the sampled pairs. A test pair that is
	// also a training pair, in either direction, is left out.
	Train, Test []Pair
}

// Sampling is a way to choose the training pairs of a global explanation.
type Sampling int

const (
	// Random draws pairs from the whole table.
	Random Sampling = iota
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
	// maxMMDPairs bounds a choice whose time grows with the square of its size.
	maxMMDPairs = 5000
	// One pair in testShare is held out, up to maxTestPairs, which measure
	// agreement to within two points.
	testShare    = 5
	maxTestPairs = 2000
	// Balanced and ByMMD choose from poolFactor times as many pairs as they need.
	poolFactor = 20
	maxMMDPool = 2 * maxMMDPairs

	// A Random sample starts at firstPairs and doubles, up to mostPairs, while
	// that raises the agreement on validationPairs others by worthwhileGain.
	firstPairs      = 5000
	mostPairs       = 80_000
	validationPairs = 4000
	worthwhileGain  = 0.005
)

// Global explains the model over the whole table. If ctx ends while a theory
// is being fitted, the explanation is of the best one so far.
func (e *Explainer) Global(ctx context.Context, opts GlobalOptions) (*Explanation, error) {
	began := time.Now()
	if err := cmp.Or(opts.check(), e.checkRows(opts.Train, opts.Test, opts.Reference)); err != nil {
		return nil, err
	}
	opts.Fit = withEffort(opts.Fit, globalEffort)
	sampler := newPairSampler(e.originals(), opts.random(forSampling))
	s, err := e.drawSample(ctx, sampler, opts)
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
	if opts.Train == nil && opts.Sampling == Random && opts.Pairs == 0 {
		if err := e.grow(ctx, x, sampler, opts.Fit); err != nil && ctx.Err() == nil {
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
	case o.Sampling < Random || o.Sampling > ByMMD:
		return fmt.Errorf("there is no sampling %d", o.Sampling)
	case o.Sampling == ByMMD && o.Pairs > maxMMDPairs:
		return fmt.Errorf("a sample chosen by MMD has at most %d pairs, not %d", maxMMDPairs, o.Pairs)
	case o.Pairs < 0 || o.Pairs > MaxPairs:
		return fmt.Errorf("%d pairs is outside 1 to %d", o.Pairs, MaxPairs)
	}
	return o.Options.check()
}

func (e *Explainer) tableSample(train, test []table.Pair) *sample {
	ids := make([]string, e.items.Len())
	for i := range ids {
		ids[i] = e.items.ID(i)
	}
	return &sample{rows: e.rows, ids: ids, train: train, test: test}
}

func (e *Explainer) drawSample(ctx context.Context, sampler *pairSampler, opts GlobalOptions) (*sample, error) {
	const fewestItems = 3
	if len(sampler.distinct) < fewestItems {
		return nil, fmt.Errorf("an explanation needs at least %d different items, and the table has %d",
			fewestItems, len(sampler.distinct))
	}
	testSize := min(max(1, sampler.remaining()/testShare), maxTestPairs)
	fixed := opts.Train
	if fixed == nil && opts.Sampling == Clique {
		fixed = sampler.clique(cmp.Or(opts.Pairs, paperPairs))
	}
	for some := range slices.Chunk(fixed, firstPairs) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		sampler.remove(some)
	}
	held := slices.DeleteFunc(slices.Clone(opts.Test), func(p Pair) bool { return !sampler.available(p) })
	sampler.remove(held)
	if opts.Test == nil {
		held = sampler.draw(ctx, testSize)
	}
	if len(held) == 0 {
		return nil, cmp.Or(ctx.Err(), errNoTestPairs)
	}
	test, err := e.label(ctx, e.rows, held)
	if err != nil {
		return nil, err
	}
	var train []table.Pair
	if fixed != nil {
		train, err = e.label(ctx, e.rows, fixed)
	} else {
		train, err = e.drawTraining(ctx, sampler, opts)
	}
	if err == nil && len(train) == 0 {
		err = errors.New("no pair is left to train on")
	}
	return e.tableSample(train, test), err
}

func (e *Explainer) drawTraining(ctx context.Context, sampler *pairSampler, opts GlobalOptions) ([]table.Pair, error) {
	n := cmp.Or(opts.Pairs, paperPairs)
	switch opts.Sampling {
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
	n = cmp.Or(opts.Pairs, firstPairs)
	if opts.Pairs == 0 && sampler.remaining() <= 2*firstPairs {
		n = sampler.remaining() // cheaper than a second fit to learn whether the rest would help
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

// grow doubles the training pairs while that helps. It measures on pairs of its
// own, since a choice made on the test pairs would flatter the result.
func (e *Explainer) grow(ctx context.Context, x *Explanation, sampler *pairSampler, opts table.Options) error {
	validation, err := e.label(ctx, e.rows, sampler.draw(ctx, min(validationPairs, sampler.remaining()/testShare)))
	if err != nil || len(validation) == 0 {
		return err
	}
	before := x.Fit.Ranking.Confusion(validation).Agreement()
	for len(x.Train) < mostPairs && sampler.remaining() > 0 && before+worthwhileGain <= 1 {
		more, err := e.label(ctx, e.rows, sampler.draw(ctx, len(x.Train)))
		if err != nil {
			return err
		}
		train := slices.Concat(x.Train, more)
		opts.Model = x.Fit.Model
		opts.Start = x.Fit.Theory
		fit, err := table.Fit(ctx, x.Items, train, opts)
		if err != nil {
			return err
		}
		after := fit.Ranking.Confusion(validation).Agreement()
		if after > before {
			x.Train = train
			x.Fit = fit
		}
		if after < before+worthwhileGain {
			break
		}
		before = after
	}
	return nil
}

// inconsistent counts the pairs on which the model prefers something else when
// the two items change places.
func (e *Explainer) inconsistent(ctx context.Context, pairs []table.Pair) (int, error) {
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
