// Package scorecard searches for a few rules on one level, with small integer
// weights, whose summed costs order pairs of items as labelled.
//
// Counting wrong pairs gives a search nothing to follow, so the bodies are
// chosen under a smooth surrogate, a logistic model of the difference in cost:
// first greedily, then by exchanges. Its real weights are then rounded and
// polished against the true score, which is length plus penalties.
package scorecard

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/table/internal/body"
)

// Options steer Search.
type Options struct {
	MaxRules int
	Work     int64 // roughly in arithmetic operations; the greedy pass always ends
	Seed     uint64
	Threads  int
	Start    []body.Body
	Curve    bool // also look for the best card of each smaller size
}

// Card is a set of rules with its score.
type Card struct {
	Rules []body.Rule // by falling influence, all on level 1
	Score int64
}

const (
	// chains is how many searches run side by side. It is fixed, so that the
	// result does not depend on the number of threads.
	chains = 2
	// scans is how many looks for a new rule the work is shared between, if it
	// does not stretch to whole ones.
	scans = 700
)

// Search returns a card with at most k rules for each k, from the empty card to
// the best that it found. Those between are worth little without Options.Curve.
// If ctx ends, it rounds what it has.
func Search(ctx context.Context, table *body.Table, pairs []body.Pair, opts Options) []Card {
	d := newData(ctx, table, pairs)
	first := newChain(d, opts, 0)
	greedy := first.grow(ctx, first.fitted(ctx, d.usable(opts.Start, opts.MaxRules)), nil)
	best := []*model{greedy}
	if share := (opts.Work - first.spent) / chains; share > 0 {
		best = make([]*model, chains)
		// Neither the context nor the chains can fail.
		_ = parallel.For(context.WithoutCancel(ctx), opts.Threads, chains, func(_, i int) error {
			best[i] = newChain(d, opts, uint64(i+1)).exchange(ctx, greedy, share)
			return nil
		})
	}
	return first.cards(ctx, slices.MinFunc(best, compareModels), opts.Curve)
}

// chain is one thread's annealing chain, with its scratch space.
type chain struct {
	*data
	maxRules int
	scanWork int64 // what one look for a new rule may cost
	rng      *rand.Rand
	spent    int64
	scanner

	costs, rows []float64 // by item, and by item and term
	made, spare []*model  // while made is nil, memory is left to the collector
}

func newChain(d *data, opts Options, stream uint64) *chain {
	return &chain{
		data:     d,
		maxRules: opts.MaxRules,
		scanWork: opts.Work / scans,
		rng:      rand.New(rand.NewPCG(opts.Seed, stream)),
		costs:    make([]float64, d.table.Items),
	}
}

// grow adds the most promising rule that is not banned, while that pays for
// its length.
func (c *chain) grow(ctx context.Context, m *model, banned []body.Body) *model {
	for len(m.terms) < c.maxRules && ctx.Err() == nil {
		next := c.extend(ctx, m, banned)
		if next == nil || next.objective() >= m.objective() {
			break
		}
		m = next
	}
	return m
}

// exchange anneals: it takes a few rules out and puts the best others in, and
// accepts a worse model less often as the work runs out.
func (c *chain) exchange(ctx context.Context, start *model, work int64) *model {
	const (
		initialTemperature = 0.75
		leastProgress      = 0.05
	)
	best, current := start, start
	c.made = []*model{}
	// A small table has few models to go through.
	patience := 10 * len(c.bases) * (len(start.terms) + 1)
	for idle := 0; c.spent < work && idle < patience && ctx.Err() == nil; idle++ {
		next := c.neighbour(ctx, current)
		// Chance alone moves a sum of losses by about its square root.
		temperature := initialTemperature * math.Sqrt(max(current.loss, 0)) * (1 - float64(c.spent)/float64(work))
		if next.objective()-current.objective() < temperature*c.rng.ExpFloat64() {
			current = next
		}
		if current.objective() < best.objective()-leastProgress {
			best = current
			idle = 0
		}
		c.keepOnly(best, current)
	}
	return best
}

// neighbour bans one rule that it takes out, so as not to return m itself.
func (c *chain) neighbour(ctx context.Context, m *model) *model {
	if len(m.terms) == 0 {
		// Two rules may pay where neither does alone.
		if next := c.extend(ctx, m, nil); next != nil {
			return c.prune(ctx, c.grow(ctx, next, nil))
		}
		return m
	}
	c.removed = c.removed[:0]
	for len(c.removed) == 0 || len(m.terms) > 0 && ctx.Err() == nil && c.rng.IntN(4) == 0 {
		i := c.rng.IntN(len(m.terms))
		c.removed = append(c.removed, m.terms[i].body)
		m = c.without(ctx, m, i)
	}
	return c.prune(ctx, c.grow(ctx, m, c.removed[:1]))
}

// prune drops the weakest rule while it does not pay for its length.
func (c *chain) prune(ctx context.Context, m *model) *model {
	for len(m.terms) > 0 && ctx.Err() == nil {
		i, rise := c.weakest(m)
		if rise > 0 {
			break
		}
		smaller := c.without(ctx, m, i)
		if smaller.objective() > m.objective() {
			break
		}
		m = smaller
	}
	return m
}
