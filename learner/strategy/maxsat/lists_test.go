package maxsat

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/internal/problemtest"
	"github.com/loas/loas/learner/strategy/bnb"
	"github.com/loas/loas/learner/strategy/cuts"
	"github.com/loas/loas/learner/strategytest"
	"github.com/loas/loas/solver/sat"
)

// coldStart is searchList with no local search before it, whose optimum would hide a false bound.
type coldStart struct{ relaxationWork int64 }

func (coldStart) Name() string { return "cold-start" }

func (coldStart) Accepts(p *learner.Problem) error {
	if !isSmallList(p) {
		return learner.ErrDeclined
	}
	return nil
}

func (s coldStart) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	return searchList(ctx, p, run, s.relaxationWork)
}

func TestListsMatchExhaustiveSearch(t *testing.T) {
	strategytest.Check(t, coldStart{relaxationWork: 0}, strategytest.Config{Tasks: 600, Seed: 3})
}

func TestListsAgreeWithBranchAndBound(t *testing.T) {
	for seed := range uint64(30) {
		p := problemtest.NoisyList(seed)
		rng := rand.New(rand.NewPCG(seed, 1))
		p.Orderings = p.Orderings[:20+rng.IntN(20)]
		want, err := learner.Solve(t.Context(), p, learner.Options{Strategy: bnb.Strategy{}})
		if err != nil {
			t.Fatal(err)
		}
		for _, work := range []int64{0, 20_000, relaxationWork} {
			got, err := learner.Solve(t.Context(), p, learner.Options{Strategy: coldStart{work}})
			if err != nil || got.Status != want.Status || got.Score != want.Score {
				t.Fatalf("seed %d, work %d: got %+v, %v; want %+v", seed, work, got, err, want)
			}
		}
	}
}

// packedOnly minimises the packed score under a relaxation that it spoils: the prices are wild, and
// the rules of an optimal list are fixed. It fails unless the result is that list's score.
type packedOnly struct{ coldStart }

func (packedOnly) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	relaxation, err := cuts.Relax(ctx, p, run.Fork(nil), relaxationWork, 0)
	if err != nil {
		return err
	}
	if err := (bnb.Strategy{}).Search(ctx, p, run); err != nil {
		return err
	}
	optimum, found := run.Best()
	if !found {
		return nil
	}
	for j, price := range []float64{-3, math.NaN(), 1e300, 7} {
		if j < len(relaxation.Clauses) {
			relaxation.Clauses[j].Price = price
		}
	}
	for c := range p.Candidates {
		used := slices.ContainsFunc(optimum, func(r learner.Rule) bool { return r.Candidate == c })
		relaxation.Fixed = append(relaxation.Fixed, cuts.Fixing{Var: c, Value: used})
	}
	solver := sat.New()
	meter := run.NewMeter(ctx)
	list := newSteps(&solver.Formula, p, meter)
	score, counts := list.packedScore(relaxation, rand.New(rand.NewPCG(1, 0)), meter)
	optimizer := solver.NewOptimizer(score, counts...)
	for event := sat.Searching; err == nil && event != sat.Optimum && event != sat.Exhausted; {
		event, err = optimizer.Step(ctx, learner.Infinite)
	}
	if err == nil && optimizer.Lower() != run.Target() {
		err = fmt.Errorf("the least packed score is %d, want %d", optimizer.Lower(), run.Target())
	}
	return err
}

func TestPackedScoreIsTheScore(t *testing.T) {
	for seed := range uint64(30) {
		p := problemtest.NoisyList(seed)
		p.Orderings = p.Orderings[:25]
		if _, err := learner.Solve(t.Context(), p, learner.Options{Strategy: packedOnly{}}); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}
