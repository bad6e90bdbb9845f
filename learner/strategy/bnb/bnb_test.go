package bnb

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
	"github.com/loas/loas/learner/strategytest"
)

func TestMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, Strategy{}, strategytest.Config{})
}

// alwaysLong treats every problem as a long one, so that small ones reach the threads and raiseBound.
type alwaysLong struct{ Strategy }

func (alwaysLong) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	return search(ctx, p, run, pacing{quick: 0, long: 1})
}

func TestLongSearchMatchesExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, alwaysLong{}, strategytest.Config{Tasks: 600, Seed: 1})
}

// plainOptimum is the recurrence in the package's doc, with no bound.
func plainOptimum(p *learner.Problem) int64 {
	penalty := func(a, b bitset.Set) (sum int64) {
		for i := range a.All() {
			if b.Has(i) && p.Orderings[i].Hard() {
				return learner.Infinite
			} else if b.Has(i) {
				sum += p.Orderings[i].Penalty
			}
		}
		return sum
	}
	type state struct {
		open  [2]uint64
		level int
	}
	tieFails := p.TieFails()
	known := map[state]int64{}
	var solve func(open bitset.Set, level int) int64
	solve = func(open bitset.Set, level int) int64 {
		key := state{[2]uint64{open[0], open[len(open)-1]}, level}
		best, ok := known[key]
		if ok {
			return best
		}
		under := func(o learner.Outcome) int64 {
			rest := open.Clone()
			rest.AndNot(o.Decided)
			return penalty(open, o.Wrong) + solve(rest, level+1)
		}
		if level == len(p.Levels) {
			best = penalty(open, tieFails)
		} else {
			best = under(p.EmptyOutcome(level))
			for c, outcome := range p.Outcomes(level) {
				if p.Candidates[c].Allows(level) {
					best = min(best, p.Candidates[c].Length+under(outcome))
				}
			}
		}
		known[key] = min(best, learner.Infinite)
		return known[key]
	}
	return solve(bitset.Full(len(p.Orderings)), 0)
}

// deepProblem has more levels and sparser candidates than exhaustive search can take. With several
// kinds, each candidate favours examples of one kind, which makes families.
func deepProblem(rng *rand.Rand) *learner.Problem {
	p := &learner.Problem{Examples: 20 + rng.IntN(30)}
	costs := func(kind, kinds int) []int64 {
		costs := make([]int64, p.Examples)
		density := 0.1 + 0.4*rng.Float64()
		for e := kind; e < p.Examples; e += kinds {
			if rng.Float64() < density*float64(kinds) {
				costs[e] = -1 - rng.Int64N(2)
			}
		}
		return costs
	}
	background := rng.IntN(5) == 0
	tied := rng.IntN(5) == 0
	kinds := 1 + rng.IntN(2)*rng.IntN(6)
	for priority := 3 + rng.IntN(5); priority > 0; priority-- {
		level := learner.Level{Priority: priority}
		if background && rng.IntN(3) == 0 {
			level.Background = costs(0, 3)
		}
		p.Levels = append(p.Levels, level)
	}
	for range 7 + rng.IntN(4) {
		c := learner.Candidate{Length: rng.Int64N(4), Costs: costs(rng.IntN(kinds), kinds)}
		for level := range p.Levels {
			if tied && rng.IntN(3) > 0 {
				c.Levels = append(c.Levels, level)
			}
		}
		p.Candidates = append(p.Candidates, c)
		if kinds == 1 && rng.IntN(2) == 0 {
			c.Costs = slices.Clone(c.Costs)
			for e := range c.Costs {
				c.Costs[e] *= -1
			}
			p.Candidates = append(p.Candidates, c)
		}
	}
	heaviest := []int64{1, 4, 200}[rng.IntN(3)]
	hard := rng.IntN(4) == 0
	for range 20 + rng.IntN(108) {
		o := learner.Ordering{First: rng.IntN(p.Examples), Second: rng.IntN(p.Examples), Accept: learner.Less}
		o.Penalty = 1 + rng.Int64N(heaviest)
		if rng.IntN(8) == 0 {
			o.Accept = learner.Relation(1 + rng.IntN(6))
		}
		if hard && rng.IntN(30) == 0 {
			o.Penalty = 0
		}
		p.Orderings = append(p.Orderings, o)
	}
	return p
}

