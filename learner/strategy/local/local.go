// Package local is an anytime search for every kind of problem. It proves nothing.
//
// It descends by exchanging one rule at a time until no exchange helps, then kicks the hypothesis
// and descends again, along a few paths at once, until it has long stopped finding better ones.
package local

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/internal/decisionlist"
)

const (
	// beamWidth is the number of paths. It is fixed so that the thread count changes no result.
	beamWidth = 4
	// DefaultPatience is about a second of work.
	DefaultPatience = 1_000_000_000
	// maxStaleRounds ends the search on a small problem, where patience would last far too long.
	maxStaleRounds = 50
	// meterBatch is short, since a whole descent on a small problem is.
	meterBatch = 1 << 15
)

// Strategy is the search. Its result depends only on the problem, the seed and the work budget.
type Strategy struct {
	// Patience is how much work (see learner.Run.Spend) it does without finding a better
	// hypothesis before it stops. Zero means DefaultPatience.
	Patience int64
}

// Name returns "local".
func (Strategy) Name() string { return "local" }

// Accepts takes every problem.
func (Strategy) Accepts(*learner.Problem) error { return nil }

// Search improves the best hypothesis that the run has.
func (s Strategy) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	start, _ := run.Best()
	// Lists are much the quickest to search, and they are hypotheses under MultiWC too.
	lists := p
	if p.MultiWC {
		lists = p.Clone()
		lists.MultiWC = false
	}
	starts := []learner.Hypothesis{start}
	if decisionlist.Accepts(lists) == nil {
		if p.MultiWC {
			start = nil
		}
		best, err := s.searchLists(ctx, lists, run, start)
		if err != nil || !p.MultiWC {
			return err
		}
		starts = append(starts, best)
	}
	_, err := s.iterate(ctx, run, starts, func(m *learner.Meter) climber { return newSetClimber(p, m, run.Seed) })
	return err
}

// A point is a hypothesis with a score in which a failed hard ordering is just a heavy penalty.
type point struct {
	rules    learner.Hypothesis // sorted
	score    int64
	solution bool // the score is the real one
}

// unscored is worse than the score of any point.
const unscored = 4 * learner.Infinite

// A climber moves among hypotheses. It belongs to one goroutine.
type climber interface {
	// climb kicks h, unless rng is nil, and descends from there until no exchange helps or its
	// meter stops it.
	climb(ctx context.Context, h learner.Hypothesis, rng *rand.Rand) (point, error)
}

// A path has a climber of its own, since what a climber remembers can change its work.
type path struct {
	climber
	meter *learner.Meter
	work  int64 // in the latest round
}

// iterate runs the beam from the starts, offers what it finds and returns the best.
func (s Strategy) iterate(
	ctx context.Context, run *learner.Run, starts []learner.Hypothesis, newClimber func(*learner.Meter) climber,
) (learner.Hypothesis, error) {
	var (
		paths     [beamWidth]path
		beam      []point
		best      = point{score: unscored}
		staleWork int64
		threads   = run.RepeatableThreads()
	)
	for _, h := range starts {
		beam = append(beam, point{rules: h})
	}
	for round, stale := 0, 0; stale < maxStaleRounds && staleWork < cmp.Or(s.Patience, DefaultPatience); round++ {
		if run.WorkLeft() == 0 || run.Closed() {
			break
		}
		reached := slices.Repeat([]point{{score: unscored}}, beamWidth)
		if round == 0 {
			reached = reached[:len(starts)]
		}
		err := parallel.For(ctx, threads, len(reached), func(_, i int) (err error) {
			p := &paths[i]
			if p.climber == nil {
				p.meter = run.NewMeter(ctx)
				p.meter.Batch = meterBatch
				p.climber = newClimber(p.meter)
			}
			var rng *rand.Rand
			if round > 0 {
				rng = rand.New(rand.NewPCG(run.Seed, uint64(round*beamWidth+i)))
			}
			before := p.meter.Total()
			reached[i], err = p.climb(ctx, beam[i%len(beam)].rules, rng)
			p.meter.Flush()
			p.work = p.meter.Total() - before
			if errors.Is(err, learner.ErrOutOfWork) {
				return nil
			}
			return err
		})
		stale++
		for i, at := range reached {
			staleWork += paths[i].work
			if at.solution {
				run.Offer(at.rules, at.score)
			}
			if at.score < best.score {
				best = at
				stale = 0
				staleWork = 0
			}
		}
		if err != nil {
			return nil, err
		}
		threads = parallel.Worth(run.RepeatableThreads(), int(min(paths[0].work, 1<<30)))
		beam = nextBeam(best, reached)
	}
	return best.rules, nil
}

// nextBeam keeps one path at the best point and lets the others wander from where they are, so
// that the search can cross worse ground.
func nextBeam(best point, reached []point) []point {
	slices.SortStableFunc(reached, func(a, b point) int { return cmp.Compare(a.score, b.score) })
	beam := append([]point{best}, reached...)
	beam = slices.CompactFunc(beam, func(a, b point) bool { return a.score == b.score })
	return beam[:min(len(beam), beamWidth)]
}
