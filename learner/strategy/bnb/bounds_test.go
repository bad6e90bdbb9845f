package bnb

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/generate"
)

// inspector is a strategy that hands a test a searcher.
type inspector struct {
	Strategy
	inspect func(*searcher)
}

func (i inspector) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	sh, err := newShared(ctx, p, run)
	if err != nil {
		return err
	}
	s := sh.newSearcher(ctx)
	s.ceiling = sh.target()
	i.inspect(s)
	return nil
}

// A forced level can make a score worse, so a bound for more levels says nothing of fewer.
func TestBoundsForMoreLevelsDoNotLeakPastAForcedOne(t *testing.T) {
	for seed := range uint64(300) {
		p := deepProblem(rand.New(rand.NewPCG(seed, 8)))
		p.Levels[0].Background = p.Candidates[0].Costs
		inspect := func(s *searcher) {
			root := s.path[0]
			s.ceiling = unbounded
			want := s.solve(root, s.levels-1, unbounded)
			s.solve(root, s.levels, unbounded)
			if got := s.recall(root.key, s.levels-1).value; got > want {
				t.Errorf("seed %d: the memo has a bound of %d on a value of %d", seed, got, want)
			}
		}
		if _, err := learner.Solve(t.Context(), p, learner.Options{Strategy: inspector{inspect: inspect}}); err != nil {
			t.Fatal(err)
		}
	}
}

// A bound that is lost changes no score, so this counts work. The three proofs take 76 million
// units, 103 million without boundBySiblings, and 122 million without boundByOmission.
func TestBoundsSaveWork(t *testing.T) {
	const most = 90_000_000
	family, err := generate.Lookup("features")
	if err != nil {
		t.Fatal(err)
	}
	var work int64
	prove := func(s *searcher) {
		s.descend(nil)
		solveRoot([]*searcher{s}, learner.Infinite)
		work += s.meter.Total()
	}
	for seed := range uint64(3) {
		task, err := family.Task(200, seed).Parse()
		if err != nil {
			t.Fatal(err)
		}
		opts := learner.Options{Strategy: inspector{inspect: prove}, Work: most}
		result, err := learner.Learn(t.Context(), task, opts)
		if err != nil || result.Status != learner.Optimal {
			t.Fatalf("seed %d: got %+v, %v", seed, result, err)
		}
	}
	if work > most {
		t.Errorf("the proofs took %d units of work, want at most %d", work, most)
	}
}