// exactOnly finds every improvement by the exact search, which local search would mostly forestall.
type exactOnly struct {
	Strategy
	t       *testing.T
	optimum int64
}

func (u exactOnly) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	sh, err := newShared(ctx, p, run)
	if err != nil {
		return err
	}
	s := sh.newSearcher(ctx)
	s.ceiling = sh.target()
	want := min(u.optimum, sh.table.Hard) - sh.table.Floor
	// Limits near the optimum are where a bound that is slightly too high shows.
	for _, limit := range []int64{want / 2, want, want + 1} {
		got := s.solve(s.path[0], sh.levels, limit)
		if u.optimum < sh.table.Hard && got > want || got < min(want, limit) {
			u.t.Errorf("limit %d gives %d, but the optimum is %d", limit, got, want)
		}
	}
	return nil
}

func TestDeepListsMatchPlainRecurrence(t *testing.T) {
	for seed := range uint64(1200) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := deepProblem(rand.New(rand.NewPCG(seed, 7)))
			want := plainOptimum(p)
			solve := func(s learner.Strategy, threads int) *learner.Result {
				r, err := learner.Solve(t.Context(), p, learner.Options{Strategy: s, Threads: threads})
				if err != nil {
					t.Fatal(err)
				}
				return r
			}
			solve(exactOnly{t: t, optimum: want}, 1)
			one, many := solve(alwaysLong{}, 1), solve(alwaysLong{}, 4)
			for _, r := range []*learner.Result{solve(Strategy{}, 1), one, many} {
				if r.Score != want || r.LowerBound != want {
					t.Errorf("score %d and bound %d, want %d", r.Score, r.LowerBound, want)
				}
			}
			if !slices.Equal(one.Hypothesis, many.Hypothesis) {
				t.Errorf("one thread gives %v and four give %v", one.Hypothesis, many.Hypothesis)
			}
		})
	}
}

func TestMoreFamiliesThanTheLimit(t *testing.T) {
	// Each candidate mends one ordering of its own, so the best list takes the dearest.
	const n, levels = 3 * maxFamilies, 5
	p := &learner.Problem{Examples: n + 1}
	want := int64(levels)
	for i := range n {
		costs := make([]int64, n+1)
		costs[i] = -1
		p.Candidates = append(p.Candidates, learner.Candidate{Length: 1, Costs: costs})
		o := learner.Ordering{First: i, Second: n, Accept: learner.Less, Penalty: int64(2 + i)}
		p.Orderings = append(p.Orderings, o)
		if i < levels {
			p.Levels = append(p.Levels, learner.Level{Priority: levels - i})
		}
		if i < n-levels {
			want += int64(2 + i)
		}
	}
	opts := learner.Options{Strategy: exactOnly{t: t, optimum: want}}
	if _, err := learner.Solve(t.Context(), p, opts); err != nil {
		t.Fatal(err)
	}
}

func TestFullMemoForgetsButNeverLies(t *testing.T) {
	var m memo
	// All these keys have one home slot, so most are evicted.
	key := func(i int) fingerprint { return fingerprint{1, uint64(i) << 32} }
	for i := range 200 {
		m.put(key(i), 2+i%5, bound{int64(i), true})
	}
	kept := 0
	for i := range 200 {
		if got := m.get(key(i), 2+i%5, false); got == (bound{int64(i), true}) {
			kept++
		} else if got != (bound{}) {
			t.Errorf("state %d has bound %v", i, got)
		}
	}
	if kept != window {
		t.Errorf("it kept %d states, want %d", kept, window)
	}
}
