package auto

import (
	"context"
	"testing"

	"github.com/loas/loas/learner"
)

// idler proves a bound, and then only counts the work that it is allowed.
type idler struct {
	Strategy
	bound, work int64
}

func (s *idler) Search(_ context.Context, _ *learner.Problem, run *learner.Run) error {
	for run.Prove(s.bound); run.Spend(10); {
		s.work += 10
	}
	return nil
}

type rivals struct {
	Strategy
	first, second idler
}

func (s *rivals) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	return searchPortfolio(ctx, p, run, 800, []member{
		{strategy: &s.first, share: 1, rival: true},
		{strategy: &s.second, share: 1, rival: true},
	})
}

func TestTheRivalWithTheHigherBoundGetsMostOfTheWork(t *testing.T) {
	s := &rivals{first: idler{bound: 1}, second: idler{bound: 2}}
	opts := learner.Options{Strategy: s, Work: 100_000}
	if _, err := learner.Solve(t.Context(), rareOptions(10, 30), opts); err != nil {
		t.Fatal(err)
	}
	if share := s.second.work / s.first.work; share < 6 || share > 8 {
		t.Errorf("they did %d and %d, want about 1 to 8", s.first.work, s.second.work)
	}
}
