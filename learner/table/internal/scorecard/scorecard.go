// Package scorecard searches for a few rules on one level, with small integer
// weights, whose summed costs order pairs of items as labelled.
//
// Counting wrong pairs gives a search nothing to follow, so the bodies are
// chosen under a smooth stand-in, a logistic model of the difference in cost:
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

// Pair asks that the sign of Second's cost minus First's be Label.
type Pair struct {
	First, Second int32
	Label         int32
	Penalty       int32
}

// Options steer Search.
type Options struct {
	MaxRules int
	Work     int64 // roughly in arithmetic operations; the greedy pass always ends
	Seed     uint64
	Threads  int
	Start    []body.Body
}

// Card is a set of rules with its score.
type Card struct {
	Rules []body.Rule // by falling influence, all on level 1
	Score int64
}

// chains is how many searches run side by side. It is fixed, so that the result
// does not depend on the number of threads.
const chains = 2

// Search returns, for each k, the best card that it found with at most k rules,
// up to the size of the best of all. If ctx ends, it rounds what it has.
func Search(ctx context.Context, table *body.Table, pairs []Pair, opts Options) []Card {
	d := newData(ctx, table, pairs)
	first := newChain(d, opts, 0)
	greedy := first.grow(ctx, first.fitted(d.usable(opts.Start, opts.MaxRules)), opts.MaxRules, nil)
	best := make([]*model, chains)
	share := (opts.Work - first.spent) / chains
	_ = parallel.For(context.WithoutCancel(ctx), opts.Threads, chains, func(_, i int) error {
		if best[i] = greedy; share > 0 {
			best[i] = newChain(d, opts, uint64(i+1)).exchange(ctx, greedy, share)
		}
		return nil
	})
	return first.cards(ctx, slices.MinFunc(best, compareModels))
}

// chain is one thread's search, with its scratch space.
type chain struct {
	*data
	maxRules int
	scanWork int64 // what one look for a new rule may cost
	rng      *rand.Rand
	spent    int64
	scanner
}

func newChain(d *data, opts Options, stream uint64) *chain {
	return &chain{
		data:     d,
		maxRules: opts.MaxRules,
		scanWork: opts.Work / int64(P[0]),
		rng:      rand.New(rand.NewPCG(opts.Seed, stream)),
	}
}

var P = [...]float64{500, 2, 0.02, 0.04, 8, 20, 1, 0.25, 16, 1}

// grow adds the most promising rule while that pays for its length. The first
// that it adds is none of the banned.
func (c *chain) grow(ctx context.Context, m *model, size int, banned []body.Body) *model {
	for len(m.terms) < size && ctx.Err() == nil {
		next := c.extend(ctx, m, banned)
		if next == nil || next.objective() >= m.objective() {
			break
		}
		m = next
	}
	return m
}

// exchange anneals: it takes a few rules out and puts the best ones in, or the
// other way round, and accepts a worse model less often as the work runs out.
func (c *chain) exchange(ctx context.Context, start *model, work int64) *model {
	best, current := start, start
	patience := 40 * (len(start.terms) + 1) * int(P[9]*10)
	for idle := 0; c.spent < work && idle < patience && ctx.Err() == nil; idle++ {
		next := c.neighbour(ctx, current)
		temperature := P[4] * math.Sqrt(current.loss) / 40 * (1 - float64(c.spent)/float64(work))
		if next.objective()-current.objective() < temperature*c.rng.ExpFloat64() {
			current = next
		}
		if current.objective() < best.objective()-tolerance {
			best, idle = current, 0
		}
	}
	return best
}

func (c *chain) neighbour(ctx context.Context, m *model) *model {
	changes := 1 + c.rng.IntN(2)*c.rng.IntN(3)
	if len(m.terms) == 0 || c.rng.Float64() < P[7] {
		for range changes {
			if next := c.extend(ctx, m, nil); next != nil {
				m = next
			}
		}
		return c.prune(m)
	}
	var removed []body.Body
	terms := slices.Clone(m.terms)
	for range min(changes, len(terms)) {
		i := c.rng.IntN(len(terms))
		removed, terms = append(removed, terms[i].body), slices.Delete(terms, i, i+1)
	}
	c.hints = append(c.hints[:0], removed...)
	return c.prune(c.grow(ctx, c.fit(terms), c.maxRules, removed[:1]))
}

// prune drops the weakest rule while there are too many or it does not pay.
func (c *chain) prune(m *model) *model {
	for len(m.terms) > 0 {
		i, rise := m.weakest()
		tooMany := len(m.terms) > c.maxRules
		if !tooMany && rise > 0 {
			break
		}
		smaller := c.without(m, i)
		if !tooMany && smaller.objective() > m.objective() {
			break
		}
		m = smaller
	}
	return m
}

// cards rounds m and each model on the way down from it to the empty one.
func (c *chain) cards(ctx context.Context, m *model) []Card {
	cards := make([]Card, len(m.terms)+1)
	empty := c.round(ctx, nil)
	for i := range cards {
		cards[i] = empty
	}
	for len(m.terms) > 0 {
		card := c.round(ctx, m.terms)
		for size := len(card.Rules); size < len(cards); size++ {
			if card.Score <= cards[size].Score {
				cards[size] = card
			}
		}
		if ctx.Err() != nil {
			break
		}
		i, _ := m.weakest()
		m = c.without(m, i)
	}
	return cards[:len(cards[len(cards)-1].Rules)+1]
}
