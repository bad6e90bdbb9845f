package strategytest

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/loas/loas/learner"
)

// BenchmarkWork reports, as ns/work, how long each strategy takes on one thread for a unit of the
// work that it counts. Strategies that take turns get equal time only if that is near 1 for all.
func (s Suite) BenchmarkWork(b *testing.B, strategies ...learner.Strategy) {
	s.eachProblem(b, func(b *testing.B, c Case, problem *learner.Problem) {
		for _, strategy := range strategies {
			b.Run("strategy="+strategy.Name(), func(b *testing.B) {
				counted := &countedStrategy{Strategy: strategy}
				for b.Loop() {
					s.searchOnce(b, c, func(ctx context.Context) (*learner.Result, error) {
						return learner.Solve(ctx, problem, learner.Options{Strategy: counted, Seed: 1, Threads: 1})
					})
				}
				b.ReportMetric(float64(counted.work)/float64(b.N), "work/op")
				b.ReportMetric(float64(counted.elapsed)/float64(max(counted.work, 1)), "ns/work")
			})
		}
	})
}

// countedStrategy adds up the time and the work of a strategy's searches.
type countedStrategy struct {
	learner.Strategy
	elapsed time.Duration
	work    int64
}

func (s *countedStrategy) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	began := time.Now()
	workLeft := run.WorkLeft()
	err := s.Strategy.Search(ctx, p, run)
	s.elapsed += time.Since(began)
	s.work += workLeft - run.WorkLeft()
	return err
}

// BenchmarkAgainst is Benchmark for one strategy, set against the rival that is quickest to a
// proof. It adds that rival's time as best-ns, and the ratio of the two as x-best. Both are absent
// if no rival ends within the limit.
func (s Suite) BenchmarkAgainst(b *testing.B, strategy learner.Strategy, rivals ...learner.Strategy) {
	s.eachProblem(b, func(b *testing.B, c Case, problem *learner.Problem) {
		best, found := s.quickestProof(b, problem, rivals)
		s.Measure(b, c, solving(problem, strategy))
		if found {
			b.ReportMetric(float64(best), "best-ns")
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(max(best, 1)), "x-best")
		}
	})
}

// quickestProof gives each strategy no longer than the best time so far.
func (s Suite) quickestProof(
	b *testing.B, problem *learner.Problem, strategies []learner.Strategy,
) (best time.Duration, found bool) {
	best = s.limit()
	for _, strategy := range strategies {
		began := time.Now()
		ctx, cancel := context.WithTimeout(b.Context(), best)
		result, err := solving(problem, strategy)(ctx)
		cancel()
		switch {
		case errors.Is(err, learner.ErrDeclined):
		case err != nil:
			b.Fatal(err)
		case proven(result):
			best = min(best, time.Since(began))
			found = true
		}
	}
	return best, found
}
