package learner

import (
	"context"
	"sync"

	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/bitset"
)

// Outcome is what one level does to the orderings that reach it in a tie.
// Orderings that are not Fixed are in neither set.
type Outcome struct {
	Decided bitset.Set // the two costs differ
	Wrong   bitset.Set // and not in a way that the ordering accepts
}

type outcomeCache struct {
	mu      sync.Mutex
	byLevel map[int][]Outcome
}

// plainLevel stands in the cache for every level without background costs.
const plainLevel = -1

// Outcomes returns, by candidate, the outcome of a level that holds only that
// candidate and the background. All levels without background costs share one
// result. Callers must not change it.
func (p *Problem) Outcomes(level int) []Outcome {
	outcomes, _ := p.OutcomesContext(context.Background(), level) // fails only when cancelled
	return outcomes
}

// OutcomesContext is Outcomes, but gives up when ctx ends. The first call for a
// level compares every candidate on every ordering, which can take seconds.
func (p *Problem) OutcomesContext(ctx context.Context, level int) ([]Outcome, error) {
	if p.Levels[level].Background == nil {
		level = plainLevel
	}
	return p.outcomes(ctx, level, 1)
}

// EmptyOutcome returns the outcome of a level that holds only the background.
func (p *Problem) EmptyOutcome(level int) Outcome {
	outcome := Outcome{bitset.New(len(p.Orderings)), bitset.New(len(p.Orderings))}
	if costs := p.Levels[level].Background; costs != nil {
		p.newComparer().fill(outcome, costs)
	}
	return outcome
}

// TieFails returns the orderings that are uncovered if no level decides them.
func (p *Problem) TieFails() bitset.Set {
	set := bitset.New(len(p.Orderings))
	for i, o := range p.Orderings {
		if !o.Accept.Has(Equal) {
			set.Add(i)
		}
	}
	return set
}

func (p *Problem) outcomes(ctx context.Context, level, threads int) ([]Outcome, error) {
	p.cache.mu.Lock()
	defer p.cache.mu.Unlock()
	if outcomes, ok := p.cache.byLevel[level]; ok {
		return outcomes, nil
	}
	words := bitset.Words(len(p.Orderings))
	store := make(bitset.Set, 2*words*len(p.Candidates))
	outcomes := make([]Outcome, len(p.Candidates))
	comparer := p.newComparer()
	threads = parallel.Worth(threads, len(outcomes)*len(p.Orderings))
	err := parallel.For(ctx, threads, len(outcomes), func(_, c int) error {
		costs := p.Candidates[c].Costs
		if level != plainLevel {
			costs = append([]int64{}, costs...)
			for e, cost := range p.Levels[level].Background {
				costs[e] += cost
			}
		}
		both := store[2*c*words:]
		outcomes[c] = Outcome{both[:words:words], both[words : 2*words : 2*words]}
		comparer.fill(outcomes[c], costs)
		return nil
	})
	if err != nil {
		return nil, err
	}
	p.cache.put(level, outcomes)
	return outcomes, nil
}

func (c *outcomeCache) put(level int, outcomes []Outcome) {
	if c.byLevel == nil {
		c.byLevel = map[int][]Outcome{}
	}
	c.byLevel[level] = outcomes
}

// comparer holds the orderings in the form that fill streams through.
type comparer struct {
	pairs             [][2]int32
	lessOK, greaterOK bitset.Set
}

func (p *Problem) newComparer() comparer {
	n := len(p.Orderings)
	c := comparer{make([][2]int32, n), bitset.New(n), bitset.New(n)}
	for i, o := range p.Orderings {
		if p.Fixed(o) {
			c.pairs[i] = [2]int32{int32(o.First), int32(o.Second)}
		}
		if o.Accept.Has(Less) {
			c.lessOK.Add(i)
		}
		if o.Accept.Has(Greater) {
			c.greaterOK.Add(i)
		}
	}
	return c
}

func (c comparer) fill(out Outcome, costs []int64) {
	for w := range out.Decided {
		block := c.pairs[w*64 : min(w*64+64, len(c.pairs))]
		// Sign bits are shifted in from the top, with no branch to mispredict.
		const sign = 1 << 63
		var less, greater uint64
		for _, pair := range block {
			difference := costs[pair[0]] - costs[pair[1]]
			less = less>>1 | uint64(difference)&sign
			greater = greater>>1 | uint64(-difference)&sign
		}
		less >>= 64 - len(block)
		greater >>= 64 - len(block)
		out.Decided[w] = less | greater
		out.Wrong[w] = less&^c.lessOK[w] | greater&^c.greaterOK[w]
	}
}
